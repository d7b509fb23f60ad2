pkg_check_modules(sleef REQUIRED IMPORTED_TARGET sleef)
pkg_check_modules(mpfr REQUIRED IMPORTED_TARGET mpfr)
glparity_component(exec
  PUBLIC glparity_runtime
  PRIVATE PkgConfig::sleef PkgConfig::mpfr)
# Neither errno nor the exception flags are ever read, and keeping them would stop loops from vectorising.
set_source_files_properties(arithmetic_kernels.cpp lane_kernels.cpp elementary.cpp
  PROPERTIES COMPILE_OPTIONS "-O3;-fno-math-errno;-fno-trapping-math")
# Its results are correctly rounded, whatever its approximations fuse. Its vectors only go to functions that are inlined.
set_property(SOURCE elementary.cpp APPEND PROPERTY COMPILE_OPTIONS -ffp-contract=fast -Wno-psabi)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  set_source_files_properties(elementary_avx2.cpp PROPERTIES COMPILE_OPTIONS "-mavx2;-mfma")
endif()
