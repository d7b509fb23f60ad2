# Runs your own folder of cases on llvmpipe, with glparity as a submodule.
on: [push, pull_request]
jobs:
  shaders:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update && apt-get install --yes git
      - { uses: actions/checkout@v4, with: { submodules: true } }
      - run: glparity/tools/run run shaders/tests --require gles3.1,gl4.5
