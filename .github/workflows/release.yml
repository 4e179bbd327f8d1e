# Builds the library for every platform and zips the addon. A version tag also drafts a release.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

env:
  # The web's unstable flags in .cargo/config.toml are those of this version.
  RUSTUP_TOOLCHAIN: 1.94.0

jobs:
  build:
    name: ${{ matrix.platform }}
    runs-on: ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: linux.x86_64, os: ubuntu-24.04, targets: x86_64-unknown-linux-gnu }
          - { platform: linux.arm64, os: ubuntu-24.04, targets: aarch64-unknown-linux-gnu }
          - { platform: windows.x86_64, os: windows-2025, targets: x86_64-pc-windows-msvc }
          - { platform: windows.arm64, os: windows-2025, targets: aarch64-pc-windows-msvc }
          - { platform: macos, os: macos-15, targets: "aarch64-apple-darwin,x86_64-apple-darwin" }
          - { platform: android.arm64, os: ubuntu-24.04, targets: aarch64-linux-android }
          - { platform: android.x86_64, os: ubuntu-24.04, targets: x86_64-linux-android }
          - { platform: ios, os: macos-15, targets: aarch64-apple-ios }
          - { platform: web.wasm32, os: ubuntu-24.04, targets: wasm32-unknown-emscripten }
          - { platform: web.threads.wasm32, os: ubuntu-24.04, targets: wasm32-unknown-emscripten }
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component rust-src --target "${{ matrix.targets }}"
      - if: startsWith(matrix.platform, 'android')
        run: echo "$ANDROID_NDK_HOME/toolchains/llvm/prebuilt/linux-x86_64/bin" >>"$GITHUB_PATH"
      - if: startsWith(matrix.platform, 'web')
        uses: mymindstorm/setup-emsdk@v14
        with:
          version: 4.0.9
      - run: cargo xtask build ${{ matrix.platform }}
      - uses: actions/upload-artifact@v4
        with:
          name: library-${{ matrix.platform }}
          path: target/package/bin
          if-no-files-found: error

  csharp:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-dotnet@v4
        with:
          dotnet-version: 8.x
      - run: dotnet build tests/csharp

  package:
    needs: [build, csharp]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - uses: actions/download-artifact@v4
        with:
          pattern: library-*
          merge-multiple: true
          path: target/package/bin
      - name: Zip the addon
        run: |
          zip=$(cargo xtask package --prebuilt)
          echo "SUNDER_PACKAGE=$zip" >>"$GITHUB_ENV"
      - name: Try the zip in a new project
        run: cargo test --package xtask the_package_blasts -- --ignored
      - uses: actions/upload-artifact@v4
        with:
          name: sunder
          path: ${{ env.SUNDER_PACKAGE }}
      - if: github.ref_type == 'tag'
        run: gh release create "$GITHUB_REF_NAME" "$SUNDER_PACKAGE" --draft --notes-file CHANGELOG.md
        env:
          GH_TOKEN: ${{ github.token }}
