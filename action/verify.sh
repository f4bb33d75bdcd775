#!/usr/bin/env bash
# Runs the verifier and outputs its exit code, so that the evidence of a failure is still uploaded and signed.
set -euo pipefail
cd "$GITHUB_WORKSPACE"

arguments=(
  --github-action
  "--repo=${REPO:-.}"
  "--fail-on=${FAIL_ON:-unverified}"
  "--json-out=${EVIDENCE_PATH:-$RUNNER_TEMP/frontier-scout-evidence.json}"
  "--receipts=${RECEIPTS:-}"
  "--approvals=${APPROVALS:-}"
)
[[ -z ${BASE:-} ]] || arguments+=("--base=$BASE")
[[ -z ${BASELINE:-} ]] || arguments+=("--baseline=$BASELINE")
[[ -z ${REVIEWS:-} ]] || arguments+=("--reviews=$REVIEWS")
[[ -z ${SARIF_PATH:-} ]] || arguments+=("--sarif=$SARIF_PATH")
while read -r glob; do
  [[ -z $glob ]] || arguments+=("--scope=$glob")
done < <(tr -d '\r' <<<"${SCOPE:-}")
case ${SCOPE_FROM_DESCRIPTION:-true} in
  true | True | TRUE) arguments+=(--scope-from-description) ;;
  false | False | FALSE) ;;
  *) echo '::error::scope-from-description must be "true" or "false"' && exit 1 ;;
esac
case ${ADVISORY:-false} in
  true | True | TRUE) arguments+=(--advisory) ;;
  false | False | FALSE) ;;
  *) echo '::error::advisory must be "true" or "false"' && exit 1 ;;
esac

code=0
"$VERIFIER" "${arguments[@]}" || code=$?
echo "exit-code=$code" >>"$GITHUB_OUTPUT"
