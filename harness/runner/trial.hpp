#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "harness/judge/judge.hpp"
#include "harness/model/case.hpp"
#include "harness/runner/allowance.hpp"
#include "harness/runner/analysis.hpp"

namespace glparity {

struct TrialOptions {
  std::vector<Allowance> allow;
  bool findings = true;
  bool findings_are_warnings = false;
  /// A kernel without `#version` is searched for findings in each of these languages, whichever backend runs it.
  bool as_es = true;
  bool as_desktop = true;
  Case::Expect expect = Case::Expect::results;
  JudgeOptions judge;  ///< the trial itself sets `driver`, `twin` and `order_dependent`
};

/// A result, and what it came from as far as the run got.
struct Outcome {
  Result result;  ///< without the case's name, file and `repeat`
  std::optional<Witness> witness;
  std::optional<Plan> plan;
  std::optional<Job> finished;
  std::shared_ptr<Analysis> analysis;
  std::shared_ptr<const PreparedSource> refused;  ///< the source that did not compile
};

/// One test on any number of backends: plans it, runs it, analyses it and judges it. Backends that are given the same
/// work share one analysis. The command line, CTest and the C++ API all come through here.
///
///     Trial trial([&](const Target& target) { return make_plan(test, target); });
///     Result result = trial.run(*backend).result;
class Trial {
 public:
  /// May throw what `make_plan` throws.
  using PlanMaker = std::function<Plan(const Target&)>;
  /// A twin's values are judged like any others, but an escape is the fault of the `reference`.
  enum class Role : std::uint8_t { backend, twin };

  explicit Trial(PlanMaker make_plan, TrialOptions options = {});

  /// Whatever the kernel or the backend does becomes a result; only InputError is thrown.
  Outcome run(Executor& backend, Role role = Role::backend);

 private:
  void attempt(Executor& backend, Role role, Outcome& outcome);
  void execute_and_judge(Executor& backend, Role role, Outcome& outcome);
  std::shared_ptr<Analysis> analysis_of(const Job& job, const Limits& limits);
  void add_findings(std::vector<Finding> found, Result& result) const;
  const std::vector<Finding>& findings_in_other_language(const Target& target);

  PlanMaker make_plan_;
  TrialOptions options_;
  std::vector<std::shared_ptr<Analysis>> analyses_;                 ///< the latest last
  std::array<std::optional<std::vector<Finding>>, 2> by_language_;  ///< desktop, ES
};

/// The options that a case's own keys ask for, on top of `options`. Throws InputError for a bad `allow`.
TrialOptions trial_options(const Case& test, TrialOptions options = {});

/// Sets the fields of `result` that tell the backend, its device and its driver.
void describe_backend(Result& result, const BackendInfo& info);

}  // namespace glparity
