#!/usr/bin/env bash
# The regression matrix, which matrix.rs runs through our verifier and the interop tests through frontier-scout 2.2.0.
# With no argument it lists the cases. With a name it builds that case in the current, empty repository, and prints:
#   expect VERDICT CODE...    our result
#   reference VERDICT CODE... the result of 2.2.0, where it differs on purpose, and `because`, the reason
#   argument WORD             for verify-pr, after `--base=main`
set -euo pipefail

POLICY=frontier-scout.policy.json
LOCK=policy.lock.json
RECEIPTS=frontier-scout-receipts
OTHER_HASH=$(printf '%064d' 0)
OUTSIDE=SCOPE_OUTSIDE_ALLOWED PROTECTED=PROTECTED_NO_RECEIPT ABSENT=RECEIPT_ABSENT
UNSIGNED=APPROVAL_UNAUTHENTICATED EDITED=POLICY_CHANGED_IN_PR

expect() { echo "expect $*"; }
reference() { echo "reference $*"; }
because() { echo "because $*"; }
argument() { printf 'argument %s\n' "$@"; }

write() { mkdir -p "$(dirname "$1")" && printf '%s' "${2-text}" >"$1"; }
add() { write "$@" && git add -f -- "$1"; }
# Goes straight to the index, since not every file system takes every name.
entry() { git update-index --add --cacheinfo "$1,$2,$3"; }
add_name() { entry 100644 "$(git hash-object -w --stdin <<<text)" "$1"; }
link() { mkdir -p "$(dirname "$2")" && ln -sfn "$1" "$2" && git add -f "$2"; }
submodule() { entry 160000 "$(printf '%040d' "$2")" "$1"; }
commit() { git commit -q --allow-empty -m "${1:-change}"; }
branch() { commit base && git checkout -q -b feature; }
on_main() { git checkout -q main && "$@" && commit "on main" && git checkout -q feature; }

# Takes the canonical text, whose plain SHA-256 is the policy's hash.
policy_text() {
  HASH=$(printf '%s' "$1" | { sha256sum 2>/dev/null || shasum -a 256; } | cut -c1-64)
  add $POLICY "$1" && add $LOCK "{\"policy_sha256\":\"$HASH\"}"
}
policy() { policy_text "{\"allowed_file_globs\":[$1],\"protected_file_globs\":[$2]}"; }
usual_policy() { policy "\"src/**\",\"$RECEIPTS/*.json\"" '"infra/**"'; }
start() { usual_policy && add src/a one && add infra/main.tf two && add notes three && branch; }
start_with() { policy "$@" && branch; }
change() { add "$@" && commit; }
# receipt NAME DECISION PATH [TOOL [HASH]]
receipt() {
  write "$RECEIPTS/$1.json" "{\"receipt_id\":\"$1\",\"kind\":\"agent-action\",\"decision\":\"$2\",
    \"files_considered\":[\"$3\"],\"tool_name\":\"${4:-Write}\",\"policy_hash\":\"${5-$HASH}\"}"
}
bad_receipt() { start && change src/a && write $RECEIPTS/r.json "$1" && expect fail $ABSENT RECEIPT_MALFORMED; }
action_with() { echo "{\"receipt_id\":\"r\",\"kind\":\"agent-action\",\"policy_hash\":\"x\",$1}"; }

