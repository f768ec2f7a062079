# The README's test command, on each desktop system's own graphics API.
name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    name: ${{ matrix.backend }} on ${{ matrix.system }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: ubuntu-latest, backend: vulkan }
          - { system: windows-latest, backend: dx12 }
          - { system: macos-latest, backend: metal }
    runs-on: ${{ matrix.system }}
    timeout-minutes: 120
    env:
      WGPU_BACKEND: ${{ matrix.backend }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update --no-self-update stable
      - run: scripts/with-gpu cargo test
        shell: bash
