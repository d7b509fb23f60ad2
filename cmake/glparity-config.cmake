include(CMakeFindDependencyMacro)
find_dependency(glm)
# Only glparity::gtest_main needs it, and a project may bring its own.
if(NOT TARGET GTest::gmock)
  find_package(GTest QUIET)
endif()

include("${CMAKE_CURRENT_LIST_DIR}/glparity-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/glparity_functions.cmake")
