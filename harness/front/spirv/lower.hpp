#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "harness/ir/code.hpp"
#include "harness/shader/module.hpp"

namespace glparity::spirv {

/// What the code of a kernel depends on beyond its source. Image access and subgroup operations become plain loads
/// and arithmetic, so that the analyses need to know nothing of them.
struct Specialization {
  std::vector<shader::ImageView> images;  ///< one for each resource; empty for those that are no image or sampler
  std::uint32_t subgroup_size = shader::Limits{}.subgroup_size;
  shader::OperandOrder operand_order = shader::OperandOrder::as_written;
  /// Positions in images get `in_bounds` notes, although only `texelFetch` is undefined outside.
  bool measures_images = false;
  std::vector<std::optional<shader::ByteRange>> ranges;  ///< by resource; may be empty
  std::vector<bool> bound;                               ///< by resource; only a stage's outputs ask
  bool feeds_next = false;                               ///< see Launch

  friend bool operator==(const Specialization&, const Specialization&) = default;
};

/// Throws Unsupported, naming the feature, for a kernel that it cannot express.
ir::Code lower(const shader::Module& module, const Specialization& specialization);

}  // namespace glparity::spirv
