#!/usr/bin/env bash
# Guards a throwaway repository, sends it real hook events, and verifies one branch for each verdict.
# It builds this checkout first; with --installed it uses the binaries on PATH instead.
set -euo pipefail

if [ "${1:-}" != --installed ]; then
  checkout=$(cd "$(dirname "$0")/.." && pwd)
  (cd "$checkout" && cargo build --locked --quiet --bins)
  PATH="${CARGO_TARGET_DIR:-$checkout/target}/debug:$PATH"
fi

scratch=$(cd "$(mktemp -d /tmp/scout-demo.XXXXXX)" && pwd -P)
repo=$scratch/home/app
unset CLAUDE_CONFIG_DIR XDG_CONFIG_HOME XDG_STATE_HOME GITHUB_ACTIONS GITHUB_STEP_SUMMARY FRONTIER_SCOUT_RECEIPTS_MIRROR
export HOME=$scratch/home CLAUDE_PROJECT_DIR=$repo FRONTIER_SCOUT_SOCKET_DIR=$scratch/run
trap 'frontier-scout daemon stop --repo "$repo" >/dev/null; rm -rf "$scratch"' EXIT
mkdir -p "$repo"/{src,.github/workflows}
cd "$repo"

heading() { printf '\n== %s\n' "$1"; }
commit() { git add -A && git -c user.name=demo -c user.email=demo@example.invalid commit -qm "$1"; }

# call EXPECTED TOOL FIELD VALUE: asks the hook about one tool call, as Claude Code does.
calls=0
call() {
  local event reply
  event=$(printf '{"hook_event_name":"PreToolUse","session_id":"demo","cwd":"%s","tool_use_id":"call-%d","tool_name":"%s","tool_input":{"%s":"%s"}}' \
    "$repo" $((++calls)) "$2" "$3" "$4")
  reply=$(frontier-scout-hook <<<"$event")
  [[ $reply == *"\"permissionDecision\":\"$1\""* ]] || { echo "expected $1, got: $reply" >&2; exit 1; }
  reply=${reply#*permissionDecisionReason\":\"}
  printf '%-5s  %s %s\n       %s\n' "$1" "$2" "${4#"$repo"/}" "${reply%\"\}\}}"
}

# verify EXPECTED: commits the branch and shows its verdict.
verify() {
  commit "A change"
  frontier-scout verify-pr --base main --json-out "$scratch/evidence.json" || true
  grep -q "\"verdict\": \"$1\"" "$scratch/evidence.json" || { echo "expected the verdict $1" >&2; exit 1; }
}

git init -q -b main
echo 'fn main() {}' >src/main.rs
printf '[package]\nname = "app"\nversion = "0.1.0"\n' >Cargo.toml
echo 'on: push' >.github/workflows/ci.yml
commit "Start"

heading "frontier-scout init"
frontier-scout init </dev/null
commit "Guard the repository"

heading "Tool calls"
git switch -qc fix
call allow Edit file_path "$repo/src/main.rs"
call allow Bash command 'cargo test 2>&1 | tail -5 && git log --oneline | head'
call ask Read file_path "$repo/.env"
call ask Bash command 'cat notes > .github/workflows/release.yml'
call deny Bash command 'ls && env rm -fr src'

heading "frontier-scout receipts list"
frontier-scout receipts list

heading "A branch that stays in scope"
echo '// fixed' >>src/main.rs
verify pass

heading "A branch that changes CI, with a receipt but no proof of who approved"
git switch -qc ci main
call ask Edit file_path "$repo/.github/workflows/ci.yml"
echo '# changed' >>.github/workflows/ci.yml
verify unverified

heading "A branch that strays"
git switch -qc stray main
mkdir vendor && echo x >vendor/patch.c
verify fail
