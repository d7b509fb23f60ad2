# glparity's nightly run for GitHub Actions. Copy it to .github/workflows/.
name: glparity nightly
on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

jobs:
  llvmpipe:
    runs-on: ubuntu-latest
    container: debian:12
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - run: ci/nightly suites limits sweeps piglit -- --shard ${{ matrix.shard }}/4 --require gl4.5
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: parts-llvmpipe-${{ matrix.shard }}
          path: nightly/parts

  self-checks:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      # Without git the checkout is no repository, and the example fetches from one.
      - run: apt-get update && apt-get install --yes git ca-certificates
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "*"
      - run: ci/nightly random drivers benchmarks sanitizers packages
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: benchmarks
          path: nightly

  debian-13:
    runs-on: ubuntu-latest
    container: debian:13
    steps:
      - uses: actions/checkout@v4
      - run: GLPARITY_REQUIRE=gles3.1,gl4.5 tools/test

  conda-forge:
    runs-on: ubuntu-latest
    container: condaforge/miniforge3
    steps:
      - uses: actions/checkout@v4
      - run: conda env create -f environment.yml
      - run: GLPARITY_REQUIRE=gl4.5 conda run -n glparity tools/test

  gpu:
    # A Debian 12 or 13 machine with a GPU and its EGL driver.
    runs-on: [self-hosted, linux]
    steps:
      - uses: actions/checkout@v4
      - run: ci/nightly suites limits sweeps -- --require hardware
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: parts-gpu
          path: nightly/parts

  report:
    needs: [llvmpipe, gpu]
    if: always()
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          pattern: parts-*
          merge-multiple: true
          path: nightly/parts
      - uses: actions/cache/restore@v4
        with:
          path: previous.json
          key: glparity-report-${{ github.run_id }}
          restore-keys: glparity-report-
      - run: ci/nightly report --against previous.json
      - run: cp nightly/report.json previous.json
        if: always()
      - uses: actions/cache/save@v4
        if: always()
        with:
          path: previous.json
          key: glparity-report-${{ github.run_id }}
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: report
          path: nightly/report.*
