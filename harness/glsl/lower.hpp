#pragma once

#include <cstdint>
#include <vector>

#include "harness/glsl/code.hpp"
#include "harness/glsl/module.hpp"

namespace glparity {

/// What the code of a kernel depends on beyond its source. Image access and subgroup operations become plain loads
/// and arithmetic, so that the analyses need to know nothing of them.
struct Specialization {
  std::vector<ImageView> images;  ///< one for each resource; empty for those that are no image or sampler
  std::uint32_t subgroup_size = Limits{}.subgroup_size;

  friend bool operator==(const Specialization&, const Specialization&) = default;
};

/// Throws Unsupported, naming the feature, for a kernel that it cannot express.
Code lower(const Module& module, const Specialization& specialization);

}  // namespace glparity
