find_package(glslang CONFIG REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
glparity_component(glsl
  PUBLIC glparity_ir
  PRIVATE glslang::glslang glslang::glslang-default-resource-limits PkgConfig::xxhash)
# See compute_builtins.cpp and parse_needs.cpp.
set(list_extensions _ZN7glslang14TParseVersions27initializeExtensionBehaviorEv)
set(get_preamble _ZN7glslang14TParseVersions11getPreambleERNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE)
foreach(symbol _ZN7glslang9TBuiltInsC1Ev ${list_extensions} ${get_preamble})
  target_link_options(glparity_glsl INTERFACE LINKER:--wrap=${symbol} LINKER:--undefined=__wrap_${symbol})
endforeach()
set_property(SOURCE parse_needs.cpp PROPERTY COMPILE_DEFINITIONS GLPARITY_LIST_EXTENSIONS="${list_extensions}"
                                                                 GLPARITY_GET_PREAMBLE="${get_preamble}")
# glslang has no RTTI to derive from.
set_source_files_properties(compute_builtins.cpp PROPERTIES COMPILE_OPTIONS -fno-rtti)
