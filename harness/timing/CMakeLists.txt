find_package(benchmark REQUIRED)
glparity_component(timing PUBLIC glparity_model PRIVATE benchmark::benchmark)
