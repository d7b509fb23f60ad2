#include "tools/validate/snapshot_trial.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <system_error>

#include "harness/backends/registry.hpp"
#include "harness/base/errors.hpp"
#include "harness/judge/view_scalars.hpp"
#include "harness/plan/planner.hpp"
#include "tools/validate/faults.hpp"

namespace glparity::validate {
namespace {

std::filesystem::path make_temporary_folder() {
  std::string pattern = (std::filesystem::temp_directory_path() / "glparity-snapshots-XXXXXX").string();
  if (mkdtemp(pattern.data()) == nullptr) throw std::system_error(errno, std::generic_category(), pattern);
  return pattern;
}

void measure_change(const model::View& view, const runtime::Job& old, const runtime::Job& now,
                    SnapshotTrial::Answer& answer) {
  double largest = 0;
  double moved = 0;
  judge::ViewScalars(view).for_each([&](const judge::ViewSite& site) {
    const numeric::Number before = judge::load(old.memories[view.memory]->read(), site);
    const numeric::Number after = judge::load(now.memories[view.memory]->read(), site);
    largest = std::fmax(largest, std::fabs(before.to_double()));
    if (before == after) return;
    answer.changed = true;
    const double distance = std::fabs(before.to_double() - after.to_double());
    moved = std::max(moved, numeric::is_float(site.type) && !std::isnan(distance) ? distance : HUGE_VAL);
  });
  if (moved > 0) answer.share = std::max(answer.share, moved / largest);
}

}  // namespace

SnapshotTrial::SnapshotTrial(model::Case test) : test_(std::move(test)), cpu_(backends::open("cpu")) {
  if (!std::holds_alternative<model::Script>(test_.body))
    throw InputError(test_.file.string(), 0, "the case has no dispatches");
  folder_ = make_temporary_folder();
  recorded_ = run(test_, true);
}

SnapshotTrial::~SnapshotTrial() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

const shader::SourceFile& SnapshotTrial::kernel() const {
  return std::get<model::Dispatch>(std::get<model::Script>(test_.body).steps.front()).kernel->units.front();
}

run::Outcome SnapshotTrial::run(const model::Case& test, bool update) const {
  const auto with_snapshots = [&](const shader::Target& target) {
    model::Plan plan = plan::make_plan(test, target);
    plan.checks.clear();
    for (const model::View& view : plan.buffers) {
      if (plan.job.writes(view.memory)) plan.checks.push_back({.view = view, .snapshot = folder_});
    }
    return plan;
  };
  // Findings would catch many faults by themselves.
  run::TrialOptions options{.snapshots = {.update = update}};
  options.judge.policy.looks = false;
  return run::Trial(with_snapshots, options).run(*cpu_);
}

SnapshotTrial::Answer SnapshotTrial::with_kernel(const std::string& text) const {
  model::Case changed = test_;
  auto& dispatch = std::get<model::Dispatch>(std::get<model::Script>(changed.body).steps.front());
  glsl::KernelSource source = *dispatch.kernel;
  source.units.front().text = text;
  dispatch.kernel = std::make_shared<glsl::KernelSource>(std::move(source));
  const run::Outcome outcome = run(changed, false);
  Answer answer{outcome.result};
  if (!outcome.finished || !recorded_.finished) return answer;
  for (const model::Check& check : recorded_.plan.value().checks)
    measure_change(check.view, *recorded_.finished, *outcome.finished, answer);
  return answer;
}

void try_snapshots(const model::Case& test, SnapshotScore& score) {
  const SnapshotTrial trial(test);
  if (const model::Result clean = trial.with_kernel(trial.kernel().text).result; clean.went_wrong())
    throw std::runtime_error(fmt::format("{} fails its own snapshot: {}", test.name, clean.message));
  for (const Fault& fault : plant_faults(trial.kernel().text)) {
    const SnapshotTrial::Answer answer = trial.with_kernel(fault.source);
    if (!answer.changed) continue;
    const bool is_caught = answer.result.cause == model::Cause::reference;
    ++score.changed;
    score.caught += is_caught ? 1 : 0;
    if (answer.share <= rounding_share) continue;
    ++score.large;
    score.large_caught += is_caught ? 1 : 0;
    if (is_caught) continue;
    score.misses.push_back(fmt::format("{} by {:.1e}: {}:{}: {}:{}", name_of(answer.result.status), answer.share,
                                       trial.kernel().path.filename().string(), fault.line, fault.kind,
                                       fault.line_text));
  }
}

}  // namespace glparity::validate
