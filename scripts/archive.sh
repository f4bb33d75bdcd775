#!/usr/bin/env bash
# Builds this machine's release archive and its checksum in DIRECTORY (default: dist), and prints the archive's path.
# With FRONTIER_SCOUT_ACTION_REF=OWNER/REPO@SHA, the binaries generate workflows that use that Action.
set -euo pipefail

mkdir -p "${1:-dist}"
out=$(cd "${1:-dist}" && pwd)
cd "$(dirname "$0")/.."

# shellcheck source=packaging/build-flags.sh
source packaging/build-flags.sh
built=${CARGO_TARGET_DIR:-target}/$platform/release
cargo build "${release[@]}" --bin frontier-scout --bin frontier-scout-verify

build_hook_and_daemon() {
  cargo rustc "${release[@]}" --bin frontier-scout-daemon "${daemon_flags[@]}" "$@"
  cargo rustc "${release[@]}" --bin frontier-scout-hook "${shim_flags[@]}" "$@"
}

# Much of a call's time goes to reaching pages of code, so the functions that it runs are linked side by side. They
# are found by tracing a first build. Only on this platform does Rust's own linker take such a list.
rm -rf "$traces"
if [ "$platform" = x86_64-unknown-linux-gnu ]; then
  build_hook_and_daemon -C strip=none
  packaging/trace-calls.sh "$built" "$traces"
fi
use_traces
build_hook_and_daemon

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
