name: Build

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 80
    # As root on Debian, `npm test` installs the desktop that it needs.
    container:
      image: node:20-bookworm
      # The drills run containers, which takes privileges and a /tmp that is not itself an overlay.
      options: --init --shm-size=1g --privileged --volume /tmp
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: npm test
      - run: npm run package
        env:
          DEB_HOMEPAGE: ${{ github.server_url }}/${{ github.repository }}
          DEB_MAINTAINER: ${{ github.repository_owner }}
      - run: npx vitest run --config build/vitest.config.ts test/package/smoke.test.ts
      - name: Install the deb
        run: |
          apt-get install -y ./release/*.deb
          test -x /usr/bin/masthead-tray
          test -f /usr/share/applications/masthead-tray.desktop
      - uses: actions/upload-artifact@v4
        with:
          name: masthead-Linux
          path: release/masthead-*
          if-no-files-found: error

  macos-and-windows:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: npm run package
        env:
          # The signature is ad hoc, so a pull request has no certificate to steal.
          CSC_FOR_PULL_REQUEST: 'true'
      - run: npx vitest run --config build/vitest.config.ts test/package/smoke.test.ts
      - name: Check the signatures, and that there is no Dock icon
        if: runner.os == 'macOS'
        run: |
          for app in release/mac*/Masthead.app; do
            codesign --verify --deep --strict "$app"
            test "$(plutil -extract LSUIElement raw "$app/Contents/Info.plist")" = true
          done
      - uses: actions/upload-artifact@v4
        with:
          name: masthead-${{ runner.os }}
          path: release/masthead-*
          if-no-files-found: error
