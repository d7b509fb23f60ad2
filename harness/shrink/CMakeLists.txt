pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)
glparity_component(shrink COLD PUBLIC glparity_explore PRIVATE PkgConfig::re2)
