name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  archive:
    strategy:
      matrix:
        runner: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - name: Build the archive, and run the demo from it
        env:
          FRONTIER_SCOUT_ACTION_REF: ${{ github.repository }}@${{ github.sha }}
        run: |
          tar -xzf "$(scripts/archive.sh dist)" -C "$RUNNER_TEMP" --strip-components 1
          PATH="$RUNNER_TEMP/bin:$PATH" "$RUNNER_TEMP/examples/demo.sh" --installed
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: archive-${{ matrix.runner }}
          path: dist/*
          if-no-files-found: error

  draft:
    needs: archive
    runs-on: ubuntu-latest
    permissions:
      actions: read # to download this run's archives
      contents: write # to create the release
    steps:
      - name: Draft the release, for a maintainer to publish
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
        run: |
          gh run download "$GITHUB_RUN_ID" --pattern 'archive-*'
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes archive-*/*
