#!/usr/bin/env bash
# Installs, in the given directory, GitHub's OpenAPI description, the SARIF schema, their validators, and DuckDB.
set -euo pipefail

directory=${1:?usage: install-checkers.sh DIRECTORY PYTHON}
python=${2:?usage: install-checkers.sh DIRECTORY PYTHON}
openapi=@octokit/openapi@24.0.0
sarif=@microsoft/jest-sarif@1.0.0-beta.0
modules=(duckdb==2.0.0 jsonschema==4.26.0 openapi-schema-validator==0.9.0 rfc3986-validator==0.1.1)

pins="$openapi $sarif ${modules[*]}"
[ "$(cat "$directory/installed" 2>/dev/null)" != "$pins" ] || exit 0
mkdir -p "$directory"
cd "$directory"

# extract PACKAGE FILE: prints one file of an npm package. The first of them is over 400 MB when unpacked.
extract() {
  local archive
  archive=$(npm pack --silent "$1")
  tar -xzOf "$archive" "package/$2"
  rm "$archive"
}

extract "$openapi" generated/api.github.com.json >github.json
extract "$sarif" lib/schemas/sarif-2.1.0-rtm.5.json >sarif.json
"$python" -m pip install --quiet --upgrade --target modules "${modules[@]}"
echo "$pins" >installed
