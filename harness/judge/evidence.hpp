#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>

#include "harness/analysis/findings/inspect.hpp"
#include "harness/analysis/ranges/ranges.hpp"
#include "harness/analysis/simulated/simulation.hpp"

namespace glparity::judge {

/// What the judge may ask about a job. Answers are costly, so it asks only when a verdict depends on one.
class Evidence {
 public:
  virtual ~Evidence() = default;

  /// The job as `cpu` finishes it; null if `cpu` cannot run it.
  virtual const runtime::Job* yardstick() = 0;
  /// Null if the job cannot be run with checks.
  virtual const findings::Inspection* inspection() = 0;
  /// False if the job cannot be run on ranges. Only after true may the functions on ranges be called.
  virtual bool has_ranges() = 0;
  /// Null if the job cannot be run on simulated drivers.
  virtual simulated::Simulation* simulation() = 0;
  /// Why one of those four is missing.
  [[nodiscard]] virtual std::string obstacle() const = 0;
  /// The obstacle is a limit of `cpu`, such as the step budget of a loop.
  [[nodiscard]] virtual bool hit_limit() const = 0;

  [[nodiscard]] virtual ranges::Allowed allowed(const ranges::ScalarPlace& place) const = 0;
  /// The same in short, for consecutive words. It may give any of them as `other`. Safe to call from several threads.
  virtual void allowed_words(std::size_t /*memory*/, std::uint64_t /*offset*/,
                             std::span<ranges::WordRange> words) const {
    std::ranges::fill(words, ranges::WordRange{});
  }
  /// As `allowed`, if each input and literal may also be the number that was rounded to it. This takes another run.
  virtual ranges::Allowed allowed_as_written(const ranges::ScalarPlace& place) = 0;
  [[nodiscard]] virtual std::optional<ranges::Instability> instability(const ranges::Allowed& range) const = 0;
};

}  // namespace glparity::judge
