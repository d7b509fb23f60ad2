find_package(benchmark REQUIRED)

add_library(glparity_workloads STATIC workloads.cpp)
glparity_compile_options(glparity_workloads)
target_compile_definitions(glparity_workloads PRIVATE GLPARITY_BENCH_KERNELS="${CMAKE_CURRENT_SOURCE_DIR}/kernels")
target_link_libraries(glparity_workloads PUBLIC glparity_findings glparity_ranges glparity_backends benchmark::benchmark)

foreach(name cpu analysis simulated sweep verdict)
  add_executable(${name}_bench ${name}_bench.cpp)
  glparity_compile_options(${name}_bench)
  target_link_libraries(${name}_bench PRIVATE glparity_workloads)
endforeach()
target_link_libraries(sweep_bench PRIVATE glparity_sweep)
target_link_libraries(simulated_bench PRIVATE glparity_plan glparity_read glparity_simulated)
target_compile_definitions(simulated_bench PRIVATE GLPARITY_DEEP_CASES="${PROJECT_SOURCE_DIR}/suites/textbook/deep")
target_link_libraries(verdict_bench PRIVATE glparity_plan glparity_read)
target_compile_definitions(verdict_bench PRIVATE GLPARITY_BENCH_CASES="${CMAKE_CURRENT_SOURCE_DIR}/cases"
                                                 GLPARITY_PROGRAM="$<TARGET_FILE:glparity_cli>")
add_dependencies(verdict_bench glparity_cli)
