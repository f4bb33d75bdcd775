# Written by `frontier-scout compile`. Your edits are kept; `--action-ref` moves the pin.
# It is advisory, because a pull request can edit this file. To make it a gate, require it in a ruleset
# and set `advisory` to "false". The pull request that first adds the policy reports POLICY_LOCK_MISSING.
name: Frontier Scout verify

on:
  pull_request:
    types: [opened, synchronize, reopened, edited]
  pull_request_review:
    types: [submitted, dismissed]
  merge_group:

permissions: {}

jobs:
  verify:
    name: verify
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: read
      pull-requests: read
    # Add no step that runs the pull request's code: it could tamper with the verifier.
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: example/frontier-scout@0123456789abcdef0123456789abcdef01234567
        id: frontier-scout
        with:
          advisory: "true"
          evidence-artifact: frontier-scout-evidence
