include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/glparity)
# The program looks for its suites here, relative to itself.
set(data_folder share/glparity)

set_target_properties(glparity_cli PROPERTIES EXPORT_NAME cli)
set_target_properties(glparity_gtest_main PROPERTIES EXPORT_NAME gtest_main)
set_target_properties(glparity_plugin PROPERTIES EXPORT_NAME plugin)
# For the libraries that the archive bundles. As the older DT_RPATH it also serves their own needs, and their dlopen.
set_target_properties(glparity_cli PROPERTIES INSTALL_RPATH $ORIGIN/../${CMAKE_INSTALL_LIBDIR}/glparity)
set_target_properties(glparity PROPERTIES INSTALL_RPATH $ORIGIN/glparity)
foreach(target glparity glparity_cli)
  # Linked with the path that it keeps. To rewrite a path on installing, CMake would pad it with empty entries, and the
  # loader reads those as the current folder.
  set_target_properties(${target} PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)
  target_link_options(${target} PRIVATE LINKER:--disable-new-dtags)
endforeach()

install(TARGETS glparity glparity_cli glparity_gtest_main glparity_plugin EXPORT glparity-targets
        RUNTIME_DEPENDENCY_SET needed_libraries INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT glparity-targets NAMESPACE glparity:: DESTINATION ${package_folder})
write_basic_package_version_file(glparity-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/glparity-config.cmake ${PROJECT_BINARY_DIR}/glparity-config-version.cmake
              cmake/glparity_functions.cmake cmake/glparity_embed.cmake cmake/glparity_list_tests.cmake
        DESTINATION ${package_folder})
install(DIRECTORY include/glparity TYPE INCLUDE)
install(FILES harness/gtest/main.cpp DESTINATION ${data_folder}/gtest)
install(DIRECTORY suites kernels DESTINATION ${data_folder} PATTERN *.cpp EXCLUDE PATTERN CMakeLists.txt EXCLUDE)
install(DIRECTORY ci/baselines DESTINATION ${data_folder}/ci OPTIONAL)
install(PROGRAMS ci/nightly DESTINATION ${data_folder}/ci)
install(FILES ${PROJECT_BINARY_DIR}/tools/case.schema.json DESTINATION ${data_folder})
install(FILES README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

# The component `bundled` is for a machine without these packages. Drivers load into the same process, and may need
# the machine's own C and C++ runtime, so those stay out.
set(bundled DESTINATION ${CMAKE_INSTALL_LIBDIR}/glparity COMPONENT bundled EXCLUDE_FROM_ALL)
install(RUNTIME_DEPENDENCY_SET needed_libraries
        PRE_EXCLUDE_REGEXES "^(ld-linux.*|lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+))\\.so" LIBRARY ${bundled})
# The loaders that are opened at run time. They are no driver, but find the machine's.
set(loaders "")
if(GLPARITY_GL)
  list(APPEND loaders libEGL.so.1 libGLESv2.so.2 libOpenGL.so.0 libGLdispatch.so.0)
endif()
if(GLPARITY_VULKAN)
  list(APPEND loaders libvulkan.so.1)
endif()
foreach(loader IN LISTS loaders)
  find_library(GLPARITY_LOADER_${loader} ${loader})
  if(GLPARITY_LOADER_${loader})
    file(REAL_PATH ${GLPARITY_LOADER_${loader}} file)
    install(FILES ${file} RENAME ${loader} ${bundled})
  endif()
endforeach()

if(GLPARITY_TESTS)
  add_test(NAME package/example COMMAND ${PROJECT_SOURCE_DIR}/examples/check install ${PROJECT_BINARY_DIR})
  add_test(NAME package/released-example COMMAND ${PROJECT_SOURCE_DIR}/examples/check install ${PROJECT_BINARY_DIR}
                                                 ${PROJECT_SOURCE_DIR}/tools/tests/released/example)
  set_tests_properties(package/example package/released-example
                       PROPERTIES LABELS package ENVIRONMENT "GLPARITY_ON=;GLPARITY_REQUIRE=")
  set(check ${PROJECT_SOURCE_DIR}/tools/tests/library-paths)
  add_test(NAME package/library-paths-built COMMAND ${check} read ${PROJECT_BINARY_DIR})
  add_test(NAME package/library-paths-installed COMMAND ${check} install ${PROJECT_BINARY_DIR})
  add_test(NAME package/library-paths-decoys COMMAND ${check} run $<TARGET_FILE:glparity_cli>)
  set_tests_properties(package/library-paths-built package/library-paths-installed package/library-paths-decoys
                       PROPERTIES LABELS package)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB TGZ)
  set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Test and conformance harness for GLSL compute kernels")
  set(CPACK_PACKAGE_DESCRIPTION "Runs a kernel on a CPU backend and on every GLES and GL profile, and judges the results.")
  set(CPACK_PACKAGE_CONTACT glparity CACHE STRING "The maintainer of the Debian package")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_SOURCE_DIR}/cmake/cpack_options.cmake)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libegl1, libgles2, libopengl0, libgl1-mesa-dri, libvulkan1, mesa-vulkan-drivers, libglm-dev, libgmock-dev")
  include(CPack)
endif()
