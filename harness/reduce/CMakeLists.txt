glparity_component(reduce PUBLIC glparity_run)
