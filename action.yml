name: hookgen
description: Fail if an SDK lacks a hook, and show what a pull request's change of the schema breaks.

inputs:
  wheel:
    description: >-
      The path or URL of a hookgen wheel for the runner's platform. Without one, hookgen is compiled
      from this action's own revision, and cached.
    default: ""
  args:
    description: The flags of `hookgen check`, separated by white space.
    default: --deny-warnings
  diff:
    description: >-
      Whether to run `hookgen diff` on a pull request, against its base branch. This needs a checkout
      with a `fetch-depth` of at least 2.
    default: "false"
  working-directory:
    description: The folder in which hookgen runs.
    default: .

runs:
  using: composite
  steps:
    - id: source
      if: inputs.wheel == ''
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/packaging/action.sh" fingerprint
    - if: inputs.wheel == ''
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/hookgen
        key: hookgen-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.fingerprint }}
    - shell: bash
      env:
        WHEEL: ${{ inputs.wheel }}
      run: bash "$GITHUB_ACTION_PATH/packaging/action.sh" install
    - shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        ARGS: ${{ inputs.args }}
        DIFF: ${{ inputs.diff }}
      run: bash "$GITHUB_ACTION_PATH/packaging/action.sh" gate