# Kinds of change
case_nothing_changed() { start && expect pass; }
case_allowed_edit() { start && change src/a && expect pass $ABSENT; }
case_allowed_edit_with_receipt() { start && change src/a && receipt r allow src/a && expect pass; }
case_out_of_scope_edit() { start && change notes && expect fail $OUTSIDE; }
case_protected_edit() { start && change infra/main.tf && expect fail $PROTECTED; }
case_protected_edit_with_receipt() { start && change infra/main.tf && receipt r allow infra/main.tf && expect unverified $UNSIGNED; }
case_fail_outranks_unverified() { start && add notes && change infra/x && receipt r ask infra/x && expect fail $UNSIGNED $OUTSIDE; }
case_receipt_does_not_excuse_scope() { start && change notes && receipt r allow notes && expect fail $OUTSIDE; }
case_advisory() { start && change notes && argument --advisory && expect fail $OUTSIDE; }
case_rename_within_scope() { start && git mv src/a src/b && commit && expect pass $ABSENT; }
case_rename_out_of_scope() { start && git mv src/a b && commit && expect fail $ABSENT $OUTSIDE; }
case_rename_from_protected() { start && git mv infra/main.tf src/b && commit && expect fail $PROTECTED $ABSENT; }
case_deletion() { start && git rm -q notes && commit && expect fail $OUTSIDE; }
case_mode_change() { start && git update-index --chmod=+x infra/main.tf && commit && expect fail $PROTECTED; }
case_type_change() { start && link src/a notes && commit && expect fail $OUTSIDE; }
case_binary_change() { start && printf '\0\1\2' >notes && git add notes && commit && expect fail $OUTSIDE; }
case_submodule_bump() { submodule lib 1 && start && submodule lib 2 && commit && expect fail $OUTSIDE; }
case_name_with_tab_and_newline() { start && add_name $'out\ta\nsrc/b' && commit && expect fail $OUTSIDE; }
case_name_that_is_not_utf8() { start && add_name $'src/\xff' && add_name $'\xfe' && commit && expect fail $ABSENT $OUTSIDE; }
case_uncommitted_work() { start && add notes && write other && expect pass; }
case_base_has_moved_on() { start && change src/a && on_main add notes && expect pass $ABSENT; }
case_empty_allowed_list() { start_with '' '' && change src/a && expect fail $OUTSIDE; }
case_sha256_repository() {
  rm -rf .git && git init -q -b main --object-format=sha256
  start && add src/a && change notes && expect fail $ABSENT $OUTSIDE
}

# Globs
whole_path() { reference pass $ABSENT && because "an allowed glob matches the whole path, and \`*\` stops at a slash"; }
case_allowed_name_deeper_down() { start && change vendor/src/x && expect fail $OUTSIDE && whole_path; }
case_allowed_name_among_actions() { start && change .github/actions/src/x.js && expect fail $OUTSIDE && whole_path; }
case_backslashes_in_a_name() { start && add_name 'evil\src\x' && commit && expect fail $OUTSIDE && whole_path; }
case_star_stops_at_a_slash() { start_with '"src/*.py"' '' && change src/a/b/c.py && expect fail $OUTSIDE && whole_path; }
case_protected_at_any_depth() { start && change src/infra/x && expect fail $PROTECTED; }
protects() {
  start_with '"**"' "\"$1\"" && change "$2" && expect fail $PROTECTED
  reference pass $ABSENT && because "a protected glob matches in every way that its author can have meant"
}
case_protected_rooted() { protects '/infra/**' infra/x; }
case_protected_dot_slash() { protects './infra/**' infra/x; }
case_protected_directory() { protects infra/ infra/x; }
case_protected_braces() { protects '**/*.{pem,key}' src/a.key; }
case_protected_no_directory_between() { protects 'src/**/key.py' src/key.py; }
case_protected_other_letter_case() { protects 'infra/**' INFRA/x; }
case_hook_script() {
  start_with '"**/*.py"' '' && change .claude/hooks/_fs_guard.py && expect fail $PROTECTED
  reference pass $ABSENT && because "the guard's own files are always protected"
}
case_submodule_in_place_of_protected_directory() {
  start_with '"**"' '"deploy/**"' && submodule deploy 1 && commit && expect fail $PROTECTED
  reference pass $ABSENT && because "a submodule or symlink supplies the protected files beneath its name"
}

