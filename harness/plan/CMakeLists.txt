find_package(PNG REQUIRED)
glparity_component(plan COLD PUBLIC glparity_read PRIVATE glparity_analysis glparity_cpu glparity_exact TEST_LIBRARIES PNG::PNG)
# They make the inputs of function cases, value by value.
set_source_files_properties(function_inputs.cpp input_column.cpp
                            PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)
