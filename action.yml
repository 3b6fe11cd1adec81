name: Set up Heddle
description: Installs Heddle, so that CUDA programs and their tests run on a runner without a GPU.

inputs:
  toolkit:
    description: Whether later steps get Heddle as their CUDA toolkit, as under `heddle run`.
    default: "true"

runs:
  using: composite
  steps:
    - id: source
      shell: bash
      run: '"$GITHUB_ACTION_PATH/packaging/set-up-runner" key >>"$GITHUB_OUTPUT"'
    - uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/heddle
        key: ${{ steps.source.outputs.key }}
    - shell: bash
      env:
        WANTS_TOOLKIT: ${{ inputs.toolkit }}
      run: '"$GITHUB_ACTION_PATH/packaging/set-up-runner" install'
