//! Finds rules that can never apply, or that allow far more than they seem to.

use crate::judge::rules::{Match, Pattern, WidePatterns};
use crate::programs::stakes::listing::certain_stake;
use crate::programs::{CommandLine, Stake};
use crate::values::Argument;
use scout_policy::{Effective, Gate, Key, LoadedPolicy, PathClass, Policy, PolicyError};
use scout_proto::call::Action;

/// A remark on one item of a list in the policy.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Warning {
    /// The list.
    pub key: Key,
    /// The item in it.
    pub item: String,
    /// A whole sentence, which names the item.
    pub message: String,
}

impl Warning {
    /// Whether the rule does nothing. The only other kind is one that lets any code run.
    pub fn never_applies(&self) -> bool {
        !runs_anything(&self.item)
    }
}

/// Checks the lists of one policy file. `action_of` says what the agent's tool of some name does.
pub fn lint(loaded: &LoadedPolicy, action_of: fn(&str) -> Action) -> Vec<Warning> {
    let policy = loaded.policy();
    let blocked = WidePatterns::new(policy);
    let mut warnings = Vec::new();
    let mut check = |key, items: &[String], fault: &dyn Fn(&str) -> Option<String>| {
        let warning = |item: &String| {
            let fault = never_matches(key, item)
                .map(|why| format!("never applies: {why}"))
                .or_else(|| fault(item))?;
            Some(Warning {
                key,
                item: item.clone(),
                message: format!("`{item}` {fault}"),
            })
        };
        warnings.extend(items.iter().filter_map(warning));
    };
    check(
        Key::AllowedShellCommands,
        &policy.allowed_shell_commands,
        &|rule| listed_command(rule, &blocked),
    );
    check(
        Key::BlockedShellCommands,
        &policy.blocked_shell_commands,
        &|rule| wide_pattern_fault(rule).map(|why| format!("never applies: {why}")),
    );
    check(Key::CommandWrappers, &policy.command_wrappers, &|rule| {
        Pattern::words(rule)
            .is_none()
            .then(|| NOT_ONE_COMMAND.into())
    });
    check(Key::AllowedTools, &policy.allowed_tools, &|tool| {
        allowed_tool(tool, &action_of(tool), policy).map(|why| format!("never applies: {why}"))
    });
    check(Key::BlockedTools, &policy.blocked_tools, &|tool| {
        misspelt_tool(tool).map(|why| format!("never applies: {why}"))
    });
    check(Key::AskTools, &policy.ask_tools, &|tool| {
        misspelt_tool(tool).map(|why| format!("never applies: {why}"))
    });
    check(
        Key::McpServerAllowlist,
        &policy.mcp_server_allowlist,
        &|server| {
            (server.trim() != server || server.contains('*'))
                .then(|| "never applies: write the server's exact name".into())
        },
    );
    check(Key::AllowedFileGlobs, &policy.allowed_file_globs, &|glob| {
        allowed_glob(glob, loaded)
    });
    check(Key::ReadableGlobs, &policy.readable_globs, &|glob| {
        let advice = "never applies: a place outside the repository starts with `/` or `~/`";
        let is_on_drive = glob.get(1..3) == Some(":/");
        (!glob.starts_with('/') && !glob.starts_with("~/") && !is_on_drive).then(|| advice.into())
    });
    check(Key::AskShellCommands, &policy.ask_shell_commands, &|_| None);
    check(Key::ProtectedBranches, &policy.protected_branches, &|_| {
        None
    });
    warnings
}

/// Why an item is written in a language that its list does not speak, if it is.
fn never_matches(key: Key, item: &str) -> Option<&'static str> {
    const NO_BRANCHES: [&str; 5] = [
        "origin/",
        "upstream/",
        "remotes/",
        "refs/remotes/",
        "refs/tags/",
    ];
    let is_command = matches!(
        key,
        Key::AllowedShellCommands
            | Key::BlockedShellCommands
            | Key::AskShellCommands
            | Key::CommandWrappers
    );
    if item.starts_with('!') {
        Some("`!` makes no exception here; list only what the key is for")
    } else if is_command && item.split(' ').any(|word| word.ends_with('*')) {
        Some(WILDCARD)
    } else if key == Key::ProtectedBranches && NO_BRANCHES.iter().any(|it| item.starts_with(it)) {
        Some("write the branch's own name, without a remote, such as `prod`")
    } else {
        None
    }
}

