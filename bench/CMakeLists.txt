find_package(benchmark REQUIRED)

add_library(glparity_workloads STATIC workloads.cpp)
glparity_compile_options(glparity_workloads)
target_compile_definitions(glparity_workloads PRIVATE GLPARITY_BENCH_KERNELS="${CMAKE_CURRENT_SOURCE_DIR}/kernels")
target_link_libraries(glparity_workloads PUBLIC glparity_findings glparity_ranges glparity_backends benchmark::benchmark)

foreach(name cpu analysis sweep)
  add_executable(${name}_bench ${name}_bench.cpp)
  glparity_compile_options(${name}_bench)
  target_link_libraries(${name}_bench PRIVATE glparity_workloads)
endforeach()
target_link_libraries(sweep_bench PRIVATE glparity_sweep)
