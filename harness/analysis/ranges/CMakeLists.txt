glparity_component(ranges PUBLIC glparity_analysis)
set_source_files_properties(memory_rules.cpp PROPERTIES COMPILE_OPTIONS -O3)
# Their vectors are only ever passed to functions that are inlined.
set_source_files_properties(range_column.cpp column_rules.cpp PROPERTIES COMPILE_OPTIONS "-Wno-psabi;-fno-trapping-math")
# GCC 12 drops the rounding of two adjacent double -> float -> double casts when it joins them into one vector.
target_compile_options(glparity_ranges PRIVATE -fno-tree-slp-vectorize)
