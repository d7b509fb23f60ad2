#include "harness/explore/examiner.hpp"

#include <algorithm>

#include "harness/base/errors.hpp"
#include "harness/judge/review.hpp"

namespace glparity::explore {

using analysis::Finding;

const Finding* Examination::find(const Finding& like) const {
  const auto place = [](const Finding& finding) { return std::tie(finding.kind, finding.file, finding.line); };
  const auto found = std::ranges::find(failures, place(like), place);
  return found == failures.end() ? nullptr : &*found;
}

std::set<Reach> Examination::reached() const {
  std::set<Reach> all;
  for (const analysis::FileCoverage& file : coverage) {
    for (const analysis::LineCount& line : file.lines) {
      if (line.runs == 0) continue;
      all.emplace(file.file, line.line, false);
      all.emplace(file.file, line.line, std::ranges::count(file.in_part, line.line) == 0);
    }
  }
  return all;
}

Examiner::Examiner(const model::Plan& first, judge::JudgeOptions options, const shader::Limits& limits)
    : options_(std::move(options)), cpu_{.subgroup_size = limits.subgroup_size} {
  std::uint64_t turns = 0;
  first_ = inspect(first, first.job, turns);
  // The budget counts the turns of 64 invocations, and a batch has up to 16 times as many.
  cpu_.loop_budget = std::min(cpu_.loop_budget, (std::uint64_t{1} << 15) + (256 * turns));
}

Examination Examiner::inspect(const model::Plan& plan, const runtime::Job& job, std::uint64_t& loop_turns) const {
  const auto allows = [this](const Finding& finding) { return options_.policy.allows(finding); };
  findings::Inspection inspection = findings::inspect(job, cpu_, {.allows = allows});
  loop_turns = inspection.loop_turns;
  std::vector<Finding> failures = judge::review_findings(plan, inspection, options_);
  std::erase_if(failures, [](const Finding& finding) { return finding.warning; });
  return {std::move(failures), std::move(inspection.coverage)};
}

std::optional<Examination> Examiner::examine(const model::Plan& plan, const runtime::Job& job) const {
  try {
    std::uint64_t turns = 0;
    return inspect(plan, job, turns);
  } catch (const LimitExceeded&) {
    return std::nullopt;
  } catch (const Unsupported&) {  // an indirect dispatch of more groups than there can be
    return std::nullopt;
  }
}

}  // namespace glparity::explore
