name: Packages

on:
  workflow_call:

permissions:
  contents: read

jobs:
  wheels:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, windows-2025, windows-11-arm]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python -m pip install --constraint requirements/packages.txt cibuildwheel
      - run: python -m cibuildwheel --output-dir dist
      - name: Check that cupath.exe needs no Visual C++ redistributable
        if: runner.os == 'Windows'
        shell: bash
        run: |
          for wheel in dist/*.whl; do
            python -m zipfile --extract "$wheel" unpacked
          done
          if grep --ignore-case --count 'vcruntime[0-9]' unpacked/*.data/scripts/cupath.exe; then
            exit 1
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: python-${{ matrix.runner }}
          path: dist/*.whl
          if-no-files-found: error

  sdist:
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: pipx run build --sdist
      - uses: actions/upload-artifact@v4
        with:
          name: python-sdist
          path: dist/*.tar.gz
          if-no-files-found: error

  static:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: |
          make static
          program="dist/cupath-linux-$(uname -m)"
          install -D --strip build/static/bin/cupath-static "$program"
          "$program" --version
      - uses: actions/upload-artifact@v4
        with:
          name: static-${{ matrix.runner }}
          path: dist/*
          if-no-files-found: error
