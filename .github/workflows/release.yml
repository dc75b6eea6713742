# UNTRIED: this workflow has never run, and Aval has never been built for Windows or macOS.
# A tag such as v0.1.0 makes a draft release. No installer is signed with a certificate.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.95"

defaults:
  run:
    shell: bash

jobs:
  licences:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo install cargo-deny --locked --debug
      - run: cargo deny --locked check licenses

  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest, because a .deb needs the C library that it was built with, or a later one.
          - { os: ubuntu-22.04, installer: target/package/*.deb }
          - { os: windows-latest, bundle: nsis, exe: .exe, installer: target/release/bundle/nsis/*.exe }
          - { os: macos-latest, bundle: dmg, installer: target/release/bundle/dmg/*.dmg }
    runs-on: ${{ matrix.os }}
    env:
      EXE: ${{ matrix.exe }}
      # Windows runners have no assembler for the TLS library.
      AWS_LC_SYS_PREBUILT_NASM: "1"
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: { node-version: 20 }
      - uses: actions/setup-python@v5
        with: { python-version: "3.12" }
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal

      - if: ${{ !matrix.bundle }}
        run: make package
        env:
          DEBFULLNAME: ${{ vars.DEBFULLNAME }}
          DEBEMAIL: ${{ vars.DEBEMAIL }}

      - if: matrix.bundle
        name: Build the installer, with the command line beside the console
        run: |
          cargo build --release --locked
          mkdir -p target/extras
          cp "target/release/aval$EXE" "target/extras/aval-$(rustc --print host-tuple)$EXE"
          python scripts/licences target/extras/copyright.txt
          npx --yes @tauri-apps/cli@2.13.1 bundle --config packaging/installers.json --bundles ${{ matrix.bundle }}

      - name: Release a demo permit
        run: scripts/run-demo target/release --no-window

      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: ${{ matrix.installer }}
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: [licences, build]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with: { path: installers, merge-multiple: true }
      - run: gh release create "$GITHUB_REF_NAME" installers/* --draft --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
