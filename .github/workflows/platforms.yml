# This has not been run: it was only checked with actionlint. `.ci/run` is the whole check.
name: Platforms

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, macos-15-intel, windows-latest]
        python: ["3.11", "3.14"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - name: Make an environment
        run: |
          python -m venv .venv
          python -c "import os; print(os.path.abspath('.venv/' + ('Scripts' if os.name == 'nt' else 'bin')))" >> "$GITHUB_PATH"
      - name: Install from wheels alone
        run: >-
          python -m pip install --constraint constraints.txt --editable . --only-binary=:all:
      # Of the other tools for development, some have no wheel for every system.
      - name: Install what these tests need
        run: python -m pip install --constraint constraints.txt coverage hypothesis jsonschema pytest pytest-timeout uv
      - name: Processes, files, hooks, the server, and an install from git
        run: python -m pytest tests/platforms
      - name: The rules
        run: python -m pytest tests/rules tests/kernel
        env:
          PYTHONUTF8: "1" # These tests read their own files with no encoding named.
