#!/usr/bin/env bash
# Succeeds only if the verifier said so, and any attestation that was asked for exists.
set -euo pipefail

case ${ATTEST:-false} in
  false | False | FALSE) ;;
  *)
    if [[ -z ${ATTESTATION_ID:-} ]]; then
      echo '::error::The evidence was not attested. That takes attest: "true", id-token: write and attestations: write.'
      exit 1
    fi
    ;;
esac

if [[ ${EXIT_CODE:-} != 0 || ${OK:-} != true ]]; then
  echo "The verification did not succeed: see the step above."
  exit 1
fi
