glparity_component(backends COLD PUBLIC glparity_cpu PRIVATE glparity_gl glparity_twin)
