//! The mistakes that make Claude Code drop a settings file whole, without a word in a headless run.

use serde_json::Value;

type Test = fn(&Value) -> bool;

/// Each kind of value, with the common keys that must be of it.
#[rustfmt::skip]
const TYPED_KEYS: [(&str, Test, &[&str]); 7] = [
    ("a string", Value::is_string, &[
        "$schema", "agent", "apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "language", "model",
        "otelHeadersHelper", "outputStyle", "plansDirectory",
    ]),
    ("true or false", Value::is_boolean, &[
        "alwaysThinkingEnabled", "autoMemoryEnabled", "disableAllHooks", "disableSkillShellExecution",
        "enableAllProjectMcpServers", "includeCoAuthoredBy", "respectGitignore", "skipWebFetchPreflight",
        "spinnerTipsEnabled",
    ]),
    ("a whole number above 0", is_count, &["cleanupPeriodDays"]),
    ("an object", Value::is_object, &["enabledPlugins", "env", "hooks", "permissions", "sandbox", "statusLine"]),
    ("a list", Value::is_array, &[
        "availableModels", "companyAnnouncements", "disabledMcpjsonServers", "enabledMcpjsonServers",
        "hooks.PermissionRequest", "hooks.PreToolUse", "permissions.additionalDirectories", "permissions.allow",
        "permissions.ask", "permissions.deny",
    ]),
    ("one of default, manual, acceptEdits, plan, dontAsk, auto and bypassPermissions", is_mode, &["permissions.defaultMode"]),
    ("\"disable\"", |value| value == "disable", &["permissions.disableBypassPermissionsMode"]),
];

fn is_count(value: &Value) -> bool {
    value
        .as_f64()
        .is_some_and(|number| number.fract() == 0.0 && number > 0.0)
}

fn is_mode(value: &Value) -> bool {
    [
        "default",
        "manual",
        "acceptEdits",
        "plan",
        "dontAsk",
        "auto",
        "bypassPermissions",
    ]
    .iter()
    .any(|mode| value == mode)
}

/// Why Claude Code would drop these settings, as a clause that follows "because".
pub(crate) fn fatal_fault(settings: &Value) -> Option<String> {
    let at = |key: &str| {
        key.split('.')
            .try_fold(settings, |parent, name| parent.get(name))
    };
    for (kind, is_of_kind, keys) in TYPED_KEYS {
        if let Some(key) = keys
            .iter()
            .find(|key| at(key).is_some_and(|value| !is_of_kind(value)))
        {
            return Some(format!("`{key}` is not {kind}"));
        }
    }
    ["hooks.PreToolUse", "hooks.PermissionRequest"]
        .into_iter()
        .find_map(|key| {
            let fault = at(key)?.as_array()?.iter().find_map(group_fault)?;
            Some(format!("an entry of `{key}` has {fault}"))
        })
}

fn group_fault(group: &Value) -> Option<&'static str> {
    if group
        .get("matcher")
        .is_some_and(|matcher| !matcher.is_string())
    {
        return Some("a `matcher` that is not a string");
    }
    let Some(hooks) = group.get("hooks").and_then(Value::as_array) else {
        return Some("no list of `hooks`");
    };
    hooks
        .iter()
        .find_map(|hook| match hook.get("type").and_then(Value::as_str) {
            Some("command") if !hook.get("command").is_some_and(Value::is_string) => {
                Some("no `command`")
            }
            _ if hook
                .get("timeout")
                .is_some_and(|seconds| seconds.as_f64().is_none_or(|seconds| seconds <= 0.0)) =>
            {
                Some("a `timeout` that is not a positive number")
            }
            _ if hook
                .get("onFailure")
                .is_some_and(|action| action != "continue" && action != "block") =>
            {
                Some("an `onFailure` that is neither \"continue\" nor \"block\"")
            }
            Some("command" | "prompt" | "agent" | "http" | "mcp_tool") => None,
            _ => Some("no known `type`"),
        })
}
