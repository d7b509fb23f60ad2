#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "harness/judge/judge.hpp"
#include "harness/model/case.hpp"
#include "harness/run/allowance.hpp"
#include "harness/run/analysis.hpp"
#include "harness/runtime/executor.hpp"

namespace glparity::run {

struct TrialOptions {
  std::vector<Allowance> allow;
  bool findings = true;
  bool findings_are_warnings = false;
  /// A kernel without `#version` is searched for findings in each of these languages, whichever backend runs it.
  bool as_es = true;
  bool as_desktop = true;
  model::Expect expect = model::Expect::results;
  judge::JudgeOptions judge;  ///< the trial itself sets `driver`, `twin` and `order_dependent`
};

/// A result, and what it came from as far as the run got.
struct Outcome {
  model::Result result;  ///< without the case's name, file and `repeat`
  std::optional<judge::Witness> witness;
  std::optional<model::Plan> plan;
  std::optional<runtime::Job> finished;
  std::shared_ptr<Analysis> analysis;
  std::shared_ptr<const shader::PreparedSource> refused;  ///< the source that did not compile
};

/// One test on any number of backends: plans it, runs it, analyses it and judges it. Backends that are given the same
/// work share one analysis. The command line, CTest and the C++ API all come through here.
///
///     Trial trial([&](const Target& target) { return make_plan(test, target); });
///     Result result = trial.run(*backend).result;
class Trial {
 public:
  /// May throw what `make_plan` throws.
  using PlanMaker = std::function<model::Plan(const shader::Target&)>;

  explicit Trial(PlanMaker make_plan, TrialOptions options = {});

  /// Whatever the kernel or the backend does becomes a result; only InputError is thrown.
  Outcome run(runtime::Executor& backend);

 private:
  void attempt(runtime::Executor& backend, Outcome& outcome);
  void execute_and_judge(runtime::Executor& backend, Outcome& outcome);
  std::shared_ptr<Analysis> analysis_of(const runtime::Job& job, const shader::Limits& limits);
  void add_findings(std::vector<analysis::Finding> found, model::Result& result) const;
  const std::vector<analysis::Finding>& findings_in_other_language(const shader::Target& target);

  PlanMaker make_plan_;
  TrialOptions options_;
  std::vector<std::shared_ptr<Analysis>> analyses_;                           ///< the latest last
  std::array<std::optional<std::vector<analysis::Finding>>, 2> by_language_;  ///< desktop, ES
};

/// The options that a case's own keys ask for, on top of `options`. Throws InputError for a bad `allow`.
TrialOptions trial_options(const model::Case& test, TrialOptions options = {});

/// Sets the fields of `result` that tell the backend, its device and its driver.
void describe_backend(model::Result& result, const runtime::BackendInfo& info);

}  // namespace glparity::run
