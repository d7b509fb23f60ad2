#pragma once

#include <cstdint>
#include <vector>

#include "harness/ir/code.hpp"
#include "harness/shader/module.hpp"

namespace glparity::spirv {

/// What the code of a kernel depends on beyond its source. Image access and subgroup operations become plain loads
/// and arithmetic, so that the analyses need to know nothing of them.
struct Specialization {
  std::vector<shader::ImageView> images;  ///< one for each resource; empty for those that are no image or sampler
  std::uint32_t subgroup_size = shader::Limits{}.subgroup_size;

  friend bool operator==(const Specialization&, const Specialization&) = default;
};

/// Throws Unsupported, naming the feature, for a kernel that it cannot express.
ir::Code lower(const shader::Module& module, const Specialization& specialization);

}  // namespace glparity::spirv
