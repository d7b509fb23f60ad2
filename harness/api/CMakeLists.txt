find_package(glm REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)

# Shared, so that the components and their dependencies stay inside it: none of their symbols is exported.
add_library(glparity SHARED ${sources})
add_library(glparity::glparity ALIAS glparity)
glparity_compile_options(glparity)
glparity_unity(glparity)
target_include_directories(glparity INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(glparity PUBLIC cxx_std_20)
target_link_libraries(glparity PUBLIC glm::glm PRIVATE glparity_run)
target_link_options(glparity PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(glparity PROPERTIES VERSION ${PROJECT_VERSION} VISIBILITY_INLINES_HIDDEN ON
                                          SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

# Only the header glparity/plugin.h.
add_library(glparity_plugin INTERFACE)
add_library(glparity::plugin ALIAS glparity_plugin)
target_include_directories(glparity_plugin INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)

if(GLPARITY_TESTS)
  add_subdirectory(tests)
endif()
