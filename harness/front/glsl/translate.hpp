#pragma once

#include <memory>

#include "harness/front/glsl/front_end_text.hpp"
#include "harness/front/spirv/program.hpp"

namespace glparity::glsl {

struct Translation {
  std::unique_ptr<spirv::Program> program;  ///< null if the text does not compile
  bool folds_in_double = false;             ///< as in Module
};

/// A kernel as SPIR-V, with as much hidden from glslang's folding as lets it still compile.
Translation translate(const FrontEndText& text, const shader::PreparedSource& source);

}  // namespace glparity::glsl
