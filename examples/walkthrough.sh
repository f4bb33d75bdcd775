#!/usr/bin/env bash
# Runs the commands of docs/guide/pull-requests.md against a local remote, and checks what the page says of them.
# It builds this checkout first; with --installed it uses the binaries on PATH instead.
set -euo pipefail

checkout=$(cd "$(dirname "$0")/.." && pwd)
page=$checkout/docs/guide/pull-requests.md
if [ "${1:-}" != --installed ]; then
  (cd "$checkout" && cargo build --locked --quiet --bins)
  PATH="${CARGO_TARGET_DIR:-$checkout/target}/debug:$PATH"
fi

scratch=$(cd "$(mktemp -d /tmp/scout-walk.XXXXXX)" && pwd -P)
repo=$scratch/home/shop
remote=$scratch/shop.git
unset CLAUDE_CONFIG_DIR CODEX_HOME COPILOT_HOME GEMINI_CLI_HOME OPENCODE_CONFIG_DIR
unset XDG_CACHE_HOME XDG_CONFIG_HOME XDG_DATA_HOME XDG_STATE_HOME
unset GITHUB_ACTIONS GITHUB_STEP_SUMMARY FRONTIER_SCOUT_BASELINE FRONTIER_SCOUT_RECEIPTS_MIRROR
export HOME=$scratch/home CLAUDE_PROJECT_DIR=$repo FRONTIER_SCOUT_SOCKET_DIR=$scratch/run
export GIT_AUTHOR_NAME=dev GIT_AUTHOR_EMAIL=dev@example.invalid
export GIT_COMMITTER_NAME=dev GIT_COMMITTER_EMAIL=dev@example.invalid
trap 'frontier-scout daemon stop --repo "$repo" >/dev/null; rm -rf "$scratch"' EXIT

fail() {
  printf '%s\n' "docs/guide/pull-requests.md is wrong: $1" "${@:2}" >&2
  exit 1
}

make_project() {
  mkdir -p "$repo"/{billing,.github/workflows}
  cd "$repo"
  echo half-up >billing/rounding.txt
  printf 'test:\n\tgrep -q half billing/rounding.txt\n' >Makefile
  printf 'on: push\njobs:\n  test:\n    runs-on: ubuntu-latest\n    steps:\n' >.github/workflows/ci.yml
  git init --quiet --initial-branch main
  git add --all
  git commit --quiet --message Start
  git init --quiet --bare --initial-branch main "$remote"
  git remote add origin "$remote"
  git push --quiet --set-upstream origin main
}

# --- The stand-in for Claude Code ---

# The doctor command runs the claude on PATH. Hide a real one, so that the result is the same on every machine.
mkdir "$scratch/bin"
printf '#!/bin/sh\nexit 1\n' >"$scratch/bin/claude"
chmod +x "$scratch/bin/claude"
PATH=$scratch/bin:$PATH

# hook EVENT [FIELDS]: sends the hook one event, with further JSON fields, and prints its reply.
hook() {
  printf '{"hook_event_name":"%s","session_id":"walk","cwd":"%s","permission_mode":"default"%s}' \
    "$1" "$repo" "${2:+,$2}" | frontier-scout-hook
}

start_session() {
  local shown reply
  shown=$(sed -n 's/^> //p' "$page")
  reply=$(hook SessionStart '"source":"startup"')
  [[ $reply == *"\"systemMessage\":\"$shown\""* ]] || fail "a session does not start with: $shown" "$reply"
}

# agent_runs ID COMMAND DECISION REASON: checks the hook's answer, then runs the command unless it was denied.
agent_runs() {
  local call reply
  call=$(printf '"tool_use_id":"%s","tool_name":"Bash","tool_input":{"command":"%s"}' "$1" "${2//\"/\\\"}")
  reply=$(hook PreToolUse "$call")
  [[ $reply == *"\"permissionDecision\":\"$3\""*"$4"* ]] || fail "$2 does not get $3, saying: $4" "$reply"
  printf '%-5s  %s\n' "$3" "$2"
  [ "$3" != deny ] || return 0
  bash -c "$2" >"$scratch/output" 2>&1 </dev/null || fail "$2 failed" "$(cat "$scratch/output")"
  hook PostToolUse "$call" >/dev/null
}

