name: Frontier Scout rerun
description: After a review, runs the pull request's earlier verification again, so that its result follows the review

inputs:
  workflow:
    description: The name of the workflow that runs the verifier
    default: Frontier Scout verify
  github-token:
    description: A token with the permission to write actions
    default: ${{ github.token }}

runs:
  using: composite
  steps:
    - name: Run the verification again
      shell: bash
      env:
        WORKFLOW: ${{ inputs.workflow }}
        TOKEN: ${{ inputs.github-token }}
      run: bash "$GITHUB_ACTION_PATH/rerun.sh"
