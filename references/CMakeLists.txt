pkg_check_modules(mpfr REQUIRED IMPORTED_TARGET mpfr)
glparity_component(references PUBLIC glparity_numeric PRIVATE PkgConfig::mpfr)
