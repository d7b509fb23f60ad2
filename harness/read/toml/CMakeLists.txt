pkg_check_modules(TOML REQUIRED IMPORTED_TARGET tomlplusplus)
glparity_component(toml PUBLIC glparity_data PRIVATE glparity_read PkgConfig::TOML)
