#!/usr/bin/env bash
# Saves the event's pull request, its reviews, its history and the approving teams, and outputs their directory.
# What cannot be fetched whole is left out, which the verifier takes as unknown and never as "no reviews".
set -euo pipefail
# shellcheck source=action/api.sh
source "$GITHUB_ACTION_PATH/action/api.sh"

case ${GITHUB_EVENT_NAME:-} in
  pull_request* | merge_group) ;;
  *) exit 0 ;;
esac

directory=$(mktemp -d "$RUNNER_TEMP/frontier-scout-reviews.XXXXXX")
echo "directory=$directory" >>"$GITHUB_OUTPUT"
cd "$directory"

# A merge group names its pull request only in its branch: gh-readonly-queue/BASE/pr-NUMBER-COMMIT.
pull_number() {
  jq -r '.pull_request.number // (.merge_group.head_ref // "" | capture("/pr-(?<number>[0-9]+)-[0-9a-f]+$").number)' \
    "$GITHUB_EVENT_PATH"
}

fetch() {
  local number repository=repos/${GITHUB_REPOSITORY:-}
  number=$(pull_number) || return 1
  if [[ ! $number =~ ^[0-9]+$ || -z ${GITHUB_API_URL:-} || -z ${GITHUB_REPOSITORY:-} ]]; then
    echo "The runner does not say which pull request this is." >&2
    return 1
  fi
  # The history comes last, so that it shows any force-push that the reviews already reflect.
  save_pages "$repository/pulls/$number" pull.json &&
    save_pages "$repository/pulls/$number/reviews?per_page=100" reviews.json &&
    save_pages "$repository/issues/$number/events?per_page=100" events.json &&
    save_pages "$repository/issues/$number/timeline?per_page=100" timeline.json
}

fetch || echo "The reviews are unknown. Fetching them takes curl, jq and the permission \"pull-requests: read\"."

# If the base cannot be found, the next step says so.
teams=$(cd "$GITHUB_WORKSPACE" &&
  "$VERIFIER" --list-teams "--repo=${REPO:-.}" "--reviews=$directory" ${BASE:+"--base=$BASE"} 2>/dev/null) || true
for team in $teams; do
  mkdir -p "teams/${team%/*}"
  save_pages "orgs/${team%/*}/teams/${team#*/}/members?per_page=100" "teams/$team.json" ||
    echo "The members of $team are unknown. The job's own token cannot read them: set \"github-token\"."
done
