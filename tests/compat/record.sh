#!/usr/bin/env bash
# Records what a release stores, as fixtures in OUT. Fixtures of a past release are never recorded again.
# Usage: record.sh DIRECTORY-OF-ITS-BINARIES OUT
set -euo pipefail

binaries=$(cd "${1:?the directory of the binaries}" && pwd)
mkdir -p "${2:?the directory for the fixtures}"
out=$(cd "$2" && pwd)
scratch=$(cd "$(mktemp -d /tmp/scout-record.XXXXXX)" && pwd -P)
repo=$scratch/app
mkdir -p "$repo"/{src,.github/workflows}
cd "$repo"

# The approval names the root commit, so the tests must be able to make the same one: see `repository.rs`.
clean() {
  env -i PATH="$binaries:/usr/bin:/bin" HOME="$scratch" USER=dev CLAUDE_PROJECT_DIR="$repo" \
    FRONTIER_SCOUT_SOCKET_DIR="$scratch/run" GIT_CONFIG_NOSYSTEM=1 GIT_{AUTHOR,COMMITTER}_NAME=test \
    GIT_{AUTHOR,COMMITTER}_EMAIL=test@example.invalid GIT_{AUTHOR,COMMITTER}_DATE=2026-01-01T00:00:00Z "$@"
}
trap 'clean frontier-scout daemon stop; rm -rf "$scratch"' EXIT
commit() { clean git add -A && clean git commit -q --allow-empty -m "$1"; }

# call ID TOOL FIELD VALUE: sends the events before and after one tool call.
call() {
  for event in PreToolUse ${after-PostToolUse}; do
    printf '{"hook_event_name":"%s","session_id":"recorded","permission_mode":"default","cwd":"%s",
      "tool_use_id":"%s","tool_name":"%s","tool_input":{"%s":"%s"}}' "$event" "$repo" "$@" | clean frontier-scout-hook
  done
}

clean git init -q -b main
commit Root
echo 'fn main() {}' >src/main.rs
printf '[package]\nname = "app"\nversion = "0.1.0"\n' >Cargo.toml
echo 'on: push' >.github/workflows/ci.yml
commit Start

ssh-keygen -q -t ed25519 -N '' -C '' -f "$scratch/key"
key=$(cut -d' ' -f1,2 "$scratch/key.pub")
clean frontier-scout policy init
sed "1a\\
  \"agents\": [\"claude\", \"codex\", \"copilot\", \"cursor\", \"gemini\", \"opencode\"],\\
  \"approvers\": [{ \"name\": \"platform\", \"ssh_key\": \"$key\" }]," frontier-scout.policy.json >"$scratch/policy"
mv "$scratch/policy" frontier-scout.policy.json
clean frontier-scout compile --action-ref example/frontier-scout@0123456789abcdef0123456789abcdef01234567
commit Guard

clean git switch -qc change
printf '{"hook_event_name":"SessionStart","session_id":"recorded","source":"startup","cwd":"%s"}' "$repo" |
  clean frontier-scout-hook
call call-1 Edit file_path "$repo/src/main.rs"
call call-2 Bash command 'cargo test'
call call-3 Edit file_path "$repo/.github/workflows/ci.yml"
after='' call call-4 Bash command 'rm -rf src'
echo 'on: pull_request' >.github/workflows/ci.yml
commit Change
clean frontier-scout approve --base main --key "$scratch/key" --yes --expires-in 36500d

clean frontier-scout allow 'acme-lint check'
clean frontier-scout allow --everywhere --host docs.example.com
clean frontier-scout scope src/
echo '{"blocked_shell_commands": ["acme-deploy"], "protected_file_globs": ["src/generated/**"], "end_of_turn": "block"}' \
  >"$out/baseline.json"

# Neutral names keep agents and tools from taking these for this repository's own.
cp frontier-scout.policy.json "$out/policy.json"
cp policy.lock.json "$out/lock.json"
cp .claude/settings.json "$out/project-hooks.json"
cp managed-settings.json "$out/managed-hooks.json"
cp .codex/hooks.json "$out/codex-hooks.json"
cp .codex/config.toml "$out/codex-config.toml"
cp .codex/rules/frontier-scout.rules "$out/codex-rules.txt"
cp .github/hooks/frontier-scout.json "$out/copilot-hooks.json"
cp .github/workflows/copilot-setup-steps.yml "$out/copilot-setup.yml"
cp .cursor/hooks.json "$out/cursor-hooks.json"
cp .gemini/settings.json "$out/gemini-hooks.json"
cp .opencode/plugins/frontier-scout.js "$out/opencode-plugin.txt"
cp .git/frontier-scout/personal.json "$out/personal.json"
cp "$scratch/.config/frontier-scout/personal.json" "$out/personal-everywhere.json"
cp -R .git/frontier-scout/scopes "$out/"
cp .github/workflows/frontier-scout-verify.yml "$out/workflow.yml"
# The only edit: the journal loses the recording machine's directory and host name.
sed -e "s|$repo|/home/dev/app|g" -e 's|"host":"[^"]*"|"host":"example"|' .frontier-scout/receipts/receipts.jsonl \
  >"$out/journal.jsonl"
cp frontier-scout-approvals/*.json "$out/approval.json"
echo "$key" >"$out/approver.pub"
