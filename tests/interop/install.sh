#!/usr/bin/env bash
# Installs, in the given directory, the pinned programs that the interop tests and the benchmarks compare us with.
set -euo pipefail

directory=${1:?usage: install.sh DIRECTORY}
claude=@anthropic-ai/claude-code@2.1.358
reference=frontier-scout==2.2.0

[ "$(cat "$directory/installed" 2>/dev/null)" != "$claude $reference" ] || exit 0
mkdir -p "$directory/claude"
npm install --prefix "$directory/claude" --no-audit --no-fund --silent "$claude"
python3 -m venv "$directory/python"
"$directory/python/bin/pip" install --quiet "$reference"
echo "$claude $reference" >"$directory/installed"
