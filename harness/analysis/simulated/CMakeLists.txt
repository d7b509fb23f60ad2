glparity_component(simulated PUBLIC glparity_ranges)
# Neither errno nor the exception flags are ever read, and keeping them would stop loops from vectorising.
set_source_files_properties(errors.cpp PROPERTIES COMPILE_OPTIONS "-O3;-fno-math-errno;-fno-trapping-math")
