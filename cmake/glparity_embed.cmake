# The build step of glparity_embed_kernels: writes ${symbol}.cpp, which registers ${files} by their names below ${base}.

# Every byte is an escape, so no text can end the literal.
function(string_view result hex)
  string(LENGTH "${hex}" digits)
  math(EXPR size "${digits} / 2")
  string(REGEX REPLACE "(..)" "\\\\x\\1" escapes "${hex}")
  set(${result} "{\"${escapes}\", ${size}}" PARENT_SCOPE)
endfunction()

set(entries "")
foreach(file IN LISTS files)
  file(RELATIVE_PATH name "${base}" "${file}")
  string(HEX "${name}" name)
  file(READ "${file}" text HEX)
  string_view(name "${name}")
  string_view(text "${text}")
  string(APPEND entries "      {${name},\n       ${text}},\n")
endforeach()

file(WRITE ${symbol}.cpp "// Written by glparity_embed_kernels.
#include <glparity/kernel.hpp>

// Before ordinary static objects, which may already ask for a kernel.
extern \"C\" [[gnu::constructor(200)]] void ${symbol}() {
  const std::pair<std::string_view, std::string_view> files[] = {
${entries}  };
  glparity::register_kernels(files);
}
")
