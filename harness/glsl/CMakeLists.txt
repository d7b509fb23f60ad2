find_package(glslang CONFIG REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
glparity_component(glsl
  PUBLIC glparity_references
  PRIVATE glslang::glslang glslang::glslang-default-resource-limits PkgConfig::xxhash)
# See compute_builtins.cpp and predefined_macros.cpp.
set(get_preamble _ZN7glslang14TParseVersions11getPreambleERNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE)
foreach(symbol _ZN7glslang9TBuiltInsC1Ev ${get_preamble})
  target_link_options(glparity_glsl INTERFACE LINKER:--wrap=${symbol} LINKER:--undefined=__wrap_${symbol})
endforeach()
set_source_files_properties(predefined_macros.cpp PROPERTIES COMPILE_DEFINITIONS GLPARITY_GET_PREAMBLE="${get_preamble}")
# glslang has no RTTI to derive from.
set_source_files_properties(compute_builtins.cpp PROPERTIES COMPILE_OPTIONS -fno-rtti)