# The policy and the lock
case_branch_widens_its_policy() { start && policy '"**"' '' && change notes && expect fail $EDITED $PROTECTED $OUTSIDE; }
case_branch_edits_policy_with_receipts() {
  start && receipt a ask $POLICY && receipt b ask $LOCK && policy '"**"' '' && commit && expect unverified $UNSIGNED $EDITED
}
leaves_behind() {
  expect fail $UNSIGNED $EDITED "$1"
  reference unverified $UNSIGNED $EDITED && because "once merged, this would fail every later pull request"
}
case_branch_breaks_policy() { start && change $POLICY '{' && receipt r ask $POLICY && leaves_behind POLICY_MALFORMED; }
case_branch_forgets_lock() { start && change $POLICY '{}' && receipt r ask $POLICY && leaves_behind POLICY_DRIFT; }
case_branch_breaks_lock() { start && change $LOCK '[]' && receipt r ask $LOCK && leaves_behind POLICY_LOCK_MALFORMED; }
case_branch_deletes_lock() { start && git rm -q $LOCK && commit && receipt r ask $LOCK && leaves_behind POLICY_LOCK_MISSING; }
case_branch_adds_first_policy() { branch && usual_policy && commit && expect fail POLICY_LOCK_MISSING POLICY_MISSING; }
case_base_without_lock() { start && on_main git rm -q $LOCK && expect fail POLICY_LOCK_MISSING; }
case_base_without_policy() { start && on_main git rm -q $POLICY && expect fail POLICY_MISSING; }
case_base_with_bad_lock() { start && on_main add $LOCK '{"policy_sha256":"abc"}' && expect fail POLICY_LOCK_MALFORMED; }
case_base_with_bad_policy() { start && on_main add $POLICY '[' && expect fail POLICY_MALFORMED; }
case_base_with_linked_policy() { start && on_main link '{}' $POLICY && expect fail POLICY_MALFORMED; }
case_base_has_drifted() { start && on_main add $POLICY '{}' && expect fail POLICY_DRIFT; }
case_base_tightened_meanwhile() { start && change src/a && on_main policy '"docs/**"' '' && expect fail $OUTSIDE; }
refused_policy() { expect fail POLICY_MALFORMED && reference pass && because "a rule is never dropped in silence"; }
case_misspelt_key() { policy_text '{"protected_file_glob":["infra/**"]}' && branch && refused_policy; }
case_duplicate_key() {
  policy '"**"' '' && add $POLICY '{"allowed_file_globs":[],"allowed_file_globs":["**"],"protected_file_globs":[]}'
  branch && refused_policy
}
case_respelt_number() {
  policy_text '{"decision_model":{"timeout_seconds":3.0}}' && add $POLICY '{"decision_model":{"timeout_seconds":3}}'
  branch && expect pass && reference fail POLICY_DRIFT && because "a formatter's 3 for 3.0 is the same policy"
}
case_policy_saved_on_windows() {
  policy_text '{"version":1}' && add $POLICY $'\xef\xbb\xbf{\r\n\t"version": 1\r\n}\r\n' && branch && expect pass
  reference fail POLICY_MALFORMED && because "a byte order mark is accepted"
}
case_repo_with_nested_policy() {
  add src/$POLICY '{}' && start && change src/a && argument --repo=src && expect unverified DIFF_FAILED
  reference pass $ABSENT && because "only the root's policy applies, so a nested one is refused and not ignored"
}

