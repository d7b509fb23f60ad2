find_package(PNG REQUIRED)
glparity_component(plan PUBLIC glparity_read PRIVATE glparity_exact TEST_LIBRARIES PNG::PNG)
