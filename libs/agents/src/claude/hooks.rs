//! The hook entries that we put in Claude Code's settings.

use serde_json::{Value, json};

use scout_proto::layout::HOOK_BINARY;

/// Covers the decision model's longest deadline of 30 seconds, with room for a slow machine.
const TIMEOUT_SECONDS: u32 = 60;

/// An editor or a launcher often starts Claude Code without the user's shell profile.
const INSTALL_DIRS: &str = "$HOME/.cargo/bin:$HOME/.local/bin:/usr/local/bin:/opt/homebrew/bin";

const INSTALL_HINT: &str = "Frontier Scout guards this repository, but frontier-scout-hook is not installed. \
    Ask the user to install it: cargo install --locked --path . in a checkout of frontier-scout.";

/// Each event that we handle, with the group to put in its list under `hooks`.
/// They are the same at every level of settings, so that Claude Code runs them once.
pub fn entries() -> [(&'static str, Value); 8] {
    let run = format!("PATH=\"$PATH:{INSTALL_DIRS}\"; {HOOK_BINARY}");
    let hook =
        |command: &str| json!({"type": "command", "command": command, "timeout": TIMEOUT_SECONDS});
    let gate = format!("{run} || {{ [ $? = 127 ] && echo '{INSTALL_HINT}' >&2; exit 2; }}");
    let gate = json!({"type": "command", "command": gate, "timeout": TIMEOUT_SECONDS, "onFailure": "block"});
    let never_blocks = hook(&format!("{run} || true"));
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
        // Only the shim's own exit status 2 refuses a change; a missing shim gives 127, which does not.
        ("ConfigChange", json!({"hooks": [hook(&run)]})),
    ]
}

/// Whether one hook of a group runs our shim, as this or any other release would write it.
pub fn is_ours(hook: &Value) -> bool {
    let command = hook
        .get("command")
        .and_then(Value::as_str)
        .unwrap_or_default();
    let after_path = command
        .strip_prefix("PATH=")
        .and_then(|rest| rest.split_once("; "));
    let program = after_path
        .map_or(command, |(_, rest)| rest)
        .split_whitespace()
        .next();
    program.is_some_and(|program| program.rsplit('/').next() == Some(HOOK_BINARY))
}

/// Whether a group's matcher takes in everything. One with punctuation is an unanchored regular expression.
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
pub fn is_same_group(ours: &Value, group: &Value) -> bool {
    let has_only_known_keys = group
        .as_object()
        .is_some_and(|members| members.keys().all(|key| key == "matcher" || key == "hooks"));
    has_only_known_keys && applies_to_all(group) && group.get("hooks") == ours.get("hooks")
}

/// Whether these settings send every tool call to our shim and wait for its answer.
pub fn gates_every_call(settings: &Value) -> bool {
    let gates = |hook: &Value| {
        is_ours(hook) && hook.get("if").is_none() && hook.get("async").is_none_or(|it| it == false)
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

/// Whether the shim gets this `PATH` when Claude Code's own is `given`. The hook's command line appends to it.
pub fn path_came_from(path: &str, given: &str) -> bool {
    let appended = INSTALL_DIRS.split(':').count();
    path == given || path.rsplitn(appended + 1, ':').last() == Some(given)
}

/// Whether these settings hold every one of our hooks, exactly as this release writes it.
pub fn are_intact(settings: &Value) -> bool {
    let hooks_of = |group: &Value| {
        group
            .get("hooks")
            .and_then(Value::as_array)
            .cloned()
            .unwrap_or_default()
    };
    entries().iter().all(|(event, ours)| {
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

/// Whether this process runs inside Claude Code's sandbox, which confines commands but never a hook.
pub fn is_sandboxed() -> bool {
    std::env::var_os("SANDBOX_RUNTIME").is_some_and(|value| value == "1")
}
