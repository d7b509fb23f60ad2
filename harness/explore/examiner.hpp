#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "harness/analysis/coverage.hpp"
#include "harness/exec/options.hpp"
#include "harness/explore/inputs.hpp"
#include "harness/judge/options.hpp"

namespace glparity::explore {

/// A line of a file that has run: in part, or as a whole. One that ran as a whole has both.
using Reach = std::tuple<std::string, int, bool>;

/// What `run` would say of an input before any backend gets it.
struct Examination {
  std::vector<analysis::Finding> failures;
  analysis::Coverage coverage;

  /// Null unless it has one of that kind on that line.
  [[nodiscard]] const analysis::Finding* find(const analysis::Finding& like) const;
  [[nodiscard]] std::set<Reach> reached() const;
};

class Examiner {
 public:
  /// Runs the plan's own input. Throws as `cpu` does.
  Examiner(const model::Plan& first, judge::JudgeOptions options, const shader::Limits& limits);

  [[nodiscard]] const Examination& first() const { return first_; }
  /// With a budget for loops that only an input far slower than the first one passes.
  [[nodiscard]] const exec::CpuOptions& cpu() const { return cpu_; }

  /// Nothing for such an input. `job` is the plan's, with other contents.
  [[nodiscard]] std::optional<Examination> examine(const model::Plan& plan, const runtime::Job& job) const;
  [[nodiscard]] std::optional<Examination> examine(const Input& input) const {
    return examine(input.layout->plan, input.job());
  }

 private:
  Examination inspect(const model::Plan& plan, const runtime::Job& job, std::uint64_t& loop_turns) const;

  judge::JudgeOptions options_;
  exec::CpuOptions cpu_;
  Examination first_;
};

}  // namespace glparity::explore
