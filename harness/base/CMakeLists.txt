find_package(TBB REQUIRED)
glparity_component(base PUBLIC fmt::fmt PRIVATE TBB::tbb)
