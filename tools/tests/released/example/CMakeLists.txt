cmake_minimum_required(VERSION 3.25)
project(affine LANGUAGES C CXX)
enable_testing()

set(GLPARITY_URL "" CACHE STRING "Build glparity from this git repository, instead of finding an installed one")
if(GLPARITY_URL)
  set(GLPARITY_TAG main CACHE STRING "The branch, tag or commit")
  include(FetchContent)
  FetchContent_Declare(glparity GIT_REPOSITORY "${GLPARITY_URL}" GIT_TAG "${GLPARITY_TAG}")
  FetchContent_MakeAvailable(glparity)
else()
  find_package(glparity REQUIRED)
endif()

# Case files.
glparity_add_cases(cases)

# GoogleTest.
add_executable(affine_test affine_test.cpp)
target_link_libraries(affine_test PRIVATE glparity::gtest_main)
glparity_discover_tests(affine_test)

# A plain main, with the kernel inside the program.
add_executable(plain_test plain_test.cpp)
target_link_libraries(plain_test PRIVATE glparity::glparity)
glparity_embed_kernels(plain_test affine.comp)
add_test(NAME plain COMMAND plain_test)
set_tests_properties(plain PROPERTIES SKIP_RETURN_CODE 77)

# A kernel and its twin from a plugin.
add_library(affine_plugin MODULE affine_plugin.c)
target_link_libraries(affine_plugin PRIVATE glparity::plugin)
glparity_add_cases(plugin_cases PLUGINS affine_plugin)
