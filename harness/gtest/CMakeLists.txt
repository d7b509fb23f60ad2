# A source rather than a library, so that it is compiled with the program's own GoogleTest.
add_library(glparity_gtest_main INTERFACE)
add_library(glparity::gtest_main ALIAS glparity_gtest_main)
target_sources(glparity_gtest_main INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/main.cpp>
                                             $<INSTALL_INTERFACE:share/glparity/gtest/main.cpp>)
target_link_libraries(glparity_gtest_main INTERFACE glparity GTest::gmock GTest::gtest)
if(NOT TARGET GTest::gmock)
  find_package(GTest QUIET)
endif()
