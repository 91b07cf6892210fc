name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

# Every job checks out the tagged commit, and nothing is published until all of them have passed.
jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 5
    outputs:
      release: ${{ steps.check.outputs.release }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - id: check
        run: |
          release=$(scripts/check-release --json "$GITHUB_REF")
          echo "release=$release" >> "$GITHUB_OUTPUT"

  test-and-package:
    needs: check
    uses: ./.github/workflows/ci.yml

  docs:
    needs: check
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # The docs list the tags.
          persist-credentials: false
      - run: make docs-site
      - run: tar --create --gzip --file "cupath-docs-$GITHUB_REF_NAME.tar.gz" -C build/docs site man
      - uses: actions/upload-artifact@v4
        with:
          name: docs
          path: cupath-docs-*.tar.gz
          if-no-files-found: error

  python-index:
    needs: [test-and-package, docs]
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    environment: pypi
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          pattern: python-*
          merge-multiple: true
          path: dist
      - uses: pypa/gh-action-pypi-publish@release/v1

  release-page:
    needs: [check, python-index]
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
          path: dist
      - env:
          GH_TOKEN: ${{ github.token }}
          NOTES: ${{ fromJSON(needs.check.outputs.release).notes }}
          PRERELEASE: ${{ fromJSON(needs.check.outputs.release).prerelease }}
        run: |
          gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --verify-tag \
            --notes "$NOTES" --prerelease="$PRERELEASE"
