#pragma once

#include <array>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>

#include "harness/random/specimen.hpp"

namespace glparity::validate {

/// Counts how narrow the allowed ranges of random kernels are. Programs are counted apart, as their values are exact.
class Narrowness {
 public:
  void measure(random::Specimen& specimen);

  [[nodiscard]] double highp_share_judged() const { return highp_.share(); }
  /// In ULP, over the highp `float` values of expressions of depth 2 and 3.
  [[nodiscard]] double median_width() const { return median_width_from(0); }
  [[nodiscard]] std::string summary() const;

 private:
  /// Wider ranges count as this wide, which leaves the median alone.
  static constexpr std::uint64_t max_counted_width = 4096;

  struct Values {
    std::uint64_t judged = 0;
    std::uint64_t all = 0;

    [[nodiscard]] double share() const;
  };

  [[nodiscard]] double median_width_from(std::uint64_t least) const;

  std::set<std::string_view> builtins_used_;
  Values highp_;
  Values mediump_;
  Values of_programs_;
  std::array<std::uint64_t, max_counted_width + 1> widths_{};  ///< how many values had each
};

}  // namespace glparity::validate
