glparity_component(program PUBLIC glparity_report)
target_compile_definitions(glparity_program PRIVATE GLPARITY_PROGRAM_FOLDER="$<TARGET_FILE_DIR:glparity_cli>")
add_dependencies(program_test glparity_cli)

add_test(NAME unit/layout COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/layout ${PROJECT_SOURCE_DIR})
set_tests_properties(unit/layout PROPERTIES LABELS unit)
