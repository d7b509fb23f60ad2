glparity_component(base PUBLIC fmt::fmt)
