#!/usr/bin/env bash
# Times the hook beside /bin/true, rippy and the Python frontier-scout, on the commands in a corpus.
# Usage: scripts/benchmark.sh CORPUS.jsonl [--policy FILE] [--only peers,first-call,event-size,neighbour,memory,turn]
set -euo pipefail

checkout=$(cd "$(dirname "$0")/.." && pwd)
target=${CARGO_TARGET_DIR:-$checkout/target}
tools=$target/benchmark

(
  cd "$checkout"
  tests/interop/install.sh "$target/interop"
  cargo install --quiet --locked --root "$tools/rippy" rippy-cli@0.2.6
  cargo install --quiet --locked --force --root "$tools/installed" --path .
  rm -rf "$tools/dist" "$tools/released"
  scripts/package.sh "$tools/dist" >&2
  npm install --global --offline --ignore-scripts --loglevel error --prefix "$tools/released" "$tools"/dist/*.tgz >&2
  cargo build --quiet --locked --release --workspace --bin scout-benchmarks
)
exec "$target/release/scout-benchmarks" --installed "$tools/installed/bin" --released "$tools/released/bin" \
  --reference "$target/interop/python/bin/frontier-scout" --rippy "$tools/rippy/bin/rippy" "$@"
