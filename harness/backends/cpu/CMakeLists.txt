pkg_check_modules(mpfr REQUIRED IMPORTED_TARGET mpfr)
glparity_component(cpu PUBLIC glparity_exec PRIVATE Threads::Threads TEST_LIBRARIES PkgConfig::mpfr)
# The tests run the same text as GLSL and as C++, and GLSL has no [[fallthrough]].
set_source_files_properties(cpu_backend_test.cpp PROPERTIES COMPILE_OPTIONS -Wno-implicit-fallthrough)
