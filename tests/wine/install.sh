#!/usr/bin/env bash
# Installs Wine 10 in a Debian root, with the Windows builds of Claude Code and PowerShell, into DIRECTORY. Needs root.
set -euo pipefail

directory=${1:?usage: install.sh DIRECTORY}
claude=@anthropic-ai/claude-code-win32-x64@2.1.358
powershell=powershell=7.5.4
[ "$(cat "$directory/installed" 2>/dev/null)" != "$claude $powershell" ] || exit 0

rm -rf "$directory"
mkdir -p "$directory/claude"
cd "$directory"
# Claude Code does not run under the Wine 8 of older systems.
mmdebstrap --quiet --variant=essential --include=wine64,wine trixie root
tar -xzf "$(npm pack --loglevel error "$claude")" -C claude --strip-components 1
CONDA_OVERRIDE_WIN=10 micromamba create --yes --quiet --platform win-64 --prefix "$PWD/conda" --channel conda-forge \
  "$powershell"
echo "$claude $powershell" >installed
