glparity_component(random COLD PUBLIC glparity_run)
