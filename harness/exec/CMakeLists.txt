pkg_check_modules(sleef REQUIRED IMPORTED_TARGET sleef)
pkg_check_modules(mpfr REQUIRED IMPORTED_TARGET mpfr)
glparity_component(exec
  PUBLIC glparity_runtime
  PRIVATE PkgConfig::sleef PkgConfig::mpfr)
# Neither errno nor the exception flags are ever read, and keeping them would stop loops from vectorising.
set_source_files_properties(arithmetic_kernels.cpp lane_kernels.cpp elementary.cpp
  PROPERTIES COMPILE_OPTIONS "-O3;-fno-math-errno;-fno-trapping-math")
# Their results are correctly rounded, whatever their approximations fuse.
set_property(SOURCE elementary.cpp elementary_avx2.cpp elementary_avx512.cpp
  APPEND PROPERTY COMPILE_OPTIONS -ffp-contract=fast -fno-trapping-math)
