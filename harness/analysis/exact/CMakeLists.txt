glparity_component(exact PUBLIC glparity_analysis)
# GCC 12 drops the rounding of two adjacent double -> float -> double casts when it joins them into one vector.
target_compile_options(glparity_exact PRIVATE -fno-tree-slp-vectorize)
