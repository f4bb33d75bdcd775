name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  packages:
    strategy:
      matrix:
        runner: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - name: Install the tracer that gives the link order
        if: matrix.runner == 'ubuntu-latest'
        run: sudo apt-get update && sudo apt-get install -y valgrind
      - name: Build the archive, the npm tarballs and the wheel
        env:
          FRONTIER_SCOUT_ACTION_REF: ${{ github.repository }}@${{ github.sha }}
          FRONTIER_SCOUT_NPM_NAME: ${{ vars.NPM_NAME }}
          FRONTIER_SCOUT_PYPI_NAME: ${{ vars.PYPI_NAME }}
        run: scripts/package.sh dist
      - name: Install each, and run the demo
        run: scripts/try-packages.sh dist
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: packages-${{ matrix.runner }}
          path: dist/*
          if-no-files-found: error

  windows:
    runs-on: windows-latest
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - name: Test the programs, and pack the zip, the npm tarball and the wheel
        env:
          FRONTIER_SCOUT_ACTION_REF: ${{ github.repository }}@${{ github.sha }}
          FRONTIER_SCOUT_NPM_NAME: ${{ vars.NPM_NAME }}
          FRONTIER_SCOUT_PYPI_NAME: ${{ vars.PYPI_NAME }}
          RUSTFLAGS: -C target-feature=+crt-static
        run: |
          cargo test --locked --test windows
          cargo build --locked --release
          scripts/package-windows.sh target/release dist
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: packages-windows
          path: dist/*
          if-no-files-found: error

  draft:
    needs: [packages, windows]
    runs-on: ubuntu-latest
    permissions:
      actions: read # to download this run's packages
      contents: write # to create the release
    steps:
      - name: Draft the release, for a maintainer to publish
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
        run: |
          gh run download "$GITHUB_RUN_ID" --pattern 'packages-*'
          # Every platform makes the same main npm tarball, and one copy is kept.
          mkdir dist
          for platform in packages-*; do cp "$platform"/* dist; done
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes dist/*

  # The two jobs below are skipped until a maintainer sets a name: see docs/guide/set-up.md.
  npm:
    if: vars.NPM_NAME != ''
    needs: draft
    runs-on: ubuntu-latest
    environment: publish
    permissions:
      actions: read # to download this run's packages
      id-token: write # for npm's trusted publishing
    steps:
      - name: Publish the platforms' packages, then the main one that needs them
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
        run: |
          gh run download "$GITHUB_RUN_ID" --pattern 'packages-*'
          # Trusted publishing needs a later npm than the runner has.
          npm() { command npx --yes npm@11.19.1 "$@"; }
          for tarball in ./packages-*/*-{{darwin,linux}-{arm64,x64},win32-x64}-*.tgz; do
            npm publish --access public "$tarball"
          done
          rm ./packages-ubuntu-latest/*-linux-x64-*.tgz
          npm publish --access public ./packages-ubuntu-latest/*.tgz

  pypi:
    if: vars.PYPI_NAME != ''
    needs: draft
    runs-on: ubuntu-latest
    environment: publish
    permissions:
      actions: read # to download this run's packages
    steps:
      - name: Publish the wheels
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
          TWINE_PASSWORD: ${{ secrets.PYPI_TOKEN }}
        run: | # zizmor: ignore[use-trusted-publishing] the maintainer supplies a token
          : "${TWINE_PASSWORD:?set the secret PYPI_TOKEN in the environment publish}"
          gh run download "$GITHUB_RUN_ID" --pattern 'packages-*'
          pipx run twine==6.2.0 upload --non-interactive --username __token__ packages-*/*.whl
