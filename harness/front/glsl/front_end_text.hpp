#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "harness/front/glsl/glslang.hpp"
#include "harness/shader/module.hpp"
#include "harness/shader/source.hpp"

namespace glparity::glsl {

/// glslang does not know `gl_LocalGroupSizeARB`; it gets a global variable of this name in its place.
inline constexpr std::string_view local_size_stand_in = "glparity_local_group_size";

/// A kernel as glslang parses it: preprocessed as its target's driver would.
struct FrontEndText {
  std::vector<std::string> units;               ///< line for line with the prepared units
  std::vector<std::string> extensions;          ///< enabled, and the target has them
  std::vector<std::string> missing_extensions;  ///< asked for with `enable`, which only warns
  std::string preamble;                         ///< for each unit
  std::string driver_constant;  ///< one such as gl_MaxImageUnits that it names, and whose value only a driver knows
  bool has_local_size = false;
  bool variable_local_size = false;
  bool names_double = false;
  std::string vulkan_feature;  ///< what makes it Vulkan GLSL; empty if it is not
  Dialect dialect = Dialect::gl;
  std::vector<shader::Constant> constants;  ///< once they have been put in
};

/// Throws CompileError, Unsupported for a required extension that the target lacks, and InputError past the limits on
/// nesting.
FrontEndText front_end_text(const shader::PreparedSource& source, const shader::Target& target);

}  // namespace glparity::glsl
