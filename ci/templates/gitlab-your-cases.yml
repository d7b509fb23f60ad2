# Runs your own folder of cases on llvmpipe, with glparity as a submodule.
shaders:
  image: debian:12
  variables:
    GIT_SUBMODULE_STRATEGY: normal
  script: glparity/tools/run run shaders/tests --require gles3.1,gl4.5 --junit shaders.xml --html shaders.html
  artifacts:
    when: always
    paths: [shaders.html]
    reports: { junit: shaders.xml }
