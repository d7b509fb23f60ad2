# Only pkg-config knows of the compiled library, which saves compiling the parser. conda-forge has just the headers.
pkg_check_modules(TOML QUIET IMPORTED_TARGET tomlplusplus)
if(TOML_FOUND)
  set(parser PkgConfig::TOML)
else()
  find_package(tomlplusplus REQUIRED)
  set(parser tomlplusplus::tomlplusplus)
endif()
find_package(nlohmann_json REQUIRED)
glparity_component(toml COLD PUBLIC glparity_data PRIVATE glparity_backends ${parser} nlohmann_json::nlohmann_json)
if(NOT TOML_FOUND)
  # toml++ 3.3 asserts on a malformed table header just before it would report it, and with NDEBUG assumes it away.
  set_source_files_properties(toml_document.cpp PROPERTIES COMPILE_OPTIONS "-UNDEBUG;-DTOML_ASSERT(condition)=")
endif()
