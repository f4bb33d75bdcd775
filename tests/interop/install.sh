#!/usr/bin/env bash
# Installs, in the given directory, the pinned programs that the interop tests and the benchmarks compare us with.
set -euo pipefail

directory=${1:?usage: install.sh DIRECTORY}
reference=frontier-scout==2.2.0

# Installs PACKAGE@VERSION under NAME, unless that version is there.
from_npm() {
  local prefix=$directory/$1 package=$2
  [ "$(cat "$prefix/installed" 2>/dev/null)" != "$package" ] || return 0
  mkdir -p "$prefix"
  npm install --prefix "$prefix" --no-audit --no-fund --silent "$package"
  echo "$package" >"$prefix/installed"
}

from_npm claude @anthropic-ai/claude-code@2.1.358
from_npm codex @openai/codex@0.177.3
from_npm copilot @github/copilot@1.0.102
from_npm gemini @google/gemini-cli@0.72.0
from_npm opencode opencode-ai@1.19.5

if [ "$(cat "$directory/python/installed" 2>/dev/null)" != "$reference" ]; then
  python3 -m venv "$directory/python"
  "$directory/python/bin/pip" install --quiet "$reference"
  echo "$reference" >"$directory/python/installed"
fi
