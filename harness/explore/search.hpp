#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <vector>

#include "harness/explore/examiner.hpp"

namespace glparity::explore {

/// An input that was the first to raise a finding, or to reach some lines without raising one.
struct Discovery {
  Input input;
  std::optional<analysis::Finding> finding;
  std::set<Reach> lines;
};

struct Harvest {
  std::vector<Discovery> discoveries;
  analysis::Coverage coverage;  ///< the most of any input
  std::uint64_t runs = 0;
  std::uint64_t abandoned = 0;  ///< runs that took too long
};

/// Takes turns between climbing to a goal that no input has reached, and blind mutations of the inputs that were the
/// first to reach one. The same seed gives the same inputs, in the same order.
Harvest search(InputSpace& space, const Examiner& examiner, std::uint64_t seed,
               const std::function<bool(const Harvest&)>& is_over);

}  // namespace glparity::explore
