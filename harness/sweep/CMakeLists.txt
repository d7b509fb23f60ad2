glparity_component(sweep PUBLIC glparity_exact glparity_model glparity_ranges PRIVATE glparity_data glparity_judge Threads::Threads
                   TEST_LIBRARIES glparity_backends)
# Neither errno nor the exception flags are ever read, and keeping them would stop loops from vectorising.
set_source_files_properties(scan.cpp PROPERTIES COMPILE_OPTIONS "-O3;-fno-math-errno;-fno-trapping-math")
