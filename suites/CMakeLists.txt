foreach(folder bits histograms layouts math pipelines reductions)
  glparity_add_cases(${folder} PREFIX ${folder}/ LABELS suites OPTIONS --label quick)
endforeach()

# Tests of the suites themselves.
add_executable(suites_test suites_test.cpp)
glparity_compile_options(suites_test)
target_compile_options(suites_test PRIVATE -O0)
target_compile_definitions(suites_test PRIVATE GLPARITY_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(suites_test PRIVATE glparity_run GTest::gtest_main)
add_test(NAME unit/suites COMMAND suites_test)
set_tests_properties(unit/suites PROPERTIES LABELS unit)
