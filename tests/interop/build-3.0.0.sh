#!/usr/bin/env bash
# Builds the debug binaries of 3.0.0 from the repository's history into DIRECTORY/bin, unless they are there.
set -euo pipefail

directory=${1:?usage: build-3.0.0.sh DIRECTORY}
commit=4c12a9c

[ ! -x "$directory/bin/frontier-scout-verify" ] || exit 0
git cat-file -e "$commit" 2>/dev/null || { echo "this clone lacks 3.0.0 ($commit): git fetch --unshallow" >&2; exit 1; }
mkdir -p "$directory/source"
git archive "$commit" | tar -xm -C "$directory/source"
cargo install --quiet --locked --debug --force --path "$directory/source" --root "$directory" \
  --target-dir "$directory/build"
