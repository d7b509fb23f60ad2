cmake_minimum_required(VERSION 3.25)
project(glparity VERSION 0.1.0 LANGUAGES C CXX)

option(GLPARITY_TESTS "Build glparity's own tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
if(GLPARITY_TESTS)
  enable_testing()
  find_package(GTest REQUIRED)
endif()

include(cmake/component.cmake)

# A folder uses only those above it.
add_subdirectory(harness/base)
add_subdirectory(harness/numeric)
add_subdirectory(references)
add_subdirectory(harness/glsl)
add_subdirectory(harness/runtime)
add_subdirectory(harness/model)
