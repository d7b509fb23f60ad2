glparity_component(ranges PUBLIC glparity_analysis)
set_source_files_properties(memory_rules.cpp PROPERTIES COMPILE_OPTIONS -O3)
set_property(SOURCE vector_rules_baseline.cpp vector_rules_avx2.cpp vector_rules_avx512.cpp
  APPEND PROPERTY COMPILE_OPTIONS -fno-trapping-math)
# GCC 12 drops the rounding of two adjacent double -> float -> double casts when it joins them into one vector.
target_compile_options(glparity_ranges PRIVATE -fno-tree-slp-vectorize)
