glparity_component(sweep PUBLIC glparity_exact glparity_judge PRIVATE glparity_plan glparity_cpu
                   TEST_LIBRARIES glparity_backends)
# Neither errno nor the exception flags are ever read, and keeping them would stop loops from vectorising.
set_source_files_properties(scan.cpp PROPERTIES COMPILE_OPTIONS "-O3;-fno-math-errno;-fno-trapping-math")
