pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)
glparity_component(random COLD PUBLIC glparity_run PRIVATE PkgConfig::re2)
