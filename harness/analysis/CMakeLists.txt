glparity_component(analysis PUBLIC glparity_cpu glparity_model)
set_source_files_properties(ranger_memory.cpp checker.cpp PROPERTIES COMPILE_OPTIONS -O3)
# Its vectors are only ever passed to functions that are inlined.
set_source_files_properties(range_column.cpp PROPERTIES COMPILE_OPTIONS "-Wno-psabi;-fno-trapping-math")
# GCC 12 drops the rounding of two adjacent double -> float -> double casts when it joins them into one vector.
target_compile_options(glparity_analysis PRIVATE -fno-tree-slp-vectorize)
