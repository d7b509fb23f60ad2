#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <string>

#include "harness/analysis/ranges/ranges.hpp"
#include "tools/validate/driver_bugs.hpp"
#include "tools/validate/expression_tree.hpp"

namespace glparity::validate {

/// Holds random kernels against their allowed ranges, and counts how narrow those were. It owns no memory, so it
/// can live in a shared mapping and outlast a process that a driver crashes.
class SoundnessTrial {
 public:
  /// Runs the kernel of that seed on `backend` and on `cpu`. Returns the smallest case of each escape, or "".
  std::string run(std::uint64_t seed, runtime::Executor& backend);
  /// The report for a seed whose run killed the process.
  std::string note_crash(std::uint64_t seed, const TreeKernel& smallest, const runtime::BackendInfo& backend);

  [[nodiscard]] std::uint64_t unexplained() const { return unexplained_; }
  [[nodiscard]] double highp_share_judged() const { return share_judged(numeric::Precision::high); }
  /// In ULP, over the highp `float` values of expressions of depth 2 and 3.
  [[nodiscard]] double median_width() const { return median_width_from(0); }
  [[nodiscard]] std::string summary() const;

 private:
  /// Wider ranges count as this wide, which leaves the median alone.
  static constexpr std::uint64_t max_counted_width = 4096;

  struct Values {
    std::uint64_t judged = 0;
    std::uint64_t all = 0;
  };

  std::string check(const TreeKernel& kernel, const model::Plan& plan, const ranges::AllowedRanges& ranges,
                    const shader::Target& target, runtime::Executor& backend);
  std::string classify(std::string_view event, const runtime::BackendInfo& backend, const TreeKernel& kernel,
                       const std::string& text);
  void measure(const TreeKernel& kernel, const model::Plan& plan, const ranges::AllowedRanges& ranges);
  [[nodiscard]] double share_judged(numeric::Precision precision) const;
  [[nodiscard]] double median_width_from(std::uint64_t least) const;

  std::uint64_t kernels_ = 0;
  std::uint64_t refused_ = 0;
  std::uint64_t unexplained_ = 0;
  std::array<std::uint64_t, driver_bugs.size()> bug_counts_{};
  std::bitset<256> builtins_used_;
  std::array<Values, 3> values_{};                             ///< by Precision
  std::array<std::uint64_t, max_counted_width + 1> widths_{};  ///< how many values had each
};

}  // namespace glparity::validate