# Receipts
case_receipt_in_branch() { start && receipt r allow src/a && git add $RECEIPTS && change src/a && expect pass $ABSENT RECEIPT_IN_PR; }
case_receipt_by_glob() {
  start && change infra/x && receipt r ask infra/x && mv $RECEIPTS ../kept
  argument '--receipts=../kept/*.json' && expect unverified $UNSIGNED
}
case_receipt_glob_matches_nothing() { start && receipt r deny src/a && change src/a && argument '--receipts=no/*' && expect pass $ABSENT; }
case_receipt_of_the_old_hook() {
  start && change infra/x && receipt r ask "$PWD/infra/x" && mkdir .frontier-scout && mv $RECEIPTS .frontier-scout/receipts
  expect unverified $UNSIGNED
}
case_receipt_not_json() { bad_receipt '{'; }
case_receipt_empty() { bad_receipt ''; }
case_receipt_not_an_object() { bad_receipt '["r","agent-action","allow",null,"x"]'; }
case_receipt_not_utf8() { bad_receipt $'{"receipt_id":"\xff"}'; }
case_receipt_without_id() { bad_receipt '{"receipt_id":"","kind":"static-policy-assessment"}'; }
case_receipt_of_unknown_kind() { bad_receipt '{"receipt_id":"r","kind":"approval"}'; }
case_receipt_without_decision() { bad_receipt "$(action_with '"verdict":"allow"')"; }
case_receipt_with_bad_decision() { bad_receipt "$(action_with '"decision":"approved"')"; }
case_receipt_with_bad_verdict() { bad_receipt "$(action_with '"decision":"allow","verdict":"yes"')"; }
case_receipt_with_bad_files() { bad_receipt "$(action_with '"decision":"allow","files_considered":"src/a"')"; }
case_receipt_too_large() { bad_receipt "$(action_with '"decision":"allow"')$(printf '%1000000s' '')"; }
case_receipt_nested_deeply() {
  bad_receipt "$(printf '%0200000d' 0 | tr 0 '[')" && reference crash && because "a bad receipt is a finding"
}
case_receipt_without_hash() { start && change src/a && receipt r allow src/a Write '' && expect fail RECEIPT_POLICY_HASH_MISSING; }
case_receipt_of_a_static_check() {
  start && change infra/x
  write $RECEIPTS/r.json '{"receipt_id":"r","kind":"static-policy-assessment","files_considered":["infra/x"]}'
  expect fail $PROTECTED RECEIPT_NOT_ACTION
}
case_receipt_stale() { start && change src/a && receipt r allow src/a Write "$OTHER_HASH" && expect fail RECEIPT_STALE; }
case_receipt_stale_but_unrelated() {
  start && receipt r allow src/old Write "$OTHER_HASH" && expect pass
  reference fail RECEIPT_STALE && because "a stale receipt fails only when it names a changed path"
}
case_receipt_from_before_the_base_changed_its_policy() {
  start && change src/a && receipt r allow src/a && on_main policy '"src/**"' '' && expect pass
  reference fail RECEIPT_STALE && because "the base held that policy while the branch was open"
}
inherited() { because "a receipt that came from the base speaks of another branch"; }
case_inherited_deny() {
  usual_policy && receipt r deny src/a && git add $RECEIPTS && start && change src/a && expect pass $ABSENT
  reference fail RECEIPT_DENY_BYPASS && inherited
}
case_inherited_allow() {
  usual_policy && receipt r allow infra/x && git add $RECEIPTS && start && change infra/x && expect fail $PROTECTED
  reference unverified $UNSIGNED && inherited
}
case_branch_edits_inherited_receipt() {
  usual_policy && receipt r allow src/a && git add $RECEIPTS && start && change $RECEIPTS/r.json '{'
  expect fail $ABSENT RECEIPT_IN_PR RECEIPT_MALFORMED
}
case_deny_bypassed() { start && change src/a && receipt r deny src/a && expect fail RECEIPT_DENY_BYPASS; }
case_deny_then_unanswered_ask() { start && change src/a && receipt a deny src/a && receipt b ask src/a && expect fail RECEIPT_DENY_BYPASS; }
case_deny_then_allowed_edit() {
  start && change src/a && receipt a deny src/a && receipt b allow src/a Edit && expect pass
  reference fail RECEIPT_DENY_BYPASS && because "a permitted write accounts for the change"
}
case_protected_change_only_read() {
  start && change infra/x && receipt r allow infra/x Read && expect fail $PROTECTED
  reference unverified $UNSIGNED && because "reading a file does not account for changing it"
}

