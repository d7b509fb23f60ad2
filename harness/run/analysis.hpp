#pragma once

#include <memory>
#include <optional>
#include <string>

#include "harness/analysis/findings/inspect.hpp"
#include "harness/judge/evidence.hpp"

namespace glparity::run {

/// All that the CPU can say about one job. Each part is computed when it is first needed, and then kept.
class Analysis final : public judge::Evidence {
 public:
  /// `job` must stay in its initial state. Without `findings`, the ranges do not know of races.
  Analysis(runtime::Job job, const shader::Limits& limits, bool findings);

  /// Whether it also holds for that job, which does the same on the same inputs.
  [[nodiscard]] bool describes(const runtime::Job& job, const shader::Limits& limits) const;

  /// Null if the job cannot be run with checks.
  const findings::Inspection* inspection();
  const runtime::Job* yardstick() override;
  bool has_ranges() override;
  [[nodiscard]] std::string obstacle() const override { return obstacle_; }
  /// The obstacle is a limit of `cpu`, such as the step budget of a loop.
  [[nodiscard]] bool hit_limit() const { return hit_limit_; }

  [[nodiscard]] ranges::Allowed allowed(const ranges::ScalarPlace& place) const override;
  [[nodiscard]] std::optional<analysis::Finding> unstable(const ranges::Allowed& range) const override;
  /// What the run on ranges noticed, if there has been one.
  [[nodiscard]] std::vector<analysis::Finding> range_warnings() const;
  [[nodiscard]] std::string explain(const ranges::ScalarPlace& place) const;

 private:
  template <class T>
  struct Lazy {
    bool tried = false;
    std::optional<T> value;
  };

  template <class T, class Compute>
  const T* get(Lazy<T>& part, Compute compute);

  runtime::Job job_;
  exec::CpuOptions options_;
  bool findings_;
  Lazy<findings::Inspection> inspection_;
  Lazy<runtime::Job> yardstick_;
  Lazy<ranges::AllowedRanges> ranges_;
  std::string obstacle_;
  bool hit_limit_ = false;
};

}  // namespace glparity::run
