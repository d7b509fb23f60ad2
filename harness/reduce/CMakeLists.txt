glparity_component(reduce COLD PUBLIC glparity_run)
