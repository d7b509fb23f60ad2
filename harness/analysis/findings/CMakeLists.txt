glparity_component(findings PUBLIC glparity_analysis)
set_source_files_properties(checker.cpp race_detector.cpp PROPERTIES COMPILE_OPTIONS -O3)
# GCC 12 drops the rounding of two adjacent double -> float -> double casts when it joins them into one vector.
target_compile_options(glparity_findings PRIVATE -fno-tree-slp-vectorize)