/// A pattern in `ask_shell_commands` that matches nothing would let through what it was meant to
/// stop.
pub(crate) fn refuse_dead_ask_patterns(effective: &Effective) -> Result<(), PolicyError> {
    for pattern in &effective.policy().ask_shell_commands {
        if let Some(help) = wide_pattern_fault(pattern) {
            let message = "a pattern in `ask_shell_commands` can match no command";
            return Err(effective.fault_in(Key::AskShellCommands, pattern, message, help));
        }
    }
    Ok(())
}

const NOT_ONE_COMMAND: &str = "never applies: write the first words of one command, with plain \
    spaces and no operator, redirect or variable";
const WILDCARD: &str = "`*` is no wildcard here, and a pattern covers further arguments by itself";

fn has_wildcard(words: &[String]) -> bool {
    words.last().is_some_and(|last| last.ends_with('*'))
}

fn listed_command(rule: &str, blocked: &WidePatterns) -> Option<String> {
    let Some(words) = Pattern::words(rule) else {
        return Some(NOT_ONE_COMMAND.into());
    };
    let words = Argument::all(&words);
    let line = CommandLine::of(&words);
    for found in blocked.matches(&line, None, &[]) {
        if let Match::Sure(rule) = found
            && rule.blocks
            && !rule.spares_disposables
        {
            let blocking = &rule.text;
            return Some(format!(
                "never applies: `{blocking}` in `blocked_shell_commands` blocks all that it matches"
            ));
        }
    }
    runs_anything(rule)
        .then(|| "lets the agent run any code unprompted: list the commands that you need, with their arguments".into())
}

fn runs_anything(rule: &str) -> bool {
    Pattern::words(rule).is_some_and(|words| certain_stake(&words) == Stake::RunsAnything)
}

fn wide_pattern_fault(rule: &str) -> Option<&'static str> {
    match Pattern::parse(rule) {
        None => Some("write a command's words with plain spaces, `a | b` or `> file`"),
        Some(Pattern::Stages(stages)) if stages.iter().any(|words| has_wildcard(words)) => {
            Some(WILDCARD)
        }
        Some(_) => None,
    }
}

fn allowed_tool(tool: &str, action: &Action, policy: &Policy) -> Option<&'static str> {
    if policy.blocked_tools.iter().any(|blocked| blocked == tool) {
        return Some("it is in `blocked_tools` too");
    }
    match action {
        Action::Network { .. } if policy.has_gate(Gate::Network) => {
            Some("the `network` gate asks for it all the same")
        }
        Action::Mcp { .. } if globset::Glob::new(tool).is_err() => Some("it is no valid glob"),
        Action::Mcp { .. } => misspelt_tool(tool),
        Action::Shell { .. } => Some("commands go by `allowed_shell_commands`"),
        Action::Write { .. } => Some("writes go by `allowed_file_globs`"),
        _ if tool.contains('*') => Some("`*` is a wildcard only after `mcp__`"),
        _ => misspelt_tool(tool),
    }
}

/// A policy names an agent's own tools in `CamelCase`, and the others start with `mcp__`.
fn misspelt_tool(tool: &str) -> Option<&'static str> {
    let is_glob = tool.contains(['*', '?', '[', '{']);
    let is_camel_case = tool.starts_with(char::is_uppercase)
        && (tool.contains(char::is_lowercase) || tool.len() < 4);
    if tool.contains(|next: char| next.is_whitespace() || "().:".contains(next) || !next.is_ascii())
    {
        Some("write a tool's plain name, with no space, dot or parentheses")
    } else {
        (!is_glob && !is_camel_case && !tool.starts_with("mcp__"))
            .then_some("a tool's name has a set case, as in `WebFetch`")
    }
}

/// Only a plain path or a whole directory can be shown to be protected throughout.
fn allowed_glob(glob: &str, loaded: &LoadedPolicy) -> Option<String> {
    let path = glob.trim_start_matches('/').replace("/**", "/any file");
    if path.contains(['*', '?', '[', '{']) || !glob.contains('/') {
        return None;
    }
    let PathClass::Protected(rule) = loaded.scope().classify(&path) else {
        return None;
    };
    Some(format!(
        "never applies: `{rule}` is protected, and protected beats allowed"
    ))
}
