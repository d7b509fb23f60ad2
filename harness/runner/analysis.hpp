#pragma once

#include <memory>
#include <optional>
#include <string>

#include "harness/analysis/inspect.hpp"
#include "harness/judge/evidence.hpp"

namespace glparity {

/// Subgroup operations come from an extension, but for the votes that GLSL 4.60 made core.
bool may_use_subgroups(const Module& module);

/// All that the CPU can say about one job. Each part is computed when it is first needed, and then kept.
class Analysis final : public Evidence {
 public:
  /// `job` must stay in its initial state. Without `findings`, the ranges do not know of races.
  Analysis(Job job, const Limits& limits, bool findings);

  /// Whether it also holds for that job, which does the same on the same inputs.
  [[nodiscard]] bool describes(const Job& job, const Limits& limits) const;

  /// Null if the job cannot be run with checks.
  const Inspection* inspection();
  const Job* yardstick() override;
  bool has_ranges() override;
  [[nodiscard]] std::string obstacle() const override { return obstacle_; }
  /// The obstacle is a limit of `cpu`, such as the step budget of a loop.
  [[nodiscard]] bool hit_limit() const { return hit_limit_; }

  [[nodiscard]] Allowed allowed(const ScalarPlace& place) const override;
  [[nodiscard]] std::optional<Finding> unstable(const Allowed& range) const override;
  /// What the run on ranges noticed, if there has been one.
  [[nodiscard]] std::vector<Finding> range_warnings() const;
  [[nodiscard]] std::string explain(const ScalarPlace& place) const;

 private:
  template <class T>
  struct Lazy {
    bool tried = false;
    std::optional<T> value;
  };

  template <class T, class Compute>
  const T* get(Lazy<T>& part, Compute compute);

  Job job_;
  CpuOptions options_;
  bool findings_;
  Lazy<Inspection> inspection_;
  Lazy<Job> yardstick_;
  Lazy<AllowedRanges> ranges_;
  std::string obstacle_;
  bool hit_limit_ = false;
};

}  // namespace glparity
