find_package(glslang CONFIG REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
glparity_component(glsl
  PUBLIC glparity_references
  PRIVATE glslang::glslang glslang::glslang-default-resource-limits PkgConfig::xxhash)
