#include "tools/validate/fault_trial.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "harness/base/errors.hpp"
#include "harness/cases/planner.hpp"
#include "harness/judge/view_scalars.hpp"
#include "harness/runner/trial.hpp"
#include "tools/validate/faults.hpp"

namespace glparity::validate {
namespace {

constexpr double fixed_tolerance = 1e-4;

/// A backend that runs one kernel in place of another.
class Miscompiling final : public Executor {
 public:
  Miscompiling(Executor& backend, const Module& correct, std::shared_ptr<const Module> faulty)
      : backend_(backend), correct_(correct.fingerprint), faulty_(std::move(faulty)) {}

  [[nodiscard]] const BackendInfo& info() const override { return backend_.info(); }
  std::optional<std::string> compile_log(const PreparedSource& source) override { return backend_.compile_log(source); }

  void run(const Job& job) override {
    Job changed = job;
    for (Step& step : changed.steps) {
      auto* const launch = std::get_if<Launch>(&step);
      if (launch != nullptr && launch->module->fingerprint == correct_) launch->module = faulty_;
    }
    backend_.run(changed);
  }

 private:
  Executor& backend_;
  std::uint64_t correct_;
  std::shared_ptr<const Module> faulty_;
};

bool differs(const Plan& plan, const Job& one, const Job& other, double tolerance) {
  bool found = false;
  for (const View& view : plan.buffers) {
    const std::span<const std::byte> left = one.memories[view.memory]->read();
    const std::span<const std::byte> right = other.memories[view.memory]->read();
    ViewScalars(view).for_each([&](const ViewSite& site) {
      const Number a = load(left, site);
      const Number b = load(right, site);
      found = found || (a != b && !(is_float(site.type) && std::abs(a.to_double() - b.to_double()) <= tolerance));
    });
  }
  return found;
}

}  // namespace

FaultScore try_faults(const Case& test, Executor& backend) {
  const Target& target = backend.info().target;
  Trial trial([&test](const Target& each) { return make_plan(test, each); }, trial_options(test));
  const Outcome clean = trial.run(backend);
  FaultScore score{clean.result};
  if (clean.result.status != Status::pass) return score;
  const Plan& plan = *clean.plan;
  const Job& yardstick = *clean.analysis->yardstick();
  score.fixed_flags_clean = differs(plan, *clean.finished, yardstick, fixed_tolerance);

  const Module& correct = *std::get<Launch>(plan.job.steps.front()).module;
  KernelSource source = *std::get<Dispatch>(test.steps.front()).kernel;
  SourceFile& file = source.units.front();
  for (const Fault& fault : plant_faults(file.text)) {
    file.text = fault.source;
    Miscompiling faulty(backend, correct, compile(source, target));
    const Outcome outcome = trial.run(faulty);
    const std::string place =
        fmt::format("{}:{}: {}:{}", file.path.filename().string(), fault.line, fault.kind, fault.line_text);
    if (!outcome.finished) throw DriverError(fmt::format("{}\ndid not run: {}", place, outcome.result.message));
    if (!differs(plan, *outcome.finished, *clean.finished, 0)) continue;
    ++score.changed;
    score.fixed_caught += differs(plan, *outcome.finished, yardstick, fixed_tolerance) ? 1 : 0;
    if (outcome.result.status == Status::fail) {
      ++score.caught;
    } else {
      score.misses.push_back(place);
    }
  }
  return score;
}

}  // namespace glparity::validate
