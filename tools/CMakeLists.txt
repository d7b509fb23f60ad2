find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(glparity_cli ${sources})
set_target_properties(glparity_cli PROPERTIES OUTPUT_NAME glparity)
add_executable(glparity::cli ALIAS glparity_cli)
glparity_compile_options(glparity_cli)
target_link_libraries(glparity_cli PRIVATE glparity_runner glparity_timing CLI11::CLI11)
# Optimising CLI11 takes far longer than parsing any command line.
set_source_files_properties(command.cpp PROPERTIES COMPILE_OPTIONS -O0)

if(GLPARITY_TESTS AND GLPARITY_GL)
  add_subdirectory(tests)
endif()
