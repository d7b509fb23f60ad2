#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "harness/front/spirv/structure.hpp"
#include "harness/ir/code.hpp"

namespace glparity::spirv {

/// Indices into Code::points.
struct BlockPoints {
  std::vector<std::uint32_t> start;  ///< passed by all that run the block
  /// Of its branch: passed where the condition holds, or after each `case` that does not match.
  std::vector<std::uint32_t> rests;
};

/// Adds a point for each line of each block of a function, and those of its branches. Gives them by label.
std::map<Id, BlockPoints> add_points(const Program& program, const Structure& structure,
                                     std::vector<ir::Point>& points);

}  // namespace glparity::spirv
