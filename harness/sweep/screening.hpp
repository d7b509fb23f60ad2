#pragma once

#include <optional>
#include <span>
#include <vector>

#include "harness/judge/facts.hpp"
#include "harness/judge/options.hpp"
#include "harness/sweep/question.hpp"

// What a checked run on a few of a sweep's inputs tells, as it would of a function case.

namespace glparity::sweeps {

struct Screening {
  judge::Facts facts;  ///< with the findings on the question's probes
  bool is_worth_running = false;
  double undefined_share = 0;
};

Screening screen(const Question& question, Subject& subject, const judge::JudgeOptions& options);

/// Those of the listed failures.
std::vector<model::Circumstance> circumstances_of(std::span<const model::SweepCase> failures, const Subject& subject,
                                                  const judge::JudgeOptions& options);

/// Holds `cpu` to `against` on the question's probes and on the worst inputs so far, as a function case does on its
/// samples.
std::optional<model::Circumstance> find_cpu_miss(const Question& question, const Subject& subject,
                                                 const model::SweepFigures& figures);

}  // namespace glparity::sweeps
