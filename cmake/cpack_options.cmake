# Read by CPack once for each generator. A .deb depends on its libraries; the archive brings them.
if(CPACK_GENERATOR STREQUAL "TGZ")
  list(GET CPACK_INSTALL_CMAKE_PROJECTS 0 build_folder)
  list(APPEND CPACK_INSTALL_CMAKE_PROJECTS "${build_folder}" glparity bundled /)
endif()
