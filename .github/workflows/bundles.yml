name: Bundles

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  bundle:
    strategy:
      fail-fast: false
      matrix:
        include:
          # A bundle needs a C library at least as new as that of the machine that built it.
          - os: ubuntu-22.04
            python: xvfb-run --auto-servernum --server-args="-screen 0 1280x800x24" .venv/bin/python
            program: dist/desktop-miner/desktop-miner
          - os: windows-latest
            python: .venv/Scripts/python.exe
            program: dist/desktop-miner/desktop-miner.exe
          - os: macos-latest
            python: .venv/bin/python
            program: dist/Desktop Miner.app/Contents/MacOS/desktop-miner
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Build the bundle
        run: python packaging/run.py bundle
      - name: Use it to index, search and open the window
        run: ${{ matrix.python }} packaging/trial.py "${{ matrix.program }}"
      - name: Run the tests
        run: python packaging/run.py test -q
      - uses: actions/upload-artifact@v4
        with:
          name: desktop-miner-${{ matrix.os }}
          path: |
            dist/desktop-miner-*
            dist/*.deb
          if-no-files-found: error
