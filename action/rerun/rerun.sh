#!/usr/bin/env bash
# Restarts the latest run that the pull request's head commit started, for each workflow named $WORKFLOW.
# A review starts no required workflow, and the run that it does start leaves an earlier run's result standing.
set -euo pipefail
# shellcheck source=action/api.sh
source "$GITHUB_ACTION_PATH/../api.sh"

fail() {
  echo "::error::$1"
  exit 1
}

cd "$(mktemp -d "$RUNNER_TEMP/frontier-scout-rerun.XXXXXX")"
head=$(jq -r '.pull_request.head.sha' "$GITHUB_EVENT_PATH")
[[ $head =~ ^[0-9a-f]+$ ]] || fail "this event has no pull request; use this action on pull_request_review"

list_runs() {
  save_pages "repos/$GITHUB_REPOSITORY/actions/runs?event=pull_request&head_sha=$head&per_page=100" pages.json ||
    fail "the runs cannot be listed; the job needs the permission \"actions: write\""
  jq --slurp --arg name "$WORKFLOW" \
    '[.[].workflow_runs[] | select(.name == $name)] | group_by(.workflow_id) | map(max_by(.id))' pages.json >runs.json
}

# A run in progress cannot be restarted, and may have fetched the reviews before this one was sent.
deadline=$((SECONDS + 15 * 60))
list_runs
while jq --exit-status 'any(.status != "completed")' runs.json >/dev/null; do
  ((SECONDS < deadline)) || fail "the verification is still running after 15 minutes; run it again by hand"
  sleep 5
  list_runs
done

runs=$(jq -r '.[].id' runs.json)
[[ $runs ]] || fail "no workflow of that name has run for commit $head; check the \"workflow\" input"
for run in $runs; do
  request POST "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/actions/runs/$run/rerun" reply.json ||
    fail "run $run was not restarted; that takes \"actions: write\", which a pull request from a fork does not get"
  echo "Restarted run $run."
done
