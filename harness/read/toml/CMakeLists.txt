# Only pkg-config knows of the compiled library, which saves compiling the parser. conda-forge has just the headers.
pkg_check_modules(TOML QUIET IMPORTED_TARGET tomlplusplus)
if(TOML_FOUND)
  set(parser PkgConfig::TOML)
else()
  find_package(tomlplusplus REQUIRED)
  set(parser tomlplusplus::tomlplusplus)
endif()
glparity_component(toml COLD PUBLIC glparity_data PRIVATE glparity_backends ${parser})
