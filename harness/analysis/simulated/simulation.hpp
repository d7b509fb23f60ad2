#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "harness/analysis/simulated/driver.hpp"
#include "harness/exec/options.hpp"
#include "harness/runtime/job.hpp"

namespace glparity::simulated {

struct DriverProgram;

/// A job as a simulated driver leaves it.
struct Run {
  runtime::Job finished;
  /// A loop took many times as long as on `cpu`, and the invocations in it were stopped.
  bool stalled = false;
  std::vector<std::shared_ptr<const DriverProgram>> programs;
};

/// Reruns one job on simulated drivers, as they are asked for.
class Simulation {
 public:
  /// Makes the plain run. `job` must stay in its initial state. Throws as the backend `cpu` does.
  explicit Simulation(runtime::Job job, const exec::CpuOptions& options = {});

  [[nodiscard]] const runtime::Job& job() const { return job_; }
  [[nodiscard]] const exec::CpuOptions& options() const { return options_; }
  /// The job as `cpu` leaves it.
  [[nodiscard]] const runtime::Job& plain() const { return plain_; }

  /// No kernel computes with floats, so every driver does as `cpu` does.
  [[nodiscard]] bool is_exact() const { return is_exact_; }
  /// Some kernel compares floats, or rounds them to whole numbers.
  [[nodiscard]] bool has_jumps() const { return has_jumps_; }

  /// Each run is made once, and lasts as long as the simulation.
  const Run& run(const Driver& driver);
  /// Makes these runs side by side, for `run` to find.
  void prepare(std::span<const Driver> drivers);
  /// How many runs with errors there have been.
  [[nodiscard]] std::uint32_t run_count() const { return static_cast<std::uint32_t>(kept_.size()); }

 private:
  [[nodiscard]] Run make_run(const Driver& driver) const;

  runtime::Job job_;
  exec::CpuOptions options_;
  runtime::Job plain_;
  std::vector<std::uint64_t> plain_turns_;  ///< by launch: the most that a batch made
  std::deque<std::pair<Driver, Run>> kept_;
  bool is_exact_ = true;
  bool has_jumps_ = false;
};

}  // namespace glparity::simulated
