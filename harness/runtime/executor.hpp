#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>

#include "harness/base/stopwatch.hpp"
#include "harness/runtime/job.hpp"
#include "harness/runtime/stream.hpp"
#include "harness/shader/target.hpp"

namespace glparity::runtime {

struct BackendInfo {
  std::string name;    ///< "cpu", "gles3.1", "gl4.5", ...
  std::string device;  ///< the renderer, or the processor
  std::string driver;  ///< the version string that the context really has, which may be higher than was asked for
  bool hardware = false;
  shader::Target target;
  /// The driver silently ends loops once an invocation has made this many turns in all of them together.
  std::optional<std::uint64_t> loop_budget;
};

/// A kernel changed the guard bytes beside a buffer. The job has run to its end, and its memories hold the results.
class StrayStore : public std::runtime_error {
 public:
  StrayStore(const std::string& message, std::size_t overrun_memory)
      : std::runtime_error(message), memory(overrun_memory) {}

  std::size_t memory;  ///< index into Job::memories
};

/// What every backend implements. It only executes; it never judges. Use it from one thread at a time.
class Executor {
 public:
  virtual ~Executor() = default;

  [[nodiscard]] virtual const BackendInfo& info() const = 0;

  /// Runs the steps, whose modules were compiled for `info().target`. `Memory::read` then gives the results.
  ///
  /// Throws Unsupported, CompileError (from the driver), LimitExceeded, DriverError or StrayStore.
  virtual void run(const Job& job) = 0;

  /// Also returns the seconds that the steps took, by the device's own clock if it has one.
  virtual double run_timed(const Job& job) {
    const base::Stopwatch watch;
    run(job);
    return watch.seconds();
  }

  /// Runs one kernel over and over. Unless a backend has a faster way, each run goes through `run`.
  virtual std::unique_ptr<Stream> open_stream(const StreamShape& shape) { return stream_through(*this, shape); }

  /// Asks the backend's own compiler about a kernel that glslang refused: its log, or nothing if it accepts it.
  /// A backend without a compiler of its own agrees with glslang, and gives an empty log.
  virtual std::optional<std::string> compile_log(const shader::PreparedSource& source) = 0;
};

}  // namespace glparity::runtime
