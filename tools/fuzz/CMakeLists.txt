# Always compiled, so that it keeps up with the readers. Only `ci/nightly fuzz` links it.
add_library(glparity_fuzz_target OBJECT readers_fuzz.cpp)
glparity_compile_options(glparity_fuzz_target)
glparity_cold(glparity_fuzz_target)
target_link_libraries(glparity_fuzz_target PUBLIC glparity_run)

if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
  add_executable(glparity_fuzz)
  target_link_libraries(glparity_fuzz PRIVATE glparity_fuzz_target)
  target_link_options(glparity_fuzz PRIVATE -fsanitize=fuzzer)
endif()
