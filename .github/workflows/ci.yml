name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  linux:
    strategy:
      fail-fast: false
      matrix:
        include:
          - runner: ubuntu-24.04
            targets: test
          - runner: ubuntu-24.04-arm
            targets: test-c test-python test-packages
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # The docs list the tags.
          persist-credentials: false
      - name: Let bubblewrap make the tests' sandboxes
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: make ${{ matrix.targets }}

  windows:
    runs-on: windows-2025
    timeout-minutes: 20
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Build and install with MSVC
        run: |
          cmake -S . -B build
          cmake --build build --config Release --parallel
          cmake --install build --config Release --prefix "$RUNNER_TEMP/cupath"
          echo "$RUNNER_TEMP/cupath/bin" >> "$GITHUB_PATH"
      - name: Use the installed package on NVIDIA's wheels
        run: |
          python -m venv "$RUNNER_TEMP/venv"
          export VIRTUAL_ENV="$RUNNER_TEMP/venv"
          "$VIRTUAL_ENV/Scripts/pip" install --requirement examples/requirements.txt
          cupath load nvrtc
          cmake -S tests/packages/consumer -B build/consumer \
            -DCMAKE_PREFIX_PATH="$RUNNER_TEMP/cupath" -DLIBRARIES="cupath;static"
          cmake --build build/consumer --config Release
          build/consumer/Release/with_cupath
          build/consumer/Release/with_static

  packages:
    uses: ./.github/workflows/packages.yml
