name: samebrot check
description: Builds a CUDA project with nvcc and with clang, runs both with no GPU, and compares them

inputs:
  run:
    description: The command, as you would type it in the build folder
    required: true
  source:
    description: The folder of the project's CMakeLists.txt
    default: .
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
    - uses: actions/setup-python@v5
      id: python
      with:
        python-version: '3.12'
        update-environment: false
    - id: install
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: '"$GITHUB_ACTION_PATH/action.sh" install'
    - uses: actions/cache@v4
      with:
        path: ~/.cache/samebrot
        key: samebrot-${{ steps.install.outputs.key }}-${{ inputs.cells }}
    - shell: bash
      env:
        RUN: ${{ inputs.run }}
        SOURCE: ${{ inputs.source }}
        PORTABLE: ${{ inputs.portable }}
        CELLS: ${{ inputs.cells }}
        OPTIONS: ${{ inputs.options }}
      run: '"$GITHUB_ACTION_PATH/action.sh" check'
    - uses: actions/upload-artifact@v4
      if: ${{ !cancelled() && inputs.artifact != '' }}
      with:
        name: ${{ inputs.artifact }}
        path: |
          ${{ runner.temp }}/samebrot/check/report.*
          ${{ runner.temp }}/samebrot/check/differences
          ${{ runner.temp }}/samebrot/check/results/*/*.log
