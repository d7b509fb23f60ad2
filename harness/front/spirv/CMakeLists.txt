find_package(SPIRV-Headers CONFIG REQUIRED)
find_package(SPIRV-Tools-opt CONFIG REQUIRED)
glparity_component(spirv PUBLIC glparity_ir SPIRV-Headers::SPIRV-Headers PRIVATE SPIRV-Tools-opt)
