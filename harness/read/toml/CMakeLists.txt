pkg_check_modules(TOML REQUIRED IMPORTED_TARGET tomlplusplus)
glparity_component(toml COLD PUBLIC glparity_data PRIVATE glparity_backends PkgConfig::TOML)
