// Before every parse glslang defines a macro for each of the 130 extensions that it knows, which takes as long as a
// small kernel does. No kernel can name them (see with_driver_macros), so the linker sends glslang's request for its
// preamble here. With a shared glslang the linker cannot, and parsing is merely slower.
#include <string>

#include "harness/glsl/extensions.hpp"
#include "harness/glsl/tokens.hpp"

namespace glparity {

extern "C" void glslang_preamble(void* parser, std::string& text) __asm__("__real_" GLPARITY_GET_PREAMBLE);
extern "C" void glparity_preamble(void* parser, std::string& text) __asm__("__wrap_" GLPARITY_GET_PREAMBLE);

extern "C" void glparity_preamble(void* parser, std::string& text) {
  std::string all;
  glslang_preamble(parser, all);
  for (const std::string_view line : split_lines(all)) {
    if (!is_extension_name(line.substr(line.find(' ') + 1))) text.append(line) += '\n';
  }
}

}  // namespace glparity