# One turn, made of the rows of the page's table of calls.
agent_works() {
  local row reply calls=0
  local pattern='^\| .(.*). \| (allow|ask|deny) \| (.*) \|$'
  hook UserPromptSubmit '"prompt":"Round half to even"' >/dev/null
  while IFS= read -r row; do
    [[ $row =~ $pattern ]] || continue
    calls=$((calls + 1))
    agent_runs "call-$calls" "${BASH_REMATCH[@]:1}"
  done <"$page"
  reply=$(hook Stop)
  [[ $reply != *'"block"'* ]] || fail "the end-of-turn check held the agent" "$reply"
}

# --- The stand-in for GitHub ---

reviews='[]'
pull_request_head() { git -C "$remote" rev-parse rounding; }

# Before the review, a fresh clone must get the FAIL that the page says CI reports.
ana_approves() {
  local report
  git clone --quiet --branch rounding "$remote" "$scratch/ci"
  report=$(frontier-scout verify-pr --repo "$scratch/ci" --base origin/main 2>&1) || true
  [[ $report == *"FAIL: "* ]] || fail "CI does not report FAIL before the review" "$report"
  reviews=$(printf '[{"id":1,"user":{"login":"ana","type":"User"},"state":"APPROVED","commit_id":"%s","submitted_at":"%s"}]' \
    "$(pull_request_head)" "$(date -u +%Y-%m-%dT%H:%M:%SZ)")
}

merge_on_the_remote() {
  git clone --quiet "$remote" "$scratch/merge"
  git -C "$scratch/merge" merge --quiet --no-ff --no-edit origin/rounding
  git -C "$scratch/merge" push --quiet
}

gh() {
  case "$*" in
    'pr create '*) pull_request_head >/dev/null ;;
    'pr merge '*) merge_on_the_remote ;;
    api*/pulls/1) printf '{"user":{"login":"dev","type":"User"},"head":{"sha":"%s"},"body":null}' "$(pull_request_head)" ;;
    api*/reviews) echo "$reviews" ;;
    api*/timeline | */events) echo '[]' ;;
    *) fail "the stand-in for GitHub does not know: gh $*" ;;
  esac
}

# --- Following the page ---

# matches OUTPUT SHOWN: whether they are the same text, where "…" in SHOWN stands for anything.
matches() {
  local rest=$1 shown=$2 piece
  [[ $shown == *…* ]] || { [ "$rest" = "$shown" ]; return; }
  piece=${shown%%…*}
  [[ $rest == "$piece"* ]] || return 1
  while [[ $shown == *…* ]]; do
    piece=${shown%%…*}
    [[ $rest == *"$piece"* ]] || return 1
    rest=${rest#*"$piece"}
    shown=${shown#*…}
  done
  [[ $rest == *"$shown" ]]
}

# The command that was read last, the output that the page shows for it, and the exit code of the one before.
command='' shown='' status=0 commands=0

# Runs that command. The page must follow one that fails with `echo $?`.
run_command() {
  [ -n "$command" ] || return 0
  echo "\$ $command"
  if [ "$command" = 'echo $?' ]; then
    echo "$status" >"$scratch/output"
    status=0
  else
    [ "$status" = 0 ] || fail "the command before $command exited $status" "$(cat "$scratch/output")"
    eval "$command" >"$scratch/output" 2>&1 </dev/null || status=$?
  fi
  matches "$(cat "$scratch/output")"$'\n' "${shown:-$'\n'}" || fail "$command printed this instead:" "$(cat "$scratch/output")"
  command='' shown='' commands=$((commands + 1))
}

make_project
in_console=false
while IFS= read -r line <&3; do
  case $in_console,$line in
    'false,```console') in_console=true ;;
    'false,<!-- stand-in: '*)
      stand_in=${line#*: }
      "${stand_in% -->}"
      ;;
    'true,```')
      run_command
      in_console=false
      ;;
    'true,$ '*)
      run_command
      command=${line#'$ '}
      ;;
    true,…) shown+=… ;;
    true,*) shown+=$line$'\n' ;;
  esac
done 3<"$page"

[ "$status" = 0 ] || fail "the last command exited $status"
git -C "$remote" merge-base --is-ancestor rounding main || fail "the pull request was not merged"
echo "All $commands commands did what the page says."
