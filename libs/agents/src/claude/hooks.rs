//! The hook entries that we put in Claude Code's settings.

use scout_proto::Agent;
use scout_proto::layout::HOOK_BINARY;
use serde_json::{Value, json};

use crate::setup::SharedJson;
use crate::setup::hook_command::{self, INSTALL_DIRECTORIES, TIMEOUT_SECONDS, WhenMissing};

const WHEN_MISSING: WhenMissing = WhenMissing {
    // Claude Code then shows this reason, and not our whole command line before it.
    refusal: Some(
        r#"{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"%s"}}"#,
    ),
    warning: Some(r#"{"systemMessage":"%s"}"#),
    no_opinion: None,
    drops_stderr: false,
    fills_in_variables: false,
};

/// The lines with which 3.1.0 and 3.0.0 gated calls. They still guard where there is a POSIX shell.
const EARLIER_GATES: &str = include_str!("earlier_gates.txt");

/// Whether some release wrote just this line for the events that a call waits on.
pub(super) fn is_exact_gate(command: &str) -> bool {
    command == hook_command::gating(Agent::Claude, WHEN_MISSING)
        || EARLIER_GATES.lines().any(|line| line == command)
}

/// Each event that we handle, with the group to put in its list under `hooks`.
pub(super) type Entries = [(&'static str, Value); 8];

/// This release's entries. They are the same at every level of settings, so that Claude Code runs
/// them once.
pub(super) fn entries() -> Entries {
    entries_with(
        &hook_command::gating(Agent::Claude, WHEN_MISSING),
        &hook_command::never_blocking(Agent::Claude),
        &hook_command::plain(Agent::Claude),
    )
}

/// The entries of each earlier release.
fn earlier_entries() -> impl Iterator<Item = Entries> {
    let plain = format!("{}; {HOOK_BINARY}", hook_command::path_assignment());
    let gates = EARLIER_GATES.lines();
    gates.map(move |gate| entries_with(gate, &format!("{plain} || true"), &plain))
}

fn entries_with(gating_command: &str, never_blocking: &str, plain: &str) -> Entries {
    let hook =
        |command: &str| json!({"type": "command", "command": command, "timeout": TIMEOUT_SECONDS});
    let gate = json!({"type": "command", "command": gating_command, "timeout": TIMEOUT_SECONDS, "onFailure": "block"});
    let never_blocks = hook(never_blocking);
    [
        ("PreToolUse", json!({"matcher": "*", "hooks": [gate]})),
        ("PreSkillShellCommand", json!({"hooks": [gate]})),
        (
            "PostToolUse",
            json!({"matcher": "*", "hooks": [never_blocks]}),
        ),
        (
            "PostToolUseFailure",
            json!({"matcher": "*", "hooks": [never_blocks]}),
        ),
        ("SessionStart", json!({"hooks": [never_blocks]})),
        ("UserPromptSubmit", json!({"hooks": [never_blocks]})),
        ("Stop", json!({"hooks": [never_blocks]})),
        // Only the shim's own exit status 2 refuses a change; a missing shim gives 127, which does
        // not.
        ("ConfigChange", json!({"hooks": [hook(plain)]})),
    ]
}

/// Whether a group's matcher takes in everything. One with punctuation is an unanchored regular
/// expression.
fn applies_to_all(group: &Value) -> bool {
    let Some(matcher) = group.get("matcher") else {
        return true;
    };
    let Some(matcher) = matcher.as_str() else {
        return false;
    };
    let unanchored = matcher.strip_prefix('^').unwrap_or(matcher);
    let unanchored = unanchored.strip_suffix('$').unwrap_or(unanchored);
    matches!(matcher, "" | "*" | ".") || matches!(unanchored, ".*" | ".+" | "(.*)" | "(.+)")
}

/// Whether a group is this one of [`entries`], however its matcher spells "everything".
pub(crate) fn is_same_group(ours: &Value, group: &Value) -> bool {
    let has_only_known_keys = group
        .as_object()
        .is_some_and(|members| members.keys().all(|key| key == "matcher" || key == "hooks"));
    has_only_known_keys && applies_to_all(group) && group.get("hooks") == ours.get("hooks")
}

/// Whether these settings send every tool call to our shim and wait for its answer.
pub(crate) fn gates_every_call(settings: &Value) -> bool {
    let gates = |hook: &Value| {
        SharedJson::is_our_hook(hook)
            && hook.get("if").is_none()
            && hook.get("async").is_none_or(|it| it == false)
    };
    let groups = settings
        .pointer("/hooks/PreToolUse")
        .and_then(Value::as_array)
        .into_iter()
        .flatten();
    groups
        .filter(|group| applies_to_all(group))
        .filter_map(|group| group.get("hooks")?.as_array())
        .flatten()
        .any(gates)
}

/// Whether the shim gets this `PATH` when Claude Code's own is `given`. The hook's command line
/// appends to it.
pub(crate) fn path_came_from(path: &str, given: &str) -> bool {
    let appended = INSTALL_DIRECTORIES.split(':').count();
    path == given || path.rsplitn(appended + 1, ':').last() == Some(given)
}

/// Whether these settings hold every one of our hooks, exactly as one release writes it.
pub(crate) fn are_intact(settings: &Value) -> bool {
    hold(settings, &entries()) || earlier_entries().any(|earlier| hold(settings, &earlier))
}

fn hold(settings: &Value, entries: &Entries) -> bool {
    let hooks_of = |group: &Value| {
        group
            .get("hooks")
            .and_then(Value::as_array)
            .cloned()
            .unwrap_or_default()
    };
    entries.iter().all(|(event, ours)| {
        let mut groups = settings
            .pointer(&format!("/hooks/{event}"))
            .and_then(Value::as_array)
            .into_iter()
            .flatten();
        groups.any(|group| {
            applies_to_all(group) && hooks_of(ours).iter().all(|it| hooks_of(group).contains(it))
        })
    })
}

/// Whether this process runs inside Claude Code's sandbox, which confines commands but never a
/// hook.
pub(crate) fn is_sandboxed() -> bool {
    std::env::var_os("SANDBOX_RUNTIME").is_some_and(|value| value == "1")
}
