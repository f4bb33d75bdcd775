#!/usr/bin/env bash
# Installs the product in each way that users do, and runs the demo with it from outside the checkout.
set -euo pipefail
cd "$(dirname "$0")/.."

export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$PWD/target}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp examples/demo.sh "$scratch"

# outside PREFIX COMMAND...: runs a command with that installation, and nothing else of ours, in reach.
outside() { (cd "$scratch" && env -i PATH="$1/bin:/usr/bin:/bin" HOME="$scratch/home" "${@:2}"); }
demo() { outside "$1" bash demo.sh --installed >"$scratch/log" 2>&1 || { cat "$scratch/log"; exit 1; }; }

echo "The README's set-up commands"
setup=$(awk '/^```/ { if (inside) exit; inside = /sh/; next } inside' README.md)
CARGO_INSTALL_ROOT=$scratch/from-path bash -ec "$(head -n 1 <<<"$setup")"
mkdir -p "$scratch/home/your-repo/src"
touch "$scratch/home/your-repo/src/main.rs"
outside "$scratch/from-path" git init -q home/your-repo
outside "$scratch/from-path" bash -ec "$(tail -n +2 <<<"$setup")
  git add -A && git -c user.name=test -c user.email=test@example.invalid commit -qm Guard
  git update-ref refs/remotes/origin/main HEAD
  trap 'frontier-scout daemon stop' EXIT
  $(awk -F'`' '/^\| `frontier-scout / { print $2 }' README.md)" </dev/null
demo "$scratch/from-path"

echo "cargo install from a git URL"
cargo install --quiet --locked --root "$scratch/from-git" --git "file://$PWD" frontier-scout
demo "$scratch/from-git"

echo "The release archive"
archive=$(scripts/archive.sh "$scratch/dist")
(cd "$scratch/dist" && shasum -a 256 --check ./*.sha256)
mkdir "$scratch/from-archive"
tar -xzf "$archive" -C "$scratch/from-archive" --strip-components 1
if [ "$(uname)" = Linux ] && ldd "$scratch"/from-archive/bin/* 2>/dev/null | grep '=>'; then
  echo "the archive's binaries are not static" >&2
  exit 1
fi
demo "$scratch/from-archive"
