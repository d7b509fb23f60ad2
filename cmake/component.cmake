# Warnings and float semantics for every target of this project.
function(glparity_compile_options target)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
  # Without -ffp-contract=off GCC fuses a * b + c, and results would depend on the instruction set.
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion
                                           -Wno-missing-field-initializers -ffp-contract=off)
  # Otherwise position-independent code inlines only static functions.
  target_compile_options(${target} PRIVATE -fno-semantic-interposition)
  # Some libraries ask for it, and a precompiled header serves only the files that have the same macros.
  target_compile_options(${target} PRIVATE -pthread)
  if(GLPARITY_WERROR)
    target_compile_options(${target} PRIVATE -Werror)
  endif()
endfunction()

# Most of a file's compile time goes to the same few templates, which a folder then pays for once. CMake leaves out the
# files that have compile options of their own.
function(glparity_unity target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${GLPARITY_UNITY} UNITY_BUILD_BATCH_SIZE 0)
endfunction()

# Gives a target the precompiled standard headers for its kind of code: hot, cold or test. Only in unity builds, so that
# the others still notice a missing #include; and only with GCC, which accepts them beside further options.
function(glparity_precompile target kind)
  if(NOT GLPARITY_UNITY OR NOT CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    return()
  endif()
  set(owner glparity_headers_${kind})
  if(NOT TARGET ${owner})
    file(CONFIGURE OUTPUT ${owner}.cpp CONTENT "")
    add_library(${owner} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${owner}.cpp)
    glparity_compile_options(${owner})
    target_link_libraries(${owner} PRIVATE fmt::fmt)
    target_precompile_headers(${owner} PRIVATE <algorithm> <array> <bit> <chrono> <cmath> <deque> <filesystem>
                              <fmt/format.h> <functional> <map> <memory> <mutex> <numeric> <optional> <ranges> <set>
                              <span> <string> <unordered_map> <variant> <vector>)
    if(kind STREQUAL "cold")
      glparity_cold(${owner})
    elseif(kind STREQUAL "test")
      target_compile_options(${owner} PRIVATE -O0)
      target_link_libraries(${owner} PRIVATE GTest::gmock)
      target_precompile_headers(${owner} PRIVATE <gmock/gmock.h>)
    endif()
  endif()
  target_precompile_headers(${target} REUSE_FROM ${owner})
  # An executable would otherwise get -fPIE, which does not go with the headers' -fPIC.
  target_compile_options(${target} PRIVATE -fPIC)
  cmake_language(EVAL CODE "cmake_language(DEFER CALL glparity_skip_unlike_sources ${target})")
endfunction()

# A file with compile options of its own cannot use the precompiled headers.
function(glparity_skip_unlike_sources target)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    get_source_file_property(options "${source}" COMPILE_OPTIONS)
    if(options)
      set_source_files_properties("${source}" PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
    endif()
  endforeach()
endfunction()

# For code in which a run spends little time. Not -O0: the whole process, drivers included, might get its copies of
# the standard library's templates.
function(glparity_cold target)
  target_compile_options(${target} PRIVATE "$<$<OR:$<CONFIG:Release>,$<CONFIG:>>:-O1>")
endfunction()

# Compiles the files *_avx2.cpp and *_avx512.cpp for that instruction set. GCC needs this for vector types: in a function
# that is only marked with a set, it splits their comparisons up. Such a file must inline all that another could share,
# or the linker may give the whole program its copy. The test unit/instruction-sets sees to that.
function(glparity_instruction_sets)
  if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    return()
  endif()
  foreach(source IN LISTS ARGN)
    if(source MATCHES "_avx2\\.cpp$")
      set_source_files_properties("${source}" PROPERTIES COMPILE_OPTIONS "-O2;-march=x86-64-v3")
    elseif(source MATCHES "_avx512\\.cpp$")
      set_source_files_properties("${source}" PROPERTIES COMPILE_OPTIONS "-O2;-march=x86-64-v4")
    endif()
  endforeach()
endfunction()

# Makes the current folder the static library glparity_<name>, and its *_test.cpp files the test <name>_test.
# glparity_component(NAME [COLD] [PUBLIC library...] [PRIVATE library...] [TEST_LIBRARIES library...])
function(glparity_component name)
  cmake_parse_arguments(PARSE_ARGV 1 arg COLD "" "PUBLIC;PRIVATE;TEST_LIBRARIES")
  foreach(library IN LISTS arg_PUBLIC arg_PRIVATE)
    if(library MATCHES "^glparity_" AND NOT TARGET ${library})
      message(FATAL_ERROR "glparity_${name} links ${library}, which is not above it in cmake/folders.txt")
    endif()
  endforeach()
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  file(GLOB tests CONFIGURE_DEPENDS *_test.cpp)
  list(FILTER sources EXCLUDE REGEX "_test\\.cpp$")

  add_library(glparity_${name} STATIC ${sources})
  glparity_compile_options(glparity_${name})
  glparity_instruction_sets(${sources})
  glparity_unity(glparity_${name})
  if(arg_COLD)
    glparity_cold(glparity_${name})
    glparity_precompile(glparity_${name} cold)
  else()
    glparity_precompile(glparity_${name} hot)
  endif()
  target_link_libraries(glparity_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})

  if(GLPARITY_TESTS AND tests)
    add_executable(${name}_test ${tests})
    glparity_compile_options(${name}_test)
    glparity_precompile(${name}_test test)
    # Optimising GoogleTest's macros takes far longer than running them.
    target_compile_options(${name}_test PRIVATE -O0)
    target_compile_definitions(${name}_test PRIVATE GLPARITY_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
    target_link_libraries(${name}_test PRIVATE glparity_${name} ${arg_TEST_LIBRARIES} GTest::gmock GTest::gtest_main)
    add_test(NAME unit/${name} COMMAND ${name}_test)
    set_tests_properties(unit/${name} PROPERTIES LABELS unit)
  endif()
endfunction()
