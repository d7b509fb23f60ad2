#pragma once

#include <optional>
#include <string>

#include "harness/analysis/ranges/ranges.hpp"

namespace glparity::judge {

/// What the judge may ask about a job. Answers are costly, so it asks only when a verdict depends on one.
class Evidence {
 public:
  virtual ~Evidence() = default;

  /// The job as `cpu` finishes it; null if `cpu` cannot run it.
  virtual const runtime::Job* yardstick() = 0;
  /// False if the job cannot be run on ranges. Only after true may `allowed` and `unstable` be called.
  virtual bool has_ranges() = 0;
  /// Why there is no yardstick, or no ranges.
  [[nodiscard]] virtual std::string obstacle() const = 0;

  [[nodiscard]] virtual ranges::Allowed allowed(const ranges::ScalarPlace& place) const = 0;
  [[nodiscard]] virtual std::optional<analysis::Finding> unstable(const ranges::Allowed& range) const = 0;
};

}  // namespace glparity::judge
