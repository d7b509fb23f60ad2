#include "harness/run/case_suite.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "harness/base/errors.hpp"
#include "harness/judge/view_scalars.hpp"
#include "harness/plan/planner.hpp"
#include "harness/plan/save.hpp"
#include "harness/run/pictures.hpp"
#include "harness/run/place.hpp"

namespace glparity::run {

using model::Case;
using model::Status;
using numeric::Number;
using read::CaseRef;

namespace {

/// The case that a worker is busy with.
struct Current {
  Current(Case loaded, const TrialOptions& options)
      : test(std::move(loaded)),
        trial([this](const shader::Target& target) { return plan::make_plan(test, target, &memories); },
              trial_options(test, options)) {}

  std::string name;
  Case test;
  plan::KeptMemories memories;
  Trial trial;
};

std::string explanation_of(const Outcome& outcome, const std::string& path) {
  const ranges::ScalarPlace place = find_place(*outcome.plan, path);
  std::string text;
  try {
    text = outcome.analysis->explain(place);
    if (const std::string legal = outcome.analysis->spread_at(place, simulated::Disturbance::legal); !legal.empty()) {
      text += fmt::format("spread of the simulated drivers: {}; of rounding alone: {}\n", legal,
                          outcome.analysis->spread_at(place, simulated::Disturbance::rounding));
    }
  } catch (const Unsupported& error) {
    text = fmt::format("{} cannot be explained: {}", path, error.what());
  } catch (const LimitExceeded& error) {
    text = fmt::format("{} cannot be explained: {}", path, error.what());
  }
  if (!outcome.finished) return text;
  const Number value = Number::load(place.type, &outcome.finished->memories[place.memory]->read()[place.offset]);
  return fmt::format("{}: {} ({}) on {}\n{}", path, value.decimal(), value.hex(), outcome.result.backend, text);
}

model::Result run_case(Current& current, runtime::Executor& backend, const CaseOptions& options, const Link& link) {
  Outcome outcome = current.trial.run(backend, link);
  if (options.amend) options.amend(outcome, backend);
  model::Result& result = outcome.result;
  if (outcome.analysis && result.status != Status::skip) {
    const bool is_wanted = options.trial.judge.policy.looks || options.needs_coverage;
    if (const findings::Inspection* const inspection = is_wanted ? outcome.analysis->inspection() : nullptr)
      result.coverage = inspection->coverage;
    if (const std::vector<std::string>& guesses = outcome.plan->made_up.guesses; !guesses.empty())
      result.advice.push_back(fmt::format("these are guesses, which --set replaces: {}", fmt::join(guesses, ", ")));
  }
  if (!options.explain.empty() && outcome.analysis && result.status != Status::skip) {
    result.explanation = explanation_of(outcome, options.explain);
  }
  if (options.needs_pictures) result.pictures = pictures_of(outcome);
  if (!options.save.empty() && outcome.finished) {
    plan::save_buffers(*outcome.plan, *outcome.finished,
                       read::folder_below(options.save, current.name) / result.backend);
  }
  if (!options.repro.empty() && result.status == Status::fail) {
    result.advice.push_back(options.write_repro(outcome, backend, read::folder_below(options.repro, current.name)));
  }
  return std::move(result);
}

}  // namespace

Suite case_suite(std::vector<CaseRef> cases, std::function<Case(const CaseRef&)> load, CaseOptions options) {
  auto run = [load = std::move(load), options = std::move(options), current = std::shared_ptr<Current>()](
                 const CaseRef& ref, runtime::Executor& backend, const Link& link) mutable {
    if (!current || current->name != ref.name) {
      current.reset();
      if (options.how_to_update) options.trial.snapshots.how_to_update = options.how_to_update(ref);
      current = std::make_shared<Current>(load(ref), options.trial);
      current->name = ref.name;
    }
    if (current->test.timeout) link.set_timeout(*current->test.timeout);
    if (const auto* const sweep = std::get_if<model::Sweep>(&current->test.body)) {
      return options.sweeps.run(ref, *sweep, current->test.timeout,
                                trial_options(current->test, options.trial).judge.policy, backend, link);
    }
    return run_case(*current, backend, options, link);
  };
  return {std::move(cases), std::move(run), {}};
}

std::filesystem::path folder_of(const std::filesystem::path& root, const std::string& case_name) {
  std::filesystem::path folder = root;
  for (const auto& part : std::filesystem::path(case_name).relative_path()) folder /= part == ".." ? "__" : part;
  return folder;
}

void add_components(Outcome& outcome) {
  if (!outcome.finished) return;
  const model::View& view = outcome.plan->checks.front().view;
  const auto bytes = outcome.finished->memories[view.memory]->read();
  const bool has_ranges = outcome.analysis->has_ranges();
  judge::ViewScalars(view).for_each([&](const judge::ViewSite& site) {
    const std::string path = judge::path_of(view, site.offset);
    model::Component component{
        .path = path.substr(path.find(']') + 1),  // the view is an array of one result
        .value = judge::load(bytes, site),
        .low = site.type == numeric::Scalar::boolean ? Number::of(false) : Number::from_double(site.type, -HUGE_VAL),
        .high = Number::from_double(site.type, HUGE_VAL),
        .allowed = "unknown, as " + outcome.analysis->obstacle()};
    if (has_ranges) {
      const ranges::Allowed allowed = outcome.analysis->allowed({view.memory, site.offset, site.type});
      component.allowed = allowed.text();
      component.spread =
          outcome.analysis->spread_at({view.memory, site.offset, site.type}, simulated::Disturbance::legal);
      if (!allowed.anything) std::tie(component.low, component.high) = std::pair(allowed.low, allowed.high);
    }
    outcome.result.components.push_back(std::move(component));
  });
  if (outcome.result.status == Status::pass) outcome.result.message.clear();
}

}  // namespace glparity::run