# The base
case_base_empty() { start && argument --base= && expect unverified DIFF_BASE_INVALID; }
case_base_like_an_option() { start && argument --base=--output=x && expect unverified DIFF_BASE_INVALID; }
case_base_with_control_character() { start && argument $'--base=main\t' && expect unverified DIFF_BASE_INVALID; }
case_base_not_fetched() { start && argument --base=origin/main && expect unverified DIFF_FAILED; }
case_base_is_a_range() { start && change notes && argument --base=main..feature && expect unverified DIFF_FAILED; }
case_base_unrelated() {
  start && git checkout -q --orphan other && commit && expect unverified DIFF_FAILED
  reference unverified DIFF_FAILED && because "without a diff the policy is not read, and policy_source says so"
}
case_base_is_a_tag() { start && git tag v1 && change notes && argument --base=v1 && expect fail $OUTSIDE; }
case_base_is_a_commit() { start && change notes && argument "--base=$(git rev-parse --short main)" && expect fail $OUTSIDE; }
case_base_is_relative() { start && change notes && argument --base=feature~1 && expect fail $OUTSIDE; }
shadowed() { reference pass && because "a tag never stands in for a branch"; }
case_tag_shadows_remote_branch() {
  start && git update-ref refs/remotes/origin/main main && change notes && git tag origin/main
  argument --base=origin/main && expect fail $OUTSIDE && shadowed
}
case_tag_shadows_local_branch() { start && change notes && git tag main && expect fail $OUTSIDE && shadowed; }
case_tag_poses_as_unfetched_branch() {
  start && change notes && git tag origin/main && argument --base=origin/main && expect unverified DIFF_FAILED && shadowed
}
case_tag_poses_as_full_ref() {
  start && change notes && git tag refs/remotes/origin/main
  argument --base=refs/remotes/origin/main && expect unverified DIFF_FAILED && shadowed
}
case_tag_poses_as_branch_that_is_only_remote() {
  start && git update-ref refs/remotes/origin/next main && change notes && git tag next
  argument --base=next && expect unverified DIFF_FAILED && shadowed
}
case_local_branch_poses_as_unfetched_branch() {
  start && change notes && git branch -m origin/main && argument --base=origin/main && expect unverified DIFF_FAILED
  reference pass && because "the branch under review never stands in for a remote one"
}
case_tag_named_like_the_whole_commit() {
  start && change notes && id=$(git rev-parse main) && git tag "$id" && argument "--base=$id" && expect fail $OUTSIDE
}
case_tag_poses_as_commit() {
  start && change notes && id=$(git rev-parse --short=8 main) && git tag "$id"
  argument "--base=$id" && expect unverified DIFF_FAILED && shadowed
}

# A checkout that tries to hide a change
case_submodule_ignored_on_base() {
  add .gitmodules $'[submodule "lib"]\npath = lib\nurl = ./lib\nignore = all\n' && submodule lib 1 && start
  submodule lib 2 && commit && expect fail $OUTSIDE && reference pass && because ".gitmodules has no say"
}
case_submodule_ignored_by_branch() {
  submodule lib 1 && start_with '".gitmodules"' '' && submodule lib 2
  change .gitmodules $'[submodule "lib"]\npath = lib\nurl = ./lib\nignore = all\n'
  expect fail $ABSENT $OUTSIDE && reference pass $ABSENT && because ".gitmodules has no say"
}
case_replace_ref() {
  start && change notes && git replace HEAD "$(git commit-tree -p main -m empty 'main^{tree}')"
  expect fail $OUTSIDE && reference pass && because "replace refs are ignored"
}
case_graft() {
  start && change notes && on_main true && echo "$(git rev-parse main) $(git rev-parse HEAD)" >.git/info/grafts
  expect fail $OUTSIDE && reference pass && because "grafts are ignored"
}
case_attributes() { start_with '".gitattributes"' '' && add notes && change .gitattributes '* -diff export-ignore' && expect fail $ABSENT $OUTSIDE; }

if [[ $# == 0 ]]; then compgen -A function case_ | cut -c6-; else "case_$1"; fi
