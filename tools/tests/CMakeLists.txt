glparity_component(program PUBLIC glparity_report)
target_compile_definitions(glparity_program PRIVATE GLPARITY_PROGRAM_FOLDER="$<TARGET_FILE_DIR:glparity_cli>")
add_dependencies(program_test glparity_cli)

add_test(NAME unit/layout COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/layout ${PROJECT_SOURCE_DIR})
set_tests_properties(unit/layout PROPERTIES LABELS unit)

# The first python3 on the path need not be the one that the system's packages are for.
function(glparity_check_python is_usable python)
  execute_process(COMMAND ${python} -c "import jsonschema, tomllib" RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
  if(failed)
    set(${is_usable} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(GLPARITY_PYTHON python3 VALIDATOR glparity_check_python DOC "Python 3.11 or later, with jsonschema")
if(NOT GLPARITY_PYTHON)
  message(WARNING "Found no Python 3.11 with jsonschema, so the tests unit/schema and unit/released will fail.")
endif()

add_library(released_plugin MODULE released/example/affine_plugin.c)
target_include_directories(released_plugin PRIVATE released/include)
add_test(NAME unit/released COMMAND ${GLPARITY_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/released/check
                                    $<TARGET_FILE:glparity_cli> $<TARGET_FILE:released_plugin>)
add_test(NAME unit/schema COMMAND ${GLPARITY_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/schema $<TARGET_FILE:glparity_cli>
                                  ${PROJECT_SOURCE_DIR})
set_tests_properties(unit/released unit/schema PROPERTIES LABELS unit)

find_program(GLPARITY_BROWSER NAMES chromium-headless-shell chromium google-chrome DOC "For the test of the HTML report")
add_test(NAME report/browser COMMAND ${GLPARITY_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/browser $<TARGET_FILE:glparity_cli>
                                     ${GLPARITY_BROWSER})
set_tests_properties(report/browser PROPERTIES SKIP_RETURN_CODE 77)

if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  add_test(NAME unit/instruction-sets COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/instruction-sets $<TARGET_FILE:glparity_exec>
                                              $<TARGET_FILE:glparity_ranges>)
  set_tests_properties(unit/instruction-sets PROPERTIES LABELS unit)
endif()
