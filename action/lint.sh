#!/usr/bin/env bash
# Lints the Action and the generated workflow. Needs actionlint, zizmor and frontier-scout on the PATH.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

pin=example/frontier-scout@$(printf '%040d' 1)
git init -q
echo '{}' >frontier-scout.policy.json
HOME=$scratch frontier-scout compile --action-ref "$pin" >/dev/null
cp -R "$root/action.yml" "$root/action" .
zizmor --offline --quiet action.yml .github/workflows

# actionlint reads an Action only when a workflow uses it by path.
sed "s|$pin|./|" .github/workflows/frontier-scout-verify.yml >.github/workflows/by-path.yml
actionlint
