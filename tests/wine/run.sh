#!/usr/bin/env bash
# Runs test programs and the real Windows Claude Code under Wine, with only loopback in reach. Needs root.
# Usage: run.sh WINE_DIRECTORY WINDOWS_TEST_PROGRAM..., with the Linux build's programs on PATH.
set -euo pipefail
cd "$(dirname "$0")/../.."
installed=${1:?name the directory that install.sh filled}
built=$(dirname "${2:?name the test programs}")/..

# Every process and mount ends with the namespaces.
if [ $$ != 1 ]; then
  exec unshare --net --mount --pid --fork --kill-child tests/wine/run.sh "$@"
fi
export WINE_ROOT=$installed/root
ip link set lo up
mount -t proc proc "$WINE_ROOT/proc"
mount --rbind /dev "$WINE_ROOT/dev"
for pair in "scout:$built" "claude:$installed/claude" "powershell:$installed/conda/powershell"; do
  mkdir -p "$WINE_ROOT/programs/${pair%%:*}"
  mount --bind -o ro "${pair#*:}" "$WINE_ROOT/programs/${pair%%:*}"
done
# The tests' files have the same path on both sides.
mount -t tmpfs tmp /tmp
mount --bind /tmp "$WINE_ROOT/tmp"
# Each run gets a new prefix, since Wine may be ended before it has saved its registry.
mkdir -p "$WINE_ROOT/prefix"
mount -t tmpfs prefix "$WINE_ROOT/prefix"

wine=$PWD/tests/wine/wine
(cd /tmp && "$wine" wineboot --init >/dev/null 2>&1)
for program in "${@:2}"; do
  (cd /tmp && "$wine" "/programs/scout/deps/$(basename "$program")" </dev/null)
done
PYTHONPATH=tests/interop python3 -B -m unittest discover --verbose --start-directory tests/wine
