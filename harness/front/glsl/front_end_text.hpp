#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "harness/shader/source.hpp"

namespace glparity::glsl {

/// glslang does not know `gl_LocalGroupSizeARB`; it gets the sequence `(marker, gl_NumWorkGroups)` in its place.
inline constexpr int variable_local_size_marker = 0x10ca15;

/// A kernel as glslang parses it: preprocessed as its target's driver would.
struct FrontEndText {
  std::vector<std::string> units;               ///< line for line with the prepared units
  std::vector<std::string> extensions;          ///< enabled, and the target has them
  std::vector<std::string> missing_extensions;  ///< asked for with `enable`, which only warns
  std::string driver_constant;                  ///< as in Module
  bool variable_local_size = false;
  bool names_double = false;
};

/// Throws CompileError, Unsupported for a required extension that the target lacks, and InputError past the limits on
/// nesting.
FrontEndText front_end_text(const shader::PreparedSource& source, const shader::Target& target);

}  // namespace glparity::glsl
