#!/usr/bin/env bash
# Builds this machine's release archive and its checksum in DIRECTORY (default: dist), and prints the archive's path.
# With FRONTIER_SCOUT_ACTION_REF=OWNER/REPO@SHA, the binaries generate workflows that use that Action.
set -euo pipefail

mkdir -p "${1:-dist}"
out=$(cd "${1:-dist}" && pwd)
cd "$(dirname "$0")/.."

# shellcheck source=packaging/build-flags.sh
source packaging/build-flags.sh
cargo build "${release[@]}" --bin frontier-scout --bin frontier-scout-daemon --bin frontier-scout-verify
cargo rustc "${release[@]}" --bin frontier-scout-hook "${shim_flags[@]}"
built=${CARGO_TARGET_DIR:-target}/$platform/release

name=frontier-scout-$("$built/frontier-scout" --version | cut -d' ' -f2)-$platform
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
mkdir -p "$stage/$name"/{bin,completions,examples}
cp "$built"/frontier-scout{,-daemon,-hook,-verify} "$stage/$name/bin"
cp -R LICENSE README.md docs schemas "$stage/$name"
cp examples/demo.sh "$stage/$name/examples"
for shell in bash fish zsh; do
  "$built/frontier-scout" completions "$shell" >"$stage/$name/completions/frontier-scout.$shell"
done

cd "$out"
tar -czf "$name.tar.gz" -C "$stage" "$name"
shasum -a 256 "$name.tar.gz" >"$name.tar.gz.sha256"
echo "$out/$name.tar.gz"
