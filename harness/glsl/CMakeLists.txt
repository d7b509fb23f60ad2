find_package(glslang CONFIG REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
glparity_component(glsl
  PUBLIC glparity_references
  PRIVATE glslang::glslang glslang::glslang-default-resource-limits PkgConfig::xxhash)
# See compute_builtins.cpp. glslang has no RTTI to derive from.
set(constructor _ZN7glslang9TBuiltInsC1Ev)
target_link_options(glparity_glsl INTERFACE LINKER:--wrap=${constructor} LINKER:--undefined=__wrap_${constructor})
set_source_files_properties(compute_builtins.cpp PROPERTIES COMPILE_OPTIONS -fno-rtti)
