pkg_check_modules(mpfr REQUIRED IMPORTED_TARGET mpfr)
glparity_component(references PUBLIC glparity_numeric PRIVATE PkgConfig::mpfr)
# GCC 12 drops the rounding of two adjacent double -> float -> double casts when it joins them into one vector.
target_compile_options(glparity_references PRIVATE -fno-tree-slp-vectorize)
# Its using-directives and short names would reach the files after it.
set_source_files_properties(accuracy.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
