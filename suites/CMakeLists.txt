foreach(folder bits histograms layouts lockfree math pipelines reductions stages)
  glparity_add_cases(${folder} PREFIX ${folder}/ LABELS suites OPTIONS --label quick)
endforeach()
glparity_add_cases(vulkan ON cpu PREFIX vulkan/ LABELS suites OPTIONS --label quick)

# Whatever the validation layer reports fails a case.
add_test(NAME quick@vulkan COMMAND glparity_cli run --on vulkan --partial -j 1 -q)
set_tests_properties(quick@vulkan PROPERTIES LABELS "suites;vulkan" SKIP_RETURN_CODE 77
                     ENVIRONMENT VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation)

# Each is one tiny kernel, so a test for each would spend nearly all its time on starting a driver.
foreach(backend cpu gles3.1 gles3.2 gl4.3 gl4.4 gl4.5 gl4.6)
  set(options --on ${backend} --partial -j 1 -q)
  if(NOT backend STREQUAL cpu)
    list(APPEND options --label full)
  endif()
  add_test(NAME driver-bugs/all@${backend} COMMAND glparity_cli run ${CMAKE_CURRENT_SOURCE_DIR}/driver-bugs ${options})
  set_tests_properties(driver-bugs/all@${backend} PROPERTIES LABELS "suites;${backend}" SKIP_RETURN_CODE 77)
endforeach()

foreach(stage fragment vertex)
  add_test(NAME stages/builtins/${stage} COMMAND glparity_cli run --filter "^(math|bits)/" --stage ${stage} --on gles3.2 --partial -j 1 -q)
  set_tests_properties(stages/builtins/${stage} PROPERTIES LABELS suites SKIP_RETURN_CODE 77)
endforeach()

# Tests of the suites themselves.
add_executable(suites_test lockfree_test.cpp suites_test.cpp)
glparity_compile_options(suites_test)
target_compile_options(suites_test PRIVATE -O0)
target_compile_definitions(suites_test PRIVATE GLPARITY_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(suites_test PRIVATE glparity_run GTest::gmock GTest::gtest_main)
add_test(NAME unit/suites COMMAND suites_test)
set_tests_properties(unit/suites PROPERTIES LABELS unit)
