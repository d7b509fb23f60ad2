glparity_component(explore COLD PUBLIC glparity_run)
# They go through every lane, and every scalar, of each run.
set_source_files_properties(inputs.cpp probe.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)
