glparity_component(driver COLD PUBLIC glparity_runtime)
