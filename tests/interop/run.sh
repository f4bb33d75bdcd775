#!/usr/bin/env bash
# Tests the debug build against the real agents and the Python frontier-scout, all installed under target/.
# Needs npm and Python 3.11 or later. Arguments go to unittest, such as `-k worktrees`.
set -euo pipefail
cd "$(dirname "$0")/../.."

target=${CARGO_TARGET_DIR:-$PWD/target}
tests/interop/install.sh "$target/interop"
tests/interop/install-checkers.sh "$target/checkers" "$target/interop/python/bin/python"
cargo build --locked --quiet --bins

export PATH="$target/debug:$PATH"
export CLAUDE_BIN="$target/interop/claude/node_modules/.bin/claude"
export CODEX_BIN="$target/interop/codex/node_modules/.bin/codex"
# The binary for this platform, which needs no Node.
COPILOT_BIN=$(echo "$target"/interop/copilot/node_modules/.bin/copilot-*)
export COPILOT_BIN COPILOT_CACHE="$target/interop/copilot/cache"
export GEMINI_BIN="$target/interop/gemini/node_modules/.bin/gemini"
export OPENCODE_BIN="$target/interop/opencode/node_modules/.bin/opencode"
export SCHEMAS_DIR="$target/checkers" PYTHONPATH="$target/checkers/modules"
PWSH_BIN=$(command -v pwsh || echo "$target/tools/conda/bin/pwsh")
export PWSH_BIN
export REFERENCE_BIN="$target/interop/python/bin/frontier-scout"
tests=("$target/interop/python/bin/python" -B -m unittest discover --verbose --start-directory tests/interop "$@")

# With only loopback in reach, nothing under test can talk to a real service.
isolated=(unshare --net)
[ "$(id -u)" = 0 ] || isolated+=(--map-current-user --keep-caps)
if "${isolated[@]}" ip link set lo up 2>/dev/null; then
  exec "${isolated[@]}" sh -c 'ip link set lo up && exec "$@"' sh "${tests[@]}"
fi
echo "No private network namespace is available here, so the tests run without one." >&2
exec "${tests[@]}"
