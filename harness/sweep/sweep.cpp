#include "harness/sweep/sweep.hpp"

#include <algorithm>
#include <chrono>

#include "harness/base/errors.hpp"
#include "harness/judge/causes.hpp"
#include "harness/judge/compare.hpp"
#include "harness/sweep/examiner.hpp"
#include "harness/sweep/figures.hpp"
#include "harness/sweep/method.hpp"
#include "harness/sweep/screening.hpp"

namespace glparity::sweeps {

using model::Result;

namespace {

using Clock = std::chrono::steady_clock;

constexpr auto progress_interval = std::chrono::milliseconds(250);

Subject subject_for(const Question& question, const Contestant& contestant) {
  if (contestant.backend != nullptr) {
    return {question.sweep, question.sweep.call, question.axes, contestant.backend->info().target};
  }
  const Axis& axis = question.axes.front();
  if (question.axes.size() > 1 || axis.type != numeric::Scalar::f32 || question.call.type != numeric::Scalar::f32 ||
      question.call.components > 1) {
    throw InputError("a host function takes one float and returns one; give an expression of `x` that does too");
  }
  return question.call;
}

const runtime::BackendInfo& info_of(const Contestant& contestant) {
  static const runtime::BackendInfo host{.name = "host", .device = "the host function"};
  return contestant.backend != nullptr ? contestant.backend->info() : host;
}

judge::JudgeOptions options_for(const Contestant& contestant, const SweepControl& control) {
  judge::JudgeOptions options{.policy = control.policy, .function = true};
  options.set_backend(info_of(contestant));
  return options;
}

Result empty_result(const Question& question, const Method& method, const runtime::BackendInfo& info,
                    bool expects_undefined) {
  return {.backend = info.name,
          .device = info.device,
          .driver = info.driver,
          .hardware = info.hardware,
          .sweep = model::SweepFigures{.scope = question.scope(),
                                       .tolerance = judge::describe(question.sweep.tolerance),
                                       .sampled = !question.is_exhaustive(),
                                       .referenced = method.has_reference(),
                                       .bounded = question.is_bounded() && !expects_undefined,
                                       .parts = std::string(method.part_count(), '0'),
                                       .components = question.call.components}};
}

}  // namespace

std::vector<Result> run_sweep(const model::Sweep& sweep, std::span<const Contestant> contestants,
                              const SweepControl& control) {
  const Clock::time_point start = Clock::now();
  const Question question(sweep);
  const std::unique_ptr<Method> method = question.is_exhaustive() ? exhaustive(question) : sampled(question);
  std::vector<Result> all;
  // Of the contestants that the screening lets run.
  std::vector<std::size_t> places;
  std::vector<Contestant> running;
  std::vector<Subject> subjects;
  std::vector<Result> results;
  for (const Contestant& contestant : contestants) {
    Subject subject = subject_for(question, contestant);
    auto [facts, runs, undefined_share] = screen(question, subject, options_for(contestant, control));
    const auto is_allowed = [&](const analysis::Finding& finding) { return control.policy.allows(finding); };
    Result result =
        empty_result(question, *method, info_of(contestant), std::ranges::any_of(facts.result.findings, is_allowed));
    result.findings = facts.result.findings;
    result.sweep->undefined_probes = undefined_share;
    if (runs) {
      places.push_back(all.size());
      running.push_back(contestant);
      subjects.push_back(std::move(subject));
      results.push_back(result);
    }
    result.sweep.reset();
    facts.result = std::move(result);
    all.push_back(judge::decide(std::move(facts)).result);
  }
  if (running.empty()) return all;

  std::vector<std::size_t> parts;
  for (std::size_t part = control.shard; part < method->part_count(); part += control.shards) {
    if (part >= control.first_part) parts.push_back(part);
  }

  exact::ExactFunction exact = question.exact;
  const auto conclude = [&] {
    for (std::size_t i = 0; i < results.size(); ++i) {
      Result& result = results[i];
      Examiner(question, subjects[i], exact).annotate(*result.sweep);
      result.sweep->circumstances =
          circumstances_of(result.sweep->failures, subjects[i], options_for(running[i], control));
      if (auto miss = find_cpu_miss(question, subjects[i], *result.sweep))
        result.sweep->circumstances.push_back(*std::move(miss));
      conclude_sweep(result);
      result.seconds =
          std::chrono::duration<double>(Clock::now() - start).count() / static_cast<double>(results.size());
    }
  };
  Clock::time_point reported = start;
  double done = 0;
  method->run(running, subjects, parts, [&](std::size_t part, const std::vector<model::SweepFigures>& figures) {
    for (std::size_t i = 0; i < results.size(); ++i) {
      add_figures(*results[i].sweep, figures[i]);
      results[i].sweep->parts[part] = '1';
    }
    ++done;
    if (!control.progress || Clock::now() - reported < progress_interval) return;
    conclude();
    control.progress(results, done / static_cast<double>(parts.size()), part + 1);
    reported = Clock::now();
  });
  conclude();
  for (std::size_t i = 0; i < results.size(); ++i) all[places[i]] = std::move(results[i]);
  return all;
}

void check_sweep(const model::Sweep& sweep, const shader::Target& target) {
  const Question question(sweep);
  static_cast<void>(Subject(sweep, sweep.call, question.axes, target));
}

}  // namespace glparity::sweeps
