find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(glparity_cli ${sources})
set_target_properties(glparity_cli PROPERTIES OUTPUT_NAME glparity)
add_executable(glparity::cli ALIAS glparity_cli)
glparity_compile_options(glparity_cli)
target_link_libraries(glparity_cli PRIVATE glparity_run glparity_timing CLI11::CLI11)
# CLI11 is slow to optimise. Not -O0: the whole process, drivers included, would get this file's copies of std::string.
set_source_files_properties(command.cpp PROPERTIES COMPILE_OPTIONS -O1)

if(GLPARITY_TESTS AND GLPARITY_GL)
  add_subdirectory(tests)
endif()
