# Builds the packages for Linux, Windows and macOS, and tries each on its own system.
# They are kept as this run's artifact. Nothing is published.
name: Release
on:
  push:
    tags: ["v*"]
  workflow_dispatch:
permissions:
  contents: read
defaults:
  run:
    shell: bash

jobs:
  page:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - run: ./x package-page
      - uses: actions/upload-artifact@v4
        with: { name: page, path: dist }

  binary:
    needs: page
    strategy:
      matrix:
        include:
          - { target: x86_64-unknown-linux-musl, runner: ubuntu-24.04 }
          - { target: x86_64-pc-windows-gnu, runner: ubuntu-24.04 }
          - { target: aarch64-apple-darwin, runner: macos-15 }
          - { target: x86_64-apple-darwin, runner: macos-15 }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with: { name: page, path: dist }
      - run: ./x package-binary ${{ matrix.target }}
      # The wildcard keeps the target's name in the path. The notices quote three.js's licence.
      - uses: actions/upload-artifact@v4
        with:
          name: binary-${{ matrix.target }}
          path: |
            target/*/release/agentui
            target/*/release/agentui.exe
            target/web/npm/node_modules/three/LICENSE

  pack:
    needs: binary
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with: { pattern: binary-*, path: target, merge-multiple: true }
      - run: ./x package-files x86_64-unknown-linux-musl x86_64-pc-windows-gnu aarch64-apple-darwin x86_64-apple-darwin
      - uses: actions/upload-artifact@v4
        with: { name: packages, path: target/package }

  try:
    needs: pack
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: linux-x64, runner: ubuntu-24.04 }
          - { system: win32-x64, runner: windows-2025 }
          - { system: darwin-arm64, runner: macos-15 }
    runs-on: ${{ matrix.runner }}
    env:
      AGENT_UI_NO_OPEN: "1"
    steps:
      - uses: actions/download-artifact@v5
        with: { name: packages }
      - run: npm install --global --offline ./agentui-[0-9]*.tgz ./agentui-${{ matrix.system }}-*.tgz
      - run: agentui install --only claude-code && agentui doctor && agentui demo --no-wait && agentui stop
