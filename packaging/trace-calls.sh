#!/usr/bin/env bash
# Lists the functions that the hook and the daemon run for the calls in sample-calls.jsonl, most called first.
# Usage: trace-calls.sh PROGRAMS OUT, where the directory PROGRAMS has a build with its symbols.
# The calls are only judged, in a throwaway repository and home.
set -euo pipefail

programs=$(cd "$1" && pwd)
samples=$(cd "$(dirname "$0")" && pwd)/sample-calls.jsonl
if ! command -v valgrind >/dev/null || ! grep -q 'Linker: LLD' "$programs/frontier-scout-hook"; then
  echo "trace-calls.sh: without valgrind and Rust 1.90 or later, the functions keep their usual order" >&2
  exit 0
fi

scratch=$(cd "$(mktemp -d)" && pwd -P)
repo=$scratch/home/app
trap 'kill "${daemon:-}" 2>/dev/null || true; rm -rf "$scratch"' EXIT
in_sandbox=(env -i -C "$repo" "PATH=$programs:$PATH" "HOME=$scratch/home" "CLAUDE_PROJECT_DIR=$repo"
  "FRONTIER_SCOUT_SOCKET_DIR=$scratch/sockets")
traced=(valgrind --quiet --tool=callgrind --demangle=no --compress-strings=no)

# event NAME CALL NUMBER: what Claude Code would send for one line of the samples.
event() {
  printf '{"hook_event_name":"%s","session_id":"s","transcript_path":"%s","cwd":"%s","tool_use_id":"toolu_%s",%s\n' \
    "$1" "$scratch/home/.claude/projects/app/s.jsonl" "$repo" "$3" "$(sed "s|^{||; s|ROOT|$repo|g" <<<"$2")"
}

# send_samples ROUND: the start and the end of each call.
send_samples() {
  local call number=0
  while read -r call; do
    number=$((number + 1))
    event PreToolUse "$call" "$1$number" | "${in_sandbox[@]}" frontier-scout-hook >/dev/null
    event PostToolUse "$call" "$1$number" | "${in_sandbox[@]}" frontier-scout-hook >/dev/null
  done <"$samples"
}

# list_functions PROGRAM TRACE
list_functions() {
  awk '/^cfn=/ { sub(/^cfn=/, ""); sub(/\047.*/, ""); name = $0 }
    /^calls=/ { calls[name] += substr($1, 7) }
    END { for (name in calls) print calls[name], name }' "$2" | sort -k1,1nr -k2 | cut -d' ' -f2-
  # The trace lacks the entry point, and the C library's routines for newer processors than valgrind's.
  nm "$programs/$1" | awk '$3 ~ /^_start$|_evex|_avx512_unaligned/ { print $3 }'
}

mkdir -p "$repo/src"
echo 'fn main() {}' >"$repo/src/main.rs"
"${in_sandbox[@]}" bash -ec 'git init -q && frontier-scout init && frontier-scout allow "just dev" && git add -A
  git -c user.name=sample -c user.email=sample@example.invalid commit -m Sample
  frontier-scout daemon stop' >/dev/null </dev/null

build=$("$programs/frontier-scout-daemon" --version | cut -d' ' -f2)
"${in_sandbox[@]}" "${traced[@]}" --callgrind-out-file="$scratch/daemon" \
  "$programs/frontier-scout-daemon" --foreground "$repo" "$build" 2>/dev/null &
daemon=$!
until compgen -G "$scratch/sockets/*.sock" >/dev/null; do
  kill -0 "$daemon"
  sleep 0.1
done

# The first round does what a daemon does only once, and is left out.
send_samples first
"${in_sandbox[@]}" callgrind_control --zero "$daemon" >/dev/null
send_samples second
event PreToolUse "$(head -n 1 "$samples")" last |
  "${in_sandbox[@]}" "${traced[@]}" --callgrind-out-file="$scratch/hook" "$programs/frontier-scout-hook" >/dev/null
kill "$daemon"
wait "$daemon"

mkdir -p "$2"
list_functions frontier-scout-hook "$scratch/hook" >"$2/frontier-scout-hook"
list_functions frontier-scout-daemon "$scratch/daemon" >"$2/frontier-scout-daemon"
