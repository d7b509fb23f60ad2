glparity_component(runtime PUBLIC glparity_glsl PRIVATE ${CMAKE_DL_LIBS})
