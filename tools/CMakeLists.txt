find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(glparity_cli ${sources})
set_target_properties(glparity_cli PROPERTIES OUTPUT_NAME glparity)
add_executable(glparity::cli ALIAS glparity_cli)
glparity_compile_options(glparity_cli)
glparity_unity(glparity_cli)
glparity_cold(glparity_cli)
glparity_precompile(glparity_cli cold)
target_link_libraries(glparity_cli PRIVATE glparity_random glparity_shrink glparity_reduce glparity_timing CLI11::CLI11)
if(GLPARITY_INSTALL)
  add_custom_command(TARGET glparity_cli POST_BUILD COMMAND glparity_cli schema > case.schema.json
                     BYPRODUCTS case.schema.json)
endif()

if(GLPARITY_TESTS AND GLPARITY_GL)
  add_subdirectory(tests)
endif()
