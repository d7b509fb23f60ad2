# All that building, running and testing glparity needs, for any Linux and without root:
#   micromamba create -f environment.yml && micromamba run -n glparity tools/test
# conda and mamba read it too.
name: glparity
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Toolchain
  - c-compiler
  - cxx-compiler
  - cmake >=3.25
  - ninja
  - pkg-config
  - git

  # Libraries
  - benchmark
  - cli11
  - epoxy
  - fmt
  - glm
  - glslang
  - libegl-devel
  - libpng
  - libvulkan-headers
  - mpfr
  - nlohmann_json
  - pugixml
  - re2
  - sleef
  - spirv-headers
  - spirv-tools
  - tbb-devel
  - tomlplusplus
  - xxhash
  - zlib

  # llvmpipe, the driver where there is no GPU. This build of it has no ES profiles.
  - libegl
  - libgles
  - libopengl
  - mesa-llvmpipe

  # lavapipe, the same for Vulkan
  - libvulkan-loader
  - mesa-lavapipe

  # Tests
  - binutils
  - gmock
  - gtest
  - jsonschema
  - lcov
  - python >=3.11
  - util-linux
