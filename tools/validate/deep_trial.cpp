#include "tools/validate/deep_trial.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/plan/planner.hpp"
#include "harness/report/text.hpp"
#include "harness/run/trial.hpp"
#include "tools/validate/deep_kernel.hpp"

namespace glparity::validate {

std::string DeepTrial::run(std::uint64_t seed, runtime::Executor& backend) {
  const model::Case test = deep_case(seed, backend.info().target.language);
  run::TrialOptions options = run::trial_options(test);
  options.as_es = options.as_desktop = false;  // the kernel is written for this one language
  run::Trial trial([&test](const shader::Target& target) { return plan::make_plan(test, target); }, options);
  model::Result result = trial.run(backend).result;
  values_ += result.judged + result.unjudged;
  judged_ += result.judged;
  sampled_ += result.sampled;
  const bool is_alarm = result.status != model::Status::pass && result.status != model::Status::inconclusive;
  ++(is_alarm ? alarms_ : result.status == model::Status::pass ? passes_ : inconclusive_);
  if (!is_alarm) return "";
  result.case_name = test.name;
  return fmt::format("== seed {}: {}{}\n", seed, report::to_text(result),
                     std::get<model::FunctionCall>(test.body).library.units.front().text);
}

std::string DeepTrial::summary() const {
  const auto share = [this](std::uint64_t count) {
    return 100 * static_cast<double>(count) / static_cast<double>(std::max<std::uint64_t>(values_, 1));
  };
  return fmt::format(
      "{} kernels pass, and {} are inconclusive\n{:.1f}% of {} values judged, {:.1f}% by a sample\nfalse alarms: {}\n",
      passes_, inconclusive_, share(judged_), values_, share(sampled_), alarms_);
}

}  // namespace glparity::validate
