# glslang's package names these libraries without finding them.
find_package(SPIRV-Tools-opt CONFIG QUIET)
find_package(glslang CONFIG REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
glparity_component(glsl
  PUBLIC glparity_spirv
  PRIVATE glslang::SPIRV glslang::glslang glslang::glslang-default-resource-limits PkgConfig::xxhash)
