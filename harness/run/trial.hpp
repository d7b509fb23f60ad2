#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "harness/judge/analysis.hpp"
#include "harness/judge/judge.hpp"
#include "harness/model/case.hpp"
#include "harness/run/link.hpp"
#include "harness/run/snapshots.hpp"
#include "harness/runtime/executor.hpp"

namespace glparity::run {

struct TrialOptions {
  judge::JudgeOptions judge;  ///< the trial itself sets those of the backend
  /// A kernel without `#version` is searched for findings in each of these languages, whichever backend runs it.
  bool as_es = true;
  bool as_desktop = true;
  model::Expect expect = model::Expect::results;
  SnapshotOptions snapshots;
};

/// A result, and what it came from as far as the run got.
struct Outcome {
  model::Result result;  ///< without the case's name, file and `repeat`
  std::optional<judge::Witness> witness;
  std::vector<judge::FailedWords> failed;
  std::optional<model::Plan> plan;
  std::optional<runtime::Job> finished;
  std::shared_ptr<judge::Analysis> analysis;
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
  Outcome run(runtime::Executor& backend, const Link& link = {});

 private:
  void attempt(runtime::Executor& backend, const Link& link, Outcome& outcome, judge::Facts& facts);
  void execute_and_examine(runtime::Executor& backend, const judge::JudgeOptions& options, Outcome& outcome,
                           judge::Facts& facts);
  void add_remarks(const shader::Target& target, const judge::JudgeOptions& options, const Outcome& outcome,
                   judge::Facts& facts);
  std::shared_ptr<judge::Analysis> analysis_of(const model::Plan& plan, const shader::Limits& limits);
  const std::vector<analysis::Finding>& findings_in_other_language(const shader::Target& target);

  /// Shows `look` the case as ES if the target is desktop GLSL, and the reverse. Gives a warning if it does not compile
  /// so.
  std::optional<analysis::Finding> in_other_language(
      const shader::Target& target, const std::function<void(const model::Plan&, judge::Analysis&)>& look);
  /// What mediump would do to the tolerances of a kernel that a desktop backend has run.
  const std::vector<analysis::Finding>& fragility_as_es(const shader::Target& target);
  /// They are about `cpu` with its defaults, whichever backend runs.
  void add_snapshot_facts(judge::Facts& facts);

  PlanMaker make_plan_;
  TrialOptions options_;
  std::function<void(const char*)> enter_ = Link{}.enter;
  std::vector<std::shared_ptr<judge::Analysis>> analyses_;                    ///< the latest last
  std::array<std::optional<std::vector<analysis::Finding>>, 2> by_language_;  ///< desktop, ES
  std::optional<std::vector<analysis::Finding>> fragility_as_es_;
  std::optional<judge::Facts> snapshot_facts_;
};

/// The options that a case's own keys ask for, on top of `options`. Throws InputError for a bad `allow` or `deny`.
TrialOptions trial_options(const model::Case& test, TrialOptions options = {});

/// Sets the fields of `result` that tell the backend, its device and its driver.
void describe_backend(model::Result& result, const runtime::BackendInfo& info);

}  // namespace glparity::run
