find_package(benchmark REQUIRED)
glparity_component(timing COLD PUBLIC glparity_model PRIVATE benchmark::benchmark)
