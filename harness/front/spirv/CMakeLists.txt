find_package(SPIRV-Headers CONFIG REQUIRED)
glparity_component(spirv PUBLIC glparity_ir SPIRV-Headers::SPIRV-Headers)
