glparity_component(validate PUBLIC glparity_random)

add_executable(glparity_validate_cli program/main.cpp)
set_target_properties(glparity_validate_cli PROPERTIES OUTPUT_NAME glparity_validate)
glparity_compile_options(glparity_validate_cli)
target_link_libraries(glparity_validate_cli PRIVATE glparity_validate)

add_test(NAME validate/random COMMAND glparity_validate_cli random --count 150)
add_test(NAME validate/fragments COMMAND glparity_validate_cli fragments --count 60)
add_test(NAME validate/deep COMMAND glparity_validate_cli deep --count 40)
add_test(NAME validate/faults COMMAND glparity_validate_cli faults --on cpu ${PROJECT_SOURCE_DIR}/suites/textbook)
add_test(NAME validate/snapshots COMMAND glparity_validate_cli snapshots ${PROJECT_SOURCE_DIR}/suites/textbook)
set_tests_properties(validate/random validate/fragments validate/deep validate/faults validate/snapshots
                     PROPERTIES LABELS validate SKIP_RETURN_CODE 77)
