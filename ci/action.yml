name: samebrot check
description: Builds a CUDA project with nvcc and with clang, runs both with no GPU, and compares them

inputs:
  run:
    description: The command, as you would type it in the build folder, or ctest
    required: true
  source:
    description: The project's top folder
    default: .
  build:
    description: The command that builds a project without CMake, such as make
    default: ''
  portable:
    description: Whether to build with samebrot's kit
    default: 'false'
  cells:
    description: The builds to compare, apart by spaces
    default: nvcc clang-cuda
  options:
    description: More options of samebrot-matrix check, one on each line
    default: ''
  artifact:
    description: The name under which the report is uploaded; empty uploads none
    default: samebrot-report

runs:
  using: composite
  steps:
    - id: install
      shell: bash
      env:
        CELLS: ${{ inputs.cells }}
      run: '"$GITHUB_ACTION_PATH/action.sh" install'
    - id: cache
      uses: actions/cache/restore@v5
      with:
        path: ~/.cache/samebrot
        key: ${{ steps.install.outputs.key }}
    - id: check
      shell: bash
      env:
        RUN: ${{ inputs.run }}
        SOURCE: ${{ inputs.source }}
        BUILD: ${{ inputs.build }}
        PORTABLE: ${{ inputs.portable }}
        CELLS: ${{ inputs.cells }}
        OPTIONS: ${{ inputs.options }}
      run: '"$GITHUB_ACTION_PATH/action.sh" check'
    # Also when the builds differ, which fails the step above.
    - uses: actions/cache/save@v5
      if: ${{ !cancelled() && steps.check.outputs.has-tools && steps.cache.outputs.cache-hit != 'true' }}
      with:
        path: ~/.cache/samebrot
        key: ${{ steps.install.outputs.key }}
    - uses: actions/upload-artifact@v7
      if: ${{ !cancelled() && inputs.artifact != '' }}
      with:
        name: ${{ inputs.artifact }}
        path: |
          ${{ runner.temp }}/samebrot/check/report.*
          ${{ runner.temp }}/samebrot/check/differences
          ${{ runner.temp }}/samebrot/check/results/*/*.log
