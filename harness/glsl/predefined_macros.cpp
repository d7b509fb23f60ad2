// Before every parse glslang defines a macro for each of the 130 extensions that it knows, which takes as long as a
// small kernel does. No kernel can name them (see with_driver_macros), and `preprocess` defines the few others itself.
// So the linker sends glslang's request for that text here. With a shared glslang it cannot, and parsing is slower.
#include <string>

extern "C" void glparity_preamble(void* parser, std::string& text) __asm__("__wrap_" GLPARITY_GET_PREAMBLE);
extern "C" void glparity_preamble(void* /*parser*/, std::string& text) {
  text += '\n';  // its scanner cannot start on an empty one
}
