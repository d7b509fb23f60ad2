find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)

glparity_component(report COLD PUBLIC glparity_model PRIVATE glparity_sweep nlohmann_json::nlohmann_json pugixml::pugixml
                   TEST_LIBRARIES pugixml::pugixml)
target_compile_definitions(glparity_report PRIVATE GLPARITY_VERSION="${PROJECT_VERSION}")

# The HTML report is one file, so the program carries its page, style and scripts as one string.
file(READ page/page.html page)
file(READ page/page.css style)
file(READ page/plot.js plot)
file(READ page/page.js script)
file(READ page/coverage.js coverage)
file(READ page/pictures.js pictures)
string(PREPEND script "${plot}" "${coverage}" "${pictures}")
string(CONFIGURE "${page}" page @ONLY)
file(CONFIGURE OUTPUT generated/page_text.hpp @ONLY
     CONTENT "#pragma once\ninline constexpr const char* page_text = R\"page(@page@)page\";\n")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/page.html page/page.css page/plot.js page/page.js
                                                               page/coverage.js page/pictures.js)
target_include_directories(glparity_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
