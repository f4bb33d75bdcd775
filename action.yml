name: Frontier Scout verify
description: Checks a pull request's diff against the policy of its base commit

inputs:
  base:
    description: The branch or commit whose policy applies. By default, the base of the pull request or merge group
    default: ""
  baseline:
    description: The file of the organisation's baseline, relative to the checkout. It can only tighten the policy
    default: ""
  scope:
    description: Globs, one on each line. A change outside all of them fails
    default: ""
  scope-from-description:
    description: With "false", a Scope line in the pull request's description is ignored
    default: "true"
  receipts:
    description: A glob of receipt files, relative to the checkout. By default, frontier-scout-receipts/*.json
    default: ""
  approvals:
    description: A glob of signed statements to read besides the committed ones, relative to the checkout
    default: ""
  github-token:
    description: The token that fetches the pull request and its reviews. It must read pull requests, and for an approving team the organisation's members
    default: ${{ github.token }}
  advisory:
    description: With "true", report the verdict but do not fail the job
    default: "false"
  fail-on:
    description: With "fail", a change that only awaits a person's review does not fail the job
    default: unverified
  repo:
    description: The repository's directory, relative to the checkout
    default: "."
  attest:
    description: With "true", sign the evidence with actions/attest, and fail if that cannot be done
    default: "false"
  predicate-type:
    description: The attestation's predicate type
    default: https://github.com/ajaysurya1221/frontier-scout/predicate/verify-pr/v1
  evidence-path:
    description: Where to write the evidence. By default, frontier-scout-evidence.json in the runner's temporary directory
    default: ""
  evidence-artifact:
    description: The name under which to upload the evidence. Empty uploads nothing
    default: ""
  sarif-path:
    description: Where to write the findings as SARIF. Empty writes none
    default: ""
  binary-url:
    description: A prebuilt frontier-scout-verify, or a .tar.gz that holds one, to use instead of building it
    default: ""
  binary-sha256:
    description: The SHA-256 of the file at binary-url
    default: ""
  version:
    description: Ignored. It chose a release of the Python package; the commit in `uses` chooses ours
    default: ""
  python-version:
    description: Ignored. The verifier needs no Python
    default: "3.12"

outputs:
  ok:
    description: '"true" when the verdict lets the job succeed, which in advisory mode is always'
    value: ${{ steps.verify.outputs.ok }}
  verdict:
    description: pass, fail or unverified
    value: ${{ steps.verify.outputs.verdict }}
  summary:
    description: The verdict in one line
    value: ${{ steps.verify.outputs.summary }}
  violations:
    description: The number of findings that fail the job
    value: ${{ steps.verify.outputs.violations }}
  warnings:
    description: The number of other findings
    value: ${{ steps.verify.outputs.warnings }}
  scope:
    description: verified, violated or not-evaluated
    value: ${{ steps.verify.outputs.scope }}
  approval-provenance:
    description: not-required, authenticated, reviewed, unauthenticated or not-evaluated
    value: ${{ steps.verify.outputs.approval-provenance }}
  evidence-path:
    description: The evidence file
    value: ${{ steps.verify.outputs.evidence-path }}
  attestation-id:
    description: The attestation's id, when attest is "true"
    value: ${{ steps.attest.outputs.attestation-id }}
  attestation-url:
    description: The attestation's page, when attest is "true"
    value: ${{ steps.attest.outputs.attestation-url }}

runs:
  using: composite
  steps:
    - name: Get the verifier
      id: install
      shell: bash
      env:
        BINARY_URL: ${{ inputs.binary-url }}
        BINARY_SHA256: ${{ inputs.binary-sha256 }}
      run: bash "$GITHUB_ACTION_PATH/action/install.sh"

    - name: Fetch the reviews
      id: fetch
      shell: bash
      env:
        TOKEN: ${{ inputs.github-token }}
        VERIFIER: ${{ steps.install.outputs.verifier }}
        BASE: ${{ inputs.base }}
        REPO: ${{ inputs.repo }}
      run: bash "$GITHUB_ACTION_PATH/action/fetch.sh"

    - name: Verify
      id: verify
      shell: bash
      env:
        VERIFIER: ${{ steps.install.outputs.verifier }}
        BASE: ${{ inputs.base }}
        BASELINE: ${{ inputs.baseline }}
        SCOPE: ${{ inputs.scope }}
        SCOPE_FROM_DESCRIPTION: ${{ inputs.scope-from-description }}
        RECEIPTS: ${{ inputs.receipts }}
        APPROVALS: ${{ inputs.approvals }}
        REVIEWS: ${{ steps.fetch.outputs.directory }}
        ADVISORY: ${{ inputs.advisory }}
        FAIL_ON: ${{ inputs.fail-on }}
        REPO: ${{ inputs.repo }}
        EVIDENCE_PATH: ${{ inputs.evidence-path }}
        SARIF_PATH: ${{ inputs.sarif-path }}
      run: bash "$GITHUB_ACTION_PATH/action/verify.sh"

    - name: Upload the evidence
      if: inputs.evidence-artifact != '' && steps.verify.outputs.evidence-path != ''
      uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
      with:
        name: ${{ inputs.evidence-artifact }}
        path: ${{ steps.verify.outputs.evidence-path }}
        if-no-files-found: error
        include-hidden-files: true
        overwrite: true

    - name: Attest the evidence
      id: attest
      if: inputs.attest == 'true' && steps.verify.outputs.evidence-path != ''
      uses: actions/attest@1e69f48acb82d1966a394da916b4c1698aa569d6 # v4.2.2
      with:
        subject-path: ${{ steps.verify.outputs.evidence-path }}
        predicate-type: ${{ inputs.predicate-type }}
        predicate: ${{ steps.verify.outputs.predicate }}

    - name: Apply the verdict
      shell: bash
      env:
        EXIT_CODE: ${{ steps.verify.outputs.exit-code }}
        OK: ${{ steps.verify.outputs.ok }}
        ATTEST: ${{ inputs.attest }}
        ATTESTATION_ID: ${{ steps.attest.outputs.attestation-id }}
      run: bash "$GITHUB_ACTION_PATH/action/gate.sh"
