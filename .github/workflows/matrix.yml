# One job for each cell of ci/cells.toml, and a last one that compares all their pictures.
# To run the CUDA cells on a GPU too, set the repository variable SAMEBROT_GPU_RUNNER to the label
# of a Linux runner that has one. It needs only the driver.
name: matrix

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  cells:
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    outputs:
      linux: ${{ steps.list.outputs.linux }}
      windows: ${{ steps.list.outputs.windows }}
    steps:
      - uses: actions/checkout@v7
      - id: list
        run: |
          for system in linux windows; do
            cells=$(ci/matrix list --json | jq -c "map(select(.system == \"$system\"))")
            echo "$system=$cells" >>"$GITHUB_OUTPUT"
          done

  lint:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y git ca-certificates
      - uses: actions/checkout@v7
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: ci/lint
      - run: PATH=$(ci/setup --path lint) pytest ci/samebrot_matrix

  # The Action, as a user's workflow calls it: a project whose builds differ, until it has the kit.
  action:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - uses: ./ci
        with:
          source: ci/samebrot_matrix/tests/project
          run: ./roots roots.pgm
          portable: true
      - uses: ./ci
        continue-on-error: true
        with:
          source: ci/samebrot_matrix/tests/project
          run: ./roots roots.pgm
          artifact: samebrot-report-without-kit
      - run: jq -e '.comparisons[0].first.cause == "kernel"' "$RUNNER_TEMP/samebrot/check/report.json"

  linux:
    name: ${{ matrix.cell.name }}
    needs: cells
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    container: debian:12
    strategy:
      fail-fast: false
      matrix:
        cell: ${{ fromJSON(needs.cells.outputs.linux) }}
    env:
      CELL: ${{ matrix.cell.name }}
      BUNDLE: ${{ matrix.cell.bundled && vars.SAMEBROT_GPU_RUNNER != '' && '--bundle' || '' }}
      CCACHE_MAXSIZE: 200M
    steps:
      - run: apt-get update && apt-get install -y git ca-certificates zstd
      - uses: actions/checkout@v7
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/cache@v5
        with:
          path: ~/.cache/samebrot
          key: tools-${{ matrix.cell.wine && 'wine' || matrix.cell.preset }}-${{ hashFiles('ci/setup', 'ci/setup.d/*') }}
      - uses: actions/cache@v5
        with:
          path: ~/.cache/ccache
          key: objects-${{ matrix.cell.name }}/${{ github.sha }}
          restore-keys: objects-${{ matrix.cell.name }}/
      - run: ci/matrix run "$CELL" --no-skips ${BUNDLE:+"$BUNDLE"}
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: results-${{ matrix.cell.name }}
          path: build/matrix/results
      - uses: actions/upload-artifact@v7
        if: env.BUNDLE != ''
        with:
          name: bundle-${{ matrix.cell.name }}
          path: build/matrix/samebrot-bundle.tar.xz

  windows:
    name: ${{ matrix.cell.name }}
    needs: cells
    runs-on: ${{ matrix.cell.runner }}
    timeout-minutes: 180
    strategy:
      fail-fast: false
      matrix:
        cell: ${{ fromJSON(needs.cells.outputs.windows) }}
    env:
      CELL: ${{ matrix.cell.name }}
      PYTHONPATH: ci
    steps:
      - uses: actions/checkout@v7
      - uses: Jimver/cuda-toolkit@v0.2.35
        with:
          cuda: ${{ matrix.cell.cuda }}
          method: network
          # The whole toolkit has a display driver, whose installer can hang.
          sub-packages: >-
            ["nvcc", "crt", "nvvm", "nvptxcompiler", "cudart", "thrust", "curand_dev",
            "cuda_profiler_api", "visual_studio_integration"]
      # The tests load the runtime's DLL. The installer's own change to PATH reaches no later step.
      - run: printf '%s\n' "$CUDA_PATH\bin\x64" >>"$GITHUB_PATH"

      - if: matrix.cell.msys2
        id: msys2
        uses: msys2/setup-msys2@v2
        with:
          msystem: ${{ matrix.cell.msys2 }}
          update: true
          pacboy: >-
            clang:p lld:p cmake:p ninja:p cli11:p doctest:p fmt:p gmp:p libpng:p lz4:p mpfr:p
            nlohmann-json:p tomlplusplus:p utf8cpp:p xsimd:p xxhash:p zlib:p zstd:p
      - if: matrix.cell.msys2
        env:
          TOOLS: ${{ steps.msys2.outputs.msys2-location }}\${{ matrix.cell.msys2 }}\bin
        run: printf '%s\n' "$TOOLS" >>"$GITHUB_PATH"

      - if: ${{ !matrix.cell.msys2 && matrix.cell.preset == 'clang-cuda' }}
        run: choco upgrade llvm --version 22.1.7 --allow-downgrade --yes --no-progress
      - if: ${{ !matrix.cell.msys2 }}
        uses: actions/cache@v5
        with:
          path: ~/AppData/Local/vcpkg/archives
          key: vcpkg-${{ matrix.cell.runner }}-${{ hashFiles('vcpkg.json') }}

      - uses: actions/setup-python@v7
        with:
          python-version: '3.12'
      - run: python -m pip install jinja2 pillow pytest xxhash
      # Not bash, whose link.exe would hide Microsoft's.
      - shell: pwsh
        env:
          MSYS2: ${{ matrix.cell.msys2 }}
        run: |
          if (-not $env:MSYS2) {
            $studio = vswhere -latest -property installationPath
            & "$studio\Common7\Tools\Launch-VsDevShell.ps1" -Arch amd64 -HostArch amd64 -SkipAutomaticLocation
            $env:VCPKG_ROOT = $env:VCPKG_INSTALLATION_ROOT
          }
          python -m samebrot_matrix run $env:CELL --no-skips
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: results-${{ matrix.cell.name }}
          path: build/matrix/results

  gpu:
    needs: linux
    # A pull request's code never reaches a runner of the project's own.
    if: ${{ !cancelled() && vars.SAMEBROT_GPU_RUNNER != '' && github.event_name != 'pull_request' }}
    runs-on: ${{ vars.SAMEBROT_GPU_RUNNER }}
    timeout-minutes: 30
    steps:
      - uses: actions/download-artifact@v8
        with:
          pattern: bundle-*
          path: ${{ runner.temp }}/bundles
      - working-directory: ${{ runner.temp }}/bundles
        run: |
          status=0
          for folder in bundle-*; do
            tar -xf "$folder/samebrot-bundle.tar.xz" -C "$folder"
            "$folder/samebrot-bundle/run.sh" "$folder" || status=1
            mv "$folder/gpu-results.tar.gz" "$folder.tar.gz"
          done
          exit $status
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: gpu-results
          path: ${{ runner.temp }}/bundles/*.tar.gz

  compare:
    needs: [linux, windows, gpu]
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          pattern: results-*
          merge-multiple: true
          path: build/matrix/results
      - uses: actions/download-artifact@v8
        if: needs.gpu.result != 'skipped'
        with:
          name: gpu-results
          path: build/gpu
      - run: |
          shopt -s nullglob
          ci/matrix report --no-skips build/gpu/*.tar.gz
      - if: ${{ !cancelled() }}
        run: cat build/matrix/report.md >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: report
          path: |
            build/matrix/report.*
            build/matrix/differences
