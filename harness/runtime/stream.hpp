#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "harness/runtime/job.hpp"

namespace glparity::runtime {

class Executor;

/// A kernel that fills all of the one storage block that it writes, and whose loose uniforms change from run to run.
struct StreamShape {
  Job job;                ///< of one launch, with the memories that stay the same
  std::size_t bytes = 0;  ///< of the block
  std::size_t slots = 1;

  [[nodiscard]] const Launch& launch() const { return std::get<Launch>(job.steps.front()); }
  [[nodiscard]] bool reads_only_loose_uniforms() const;
};

/// Runs of one kernel into a ring of slots, so that the host can read one while the device fills another.
///
/// It must not outlive its backend. Use it from the thread that opened it, and close the streams of a thread in the
/// reverse order of their opening.
class Stream {
 public:
  virtual ~Stream() = default;

  /// Starts a run. `uniforms` are the bytes of the module's loose uniforms.
  virtual void submit(std::size_t slot, std::span<const std::byte> uniforms) = 0;
  /// What that run wrote. Any thread may read it until the slot is submitted again. Throws as `Executor::run` does.
  virtual std::span<const std::byte> wait(std::size_t slot) = 0;
};

/// A stream whose `submit` is a whole `Executor::run`.
std::unique_ptr<Stream> stream_through(Executor& backend, const StreamShape& shape);

}  // namespace glparity::runtime
