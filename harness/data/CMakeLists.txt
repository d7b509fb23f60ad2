find_package(PNG REQUIRED)
glparity_component(data PUBLIC glparity_model PRIVATE PNG::PNG)
