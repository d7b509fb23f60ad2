#include "harness/sweep/sweep.hpp"

#include <chrono>

#include "harness/base/errors.hpp"
#include "harness/judge/compare.hpp"
#include "harness/sweep/examiner.hpp"
#include "harness/sweep/figures.hpp"
#include "harness/sweep/method.hpp"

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

Result empty_result(const Question& question, const Method& method, const Contestant& contestant) {
  static const runtime::BackendInfo host{.name = "host", .device = "the host function"};
  const runtime::BackendInfo& info = contestant.backend != nullptr ? contestant.backend->info() : host;
  return {.backend = info.name,
          .device = info.device,
          .driver = info.driver,
          .hardware = info.hardware,
          .sweep = model::SweepFigures{.scope = question.scope(),
                                       .tolerance = judge::describe(question.sweep.tolerance),
                                       .sampled = !question.is_exhaustive(),
                                       .referenced = method.has_reference(),
                                       .parts = std::string(method.part_count(), '0'),
                                       .components = question.call.components}};
}

}  // namespace

std::vector<Result> run_sweep(const model::Sweep& sweep, std::span<const Contestant> contestants,
                              const SweepControl& control) {
  const Clock::time_point start = Clock::now();
  const Question question(sweep);
  const std::unique_ptr<Method> method = question.is_exhaustive() ? exhaustive(question) : sampled(question);
  std::vector<Subject> subjects;
  std::vector<Result> results;
  for (const Contestant& contestant : contestants) {
    subjects.push_back(subject_for(question, contestant));
    results.push_back(empty_result(question, *method, contestant));
  }
  std::vector<std::size_t> parts;
  for (std::size_t part = control.shard; part < method->part_count(); part += control.shards) {
    if (part >= control.first_part) parts.push_back(part);
  }

  exact::ExactFunction exact = question.exact;
  const auto conclude = [&] {
    for (std::size_t i = 0; Result& result : results) {
      Examiner(question, subjects[i++], exact).annotate(*result.sweep);
      conclude_sweep(result);
      result.seconds =
          std::chrono::duration<double>(Clock::now() - start).count() / static_cast<double>(results.size());
    }
  };
  Clock::time_point reported = start;
  double done = 0;
  method->run(contestants, subjects, parts, [&](std::size_t part, const std::vector<model::SweepFigures>& figures) {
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
  return results;
}

void check_sweep(const model::Sweep& sweep, const shader::Target& target) {
  const Question question(sweep);
  static_cast<void>(Subject(sweep, sweep.call, question.axes, target));
}

}  // namespace glparity::sweeps
