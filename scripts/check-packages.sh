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

# These two installs test that the sources are complete, which needs no optimising. Only the packages get a full build.
cargo_install() { cargo install --quiet --locked --debug "$@"; }

echo "cargo install from a path, then the README's commands"
cargo_install --root "$scratch/from-path" --path .
# The first line of the README's first shell block installs; the rest set up.
setup=$(awk '/^```/ { if (inside) exit; inside = /sh/; next } inside' README.md)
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
cargo_install --root "$scratch/from-git" --git "file://$PWD" frontier-scout
demo "$scratch/from-git"
# Installing moved the programs out of target/debug, so put them back.
cargo build --quiet --locked --bins

scripts/package.sh "$scratch/dist"
if [ "$(uname -sm)" = "Linux x86_64" ]; then
  echo "the packages were linked in the order of a trace"
  grep -q scout_hook_shim "$CARGO_TARGET_DIR/traces/frontier-scout-hook"
  grep -q scout_engine "$CARGO_TARGET_DIR/traces/frontier-scout-daemon"
fi
scripts/try-packages.sh "$scratch/dist"
