#include "tools/validate/fault_trial.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "harness/base/errors.hpp"
#include "harness/front/glsl/compile.hpp"
#include "harness/judge/view_scalars.hpp"
#include "harness/plan/planner.hpp"
#include "harness/run/trial.hpp"
#include "tools/validate/faults.hpp"

namespace glparity::validate {

using runtime::Executor;
using runtime::Job;
using shader::Module;

namespace {

constexpr double fixed_tolerance = 1e-4;

/// A backend that runs one kernel in place of another.
class Miscompiling final : public Executor {
 public:
  Miscompiling(Executor& backend, const Module& correct, std::shared_ptr<const Module> faulty)
      : backend_(backend), correct_(correct.fingerprint), faulty_(std::move(faulty)) {}

  [[nodiscard]] const runtime::BackendInfo& info() const override { return backend_.info(); }
  std::optional<std::string> compile_log(const shader::PreparedSource& source) override {
    return backend_.compile_log(source);
  }

  void run(const Job& job) override {
    Job changed = job;
    for (runtime::Step& step : changed.steps) {
      auto* const launch = std::get_if<runtime::Launch>(&step);
      if (launch != nullptr && launch->module->fingerprint == correct_) launch->module = faulty_;
    }
    backend_.run(changed);
  }

 private:
  Executor& backend_;
  std::uint64_t correct_;
  std::shared_ptr<const Module> faulty_;
};

bool differs(const model::Plan& plan, const Job& one, const Job& other, double tolerance) {
  bool found = false;
  for (const model::View& view : plan.buffers) {
    const std::span<const std::byte> left = one.memories[view.memory]->read();
    const std::span<const std::byte> right = other.memories[view.memory]->read();
    judge::ViewScalars(view).for_each([&](const judge::ViewSite& site) {
      const numeric::Number a = judge::load(left, site);
      const numeric::Number b = judge::load(right, site);
      found =
          found || (a != b && !(numeric::is_float(site.type) && std::abs(a.to_double() - b.to_double()) <= tolerance));
    });
  }
  return found;
}

const glsl::KernelSource& first_kernel(const model::Case& test) {
  if (const auto* const bare = std::get_if<model::BareKernel>(&test.body)) return *bare->dispatch.kernel;
  if (const auto* const piglit = std::get_if<model::PiglitTest>(&test.body)) return *piglit->kernel;
  const auto* const script = std::get_if<model::Script>(&test.body);
  if (script == nullptr) throw InputError(test.file.string(), 0, "the case has no kernel to plant faults in");
  return *std::get<model::Dispatch>(script->steps.front()).kernel;
}

}  // namespace

FaultScore try_faults(const model::Case& test, Executor& backend) {
  const shader::Target& target = backend.info().target;
  run::Trial trial([&test](const shader::Target& each) { return plan::make_plan(test, each); },
                   run::trial_options(test));
  const run::Outcome clean = trial.run(backend);
  FaultScore score{clean.result};
  if (clean.result.status != model::Status::pass) return score;
  const model::Plan& plan = *clean.plan;
  const Job& yardstick = *clean.analysis->yardstick();
  score.fixed_flags_clean = differs(plan, *clean.finished, yardstick, fixed_tolerance);

  const Module& correct = *std::get<runtime::Launch>(plan.job.steps.front()).module;
  glsl::KernelSource source = first_kernel(test);
  shader::SourceFile& file = source.units.front();
  for (const Fault& fault : plant_faults(file.text)) {
    file.text = fault.source;
    Miscompiling faulty(backend, correct, glsl::compile(source, target));
    const run::Outcome outcome = trial.run(faulty);
    const std::string place =
        fmt::format("{}:{}: {}:{}", file.path.filename().string(), fault.line, fault.kind, fault.line_text);
    if (!outcome.finished) throw DriverError(fmt::format("{}\ndid not run: {}", place, outcome.result.message));
    if (!differs(plan, *outcome.finished, *clean.finished, 0)) continue;
    ++score.changed;
    score.fixed_caught += differs(plan, *outcome.finished, yardstick, fixed_tolerance) ? 1 : 0;
    if (outcome.result.status == model::Status::fail) {
      ++score.caught;
    } else {
      score.misses.push_back(place);
    }
  }
  return score;
}

}  // namespace glparity::validate
