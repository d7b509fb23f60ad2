find_package(PNG REQUIRED)
glparity_component(data PUBLIC glparity_model PRIVATE glparity_exec PNG::PNG)
# So that filling a buffer is vectorised.
set_source_files_properties(random.cpp scalar_source.cpp PROPERTIES COMPILE_OPTIONS "-O3;-fno-trapping-math")
