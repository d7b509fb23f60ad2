# Warnings and float semantics for every target of this project.
function(glparity_compile_options target)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
  # Without -ffp-contract=off GCC fuses a * b + c, and results would depend on the instruction set.
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion
                                           -Wno-missing-field-initializers -ffp-contract=off)
  # Otherwise position-independent code inlines only static functions.
  target_compile_options(${target} PRIVATE -fno-semantic-interposition)
  if(PROJECT_IS_TOP_LEVEL)
    target_compile_options(${target} PRIVATE -Werror)
  endif()
endfunction()

# Makes the current folder the static library glparity_<name>, and its *_test.cpp files the test <name>_test.
function(glparity_component name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "PUBLIC;PRIVATE;TEST_LIBRARIES")
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  file(GLOB tests CONFIGURE_DEPENDS *_test.cpp)
  list(FILTER sources EXCLUDE REGEX "_test\\.cpp$")

  add_library(glparity_${name} STATIC ${sources})
  glparity_compile_options(glparity_${name})
  target_link_libraries(glparity_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})

  if(GLPARITY_TESTS AND tests)
    add_executable(${name}_test ${tests})
    glparity_compile_options(${name}_test)
    # Optimising GoogleTest's macros takes far longer than running them.
    target_compile_options(${name}_test PRIVATE -O0)
    target_compile_definitions(${name}_test PRIVATE GLPARITY_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
    target_link_libraries(${name}_test PRIVATE glparity_${name} ${arg_TEST_LIBRARIES} GTest::gmock GTest::gtest_main)
    add_test(NAME unit/${name} COMMAND ${name}_test)
    set_tests_properties(unit/${name} PROPERTIES LABELS unit)
  endif()
endfunction()
