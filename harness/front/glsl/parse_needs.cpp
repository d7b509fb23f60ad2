// glslang has no options for any of this, so the linker sends two of its calls here. With a shared glslang the linker
// cannot, and parsing is merely slower.
#include "harness/front/glsl/parse_needs.hpp"

#include <string>

namespace glparity::glsl {

thread_local ParseNeeds parse_needs;

ParseNeeds needs_of(std::string_view preprocessed) {
  const auto has = [preprocessed](std::string_view part) { return preprocessed.find(part) != std::string_view::npos; };
  // glslang itself looks up limits for the sizes of gl_TexCoord, gl_ClipDistance and gl_CullDistance.
  return {.limit_constants = has("gl_M") || has("gl_T") || has("gl_C"), .extensions = has("#")};
}

extern "C" void glslang_list_extensions(void* parser) __asm__("__real_" GLPARITY_LIST_EXTENSIONS);
extern "C" void glparity_list_extensions(void* parser) __asm__("__wrap_" GLPARITY_LIST_EXTENSIONS);
extern "C" void glparity_preamble(void* parser, std::string& text) __asm__("__wrap_" GLPARITY_GET_PREAMBLE);

/// An extension that is not in the table counts as disabled.
extern "C" void glparity_list_extensions(void* parser) {
  if (parse_needs.extensions) glslang_list_extensions(parser);
}

/// No kernel can name the macros of glslang's extensions (see with_driver_macros), and `preprocess` defines the others.
extern "C" void glparity_preamble(void* /*parser*/, std::string& text) {
  text += '\n';  // its scanner cannot start on an empty one
}

}  // namespace glparity::glsl
