glparity_component(twin COLD PUBLIC glparity_cpu)
