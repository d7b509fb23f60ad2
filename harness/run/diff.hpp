#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "harness/run/trial.hpp"

namespace glparity::run {

/// Whether a new version of a test's kernels computes what the old one does. `cpu` answers that, in each backend's
/// language; the backend itself only compiles the two, and times them.
class Diff {
 public:
  using Timer = std::function<model::BenchFigures(const runtime::Job&, runtime::Executor&)>;

  /// The new version gets the bytes of the old one's buffers, as it would from a host. `time` may be empty.
  Diff(Trial::PlanMaker old_plan, Trial::PlanMaker new_plan, judge::JudgeOptions options, Timer time = {});

  /// Whatever the kernels or the backend do becomes a result; only InputError is thrown.
  model::Result run(runtime::Executor& backend, const Link& link = {});

 private:
  /// The answer for one pair of jobs.
  struct Answer {
    std::unique_ptr<judge::Analysis> old_analysis;
    std::unique_ptr<judge::Analysis> new_analysis;
    judge::Facts facts;
    bool is_safe = false;  ///< a backend may have both
  };

  void attempt(runtime::Executor& backend, judge::Facts& facts);

  Trial::PlanMaker old_plan_;
  Trial::PlanMaker new_plan_;
  judge::JudgeOptions options_;
  Timer time_;
  std::optional<Answer> last_;
};

}  // namespace glparity::run
