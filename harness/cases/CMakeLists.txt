find_package(PNG REQUIRED)
pkg_check_modules(TOML REQUIRED IMPORTED_TARGET tomlplusplus)

glparity_component(cases PUBLIC glparity_model PRIVATE glparity_analysis PNG::PNG PkgConfig::TOML TEST_LIBRARIES PNG::PNG)
