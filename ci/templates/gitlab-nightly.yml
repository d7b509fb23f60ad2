# glparity's nightly run for GitLab. Include it from .gitlab-ci.yml, and add a pipeline schedule.
.glparity:
  image: debian:12
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
  artifacts:
    when: always
    paths: [nightly]

llvmpipe:
  extends: .glparity
  parallel: 4
  script: ci/nightly suites limits sweeps piglit -- --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --require gl4.5

self-checks:
  extends: .glparity
  script: ci/nightly random drivers benchmarks sanitizers packages

debian-13:
  extends: .glparity
  image: debian:13
  script: GLPARITY_REQUIRE=gles3.1,gl4.5 tools/test

conda-forge:
  extends: .glparity
  image: condaforge/miniforge3
  script:
    - conda env create -f environment.yml
    - GLPARITY_REQUIRE=gl4.5 conda run -n glparity tools/test

gpu:
  extends: .glparity
  tags: [gpu]
  variables:
    NVIDIA_DRIVER_CAPABILITIES: all # NVIDIA's container runtime leaves EGL out otherwise
  script: ci/nightly suites limits sweeps -- --require hardware

report:
  extends: .glparity
  needs: [llvmpipe, gpu]
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
      when: always
  cache:
    key: glparity-report
    paths: [previous.json]
    when: always
  script: ci/nightly report --against previous.json
  after_script:
    - cp nightly/report.json previous.json
  artifacts:
    reports:
      junit: nightly/report.xml
