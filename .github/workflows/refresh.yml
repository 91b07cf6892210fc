name: Weekly

# These follow the outside world or take long, so they are no part of CI.
on:
  schedule:
    - cron: "41 4 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  refresh:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    env:
      REFRESH_FLAGS: --gpus https://raw.githubusercontent.com/NVIDIA/open-gpu-kernel-modules/main/README.md
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: make refresh

  analyzer:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: make lint TIDY_FLAGS=

  faults:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    env:
      CUPATH_TEST_FAULT_DEPTH: 7
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Let bubblewrap make the tests' sandboxes
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: make setup test-instrumented

  frameworks:
    runs-on: ubuntu-24.04
    timeout-minutes: 150
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Make room for the frameworks
        run: sudo rm -rf /usr/local/lib/android /usr/local/.ghcup /usr/share/dotnet /usr/share/swift
      - name: Let bubblewrap make the tests' sandboxes
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: make test-frameworks test-future
