name: Test and build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: |
            3.14
            3.15
      - run: sudo env "PATH=$PATH" .ci/run

  release:
    strategy:
      fail-fast: false
      matrix:
        include:
          # A Linux build runs only on systems as new as the one that made it.
          - os: ubuntu-24.04
            container: python:3.14-bookworm
            program: xvfb-run -a -s "-screen 0 1400x900x24" dist/token-tower/token-tower
          - os: windows-2025
            program: dist/token-tower/token-tower.exe
          - os: macos-26
            program: dist/Token\ Tower.app/Contents/MacOS/token-tower
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    timeout-minutes: 40
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
      - if: runner.os == 'Linux'
        run: apt-get update && apt-get install --yes xvfb xauth
      - if: runner.os != 'Linux'
        uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - if: runner.os == 'Windows'
        run: choco install nsis --yes --no-progress
      - run: python start.py test
      - run: python start.py release
      - name: Play every level in the packaged game
        run: ${{ matrix.program }} selftest --screenshots screenshots
      - uses: actions/upload-artifact@v7
        with:
          name: downloads-${{ runner.os }}
          path: dist/release/
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: screenshots-${{ runner.os }}
          path: screenshots/
