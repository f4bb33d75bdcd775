//! Judges a call by the kind of its tool.

use crate::judge::paths::{Access, Directory, as_written, could_name_secret};
use crate::judge::{Judge, Ruling, Writing, mcp};
use crate::{Cause, Client, Effect, Fetch, Method, Request, Target, Unknown, powershell, shell};
use scout_policy::{Gate, Key};
use scout_proto::call::{Action, Call, Dialect, FETCH_TOOL, WRITE_TOOL};
use std::path::{Path, PathBuf};

pub(crate) fn judge_call(judge: &mut Judge, call: &Call) {
    let tool = call.tool.as_str();
    let lists = [
        (
            &judge.rules.blocked_tools,
            Key::BlockedTools,
            Cause::BlockedTool,
        ),
        (
            judge.effective.ask_tools(),
            Key::AskTools,
            Cause::AlwaysAskTool,
        ),
    ];
    for (globs, key, cause) in lists {
        if let Some(rule) = call.names().find_map(|name| globs.find(name)) {
            judge.record(
                Ruling::new(Effect::Tool(tool.to_owned()), cause).by(key, rule),
                None,
            );
        }
    }
    if call.leaves_sandbox {
        judge.note(Effect::Tool(tool.to_owned()), Cause::Unsandboxed, None);
    }
    for action in call.actions() {
        judge_action(judge, call, action);
    }
    judge.look_at_text(call);
}

fn judge_action(judge: &mut Judge, call: &Call, action: &Action) {
    let tool = call.tool.as_str();
    match action {
        Action::Shell {
            command,
            directory,
            dialect,
        } => match dialect {
            Dialect::Posix => shell::judge_command(judge, command, directory.as_deref()),
            Dialect::PowerShell { is_on_windows } => {
                powershell::judge_command(judge, command, directory.as_deref(), *is_on_windows)
            }
        },
        Action::Read { path } => file(judge, Access::Read, path),
        Action::Write { path } => {
            let writes_whole = call.names().any(|name| name == WRITE_TOOL);
            let writing = if writes_whole {
                Writing::Replaces
            } else {
                Writing::Edits
            };
            judge.writing(writing, |judge| file(judge, Access::Write, path));
        }
        Action::Search {
            path,
            glob,
            reads_contents,
        } => {
            search(
                judge,
                path.as_deref().unwrap_or("."),
                glob.as_deref(),
                *reads_contents,
            );
            if *reads_contents
                && let Some(place) = with_home(judge, path.as_deref().unwrap_or(".").trim())
            {
                judge.search_tool_for_secrets(call, &place, glob.as_deref().unwrap_or(""));
            }
        }
        Action::Network { target } => network(judge, call, target),
        Action::Mcp { server } => mcp::judge_call(judge, call, server.as_deref()),
        Action::Bookkeeping => judge.note(Effect::Tool(tool.to_owned()), Cause::Bookkeeping, None),
        Action::Other => {
            by_name(judge, Effect::Tool(tool.to_owned()), call);
            if !call.mcp_names.is_empty() {
                mcp::judge_arguments_alone(judge, call);
            }
        }
        Action::Malformed { field } => {
            judge.note(
                Effect::Unknown(Unknown::MissingField(field)),
                Cause::Malformed,
                None,
            );
        }
    }
}

fn network(judge: &mut Judge, call: &Call, target: &str) {
    let is_url = call.names().any(|name| name == FETCH_TOOL);
    let fetch = if is_url {
        Fetch::of_url(Method::Get, target)
    } else {
        None
    };
    let allowed_by = fetch.as_ref().and_then(|fetch| judge.rule_for_host(fetch));
    let client = Client::Tool(call.tool.clone());
    let effect = Effect::Request(Request { client, fetch });
    let is_gated = judge.policy.has_gate(Gate::Network);
    let may_pass_gate = || {
        judge
            .effective
            .is_repository_rule_alone(Key::ApprovalGates, "network")
    };
    let ruling = match allowed_by {
        Some(rule) if !is_gated || may_pass_gate() => {
            Ruling::new(effect, Cause::AllowedHost).by(Key::AllowedHosts, rule)
        }
        _ if is_gated => Ruling::new(effect, Cause::Network).by(Key::ApprovalGates, "network"),
        _ => return by_name(judge, effect, call),
    };
    judge.record(ruling, None);
}

fn by_name(judge: &mut Judge, effect: Effect, call: &Call) {
    let ruling = match judge.exactly_listed(call) {
        Some(name) => Ruling::new(effect, Cause::ListedTool).by(Key::AllowedTools, name),
        None => Ruling::new(effect, Cause::Unlisted).fixed_by(Key::AllowedTools, &call.tool),
    };
    judge.record(ruling, None);
}

impl Judge<'_> {
    /// The name under which `allowed_tools` spells the call's tool.
    pub(super) fn exactly_listed<'c>(&self, call: &'c Call) -> Option<&'c str> {
        let allowed = &self.policy.allowed_tools;
        call.names()
            .find(|name| allowed.iter().any(|listed| listed == name))
    }
}

/// Judges one use of a path as a tool spells it.
pub(super) fn file(judge: &mut Judge, access: Access, path: &str) {
    let Some(path) = with_home(judge, path.trim()).filter(|_| !path.trim().is_empty()) else {
        return judge.note(
            access.on(Target::Unresolved(path.to_owned())),
            Cause::UnknownValue,
            None,
        );
    };
    let directory = Directory::at(&judge.disk, &judge.context.cwd);
    judge.access(access, directory.as_ref(), &path, None);
    // The agent may drop `..` from the text before the system follows any symlink.
    if let Some(directory) = &directory
        && path.iter().any(|component| component == "..")
    {
        judge.access(access, None, &as_written(Some(directory), &path), None);
    }
}

/// The path with a leading `~` expanded. None if the home directory is not known.
pub(super) fn with_home(judge: &Judge, path: &str) -> Option<PathBuf> {
    match Path::new(path).strip_prefix("~") {
        Ok(rest) => Some(judge.context.home.as_ref()?.join(rest)),
        Err(_) => Some(path.into()),
    }
}

/// Judges a look through a directory, at the files that `glob` picks.
pub(super) fn search(judge: &mut Judge, path: &str, glob: Option<&str>, reads_contents: bool) {
    let path = if path.is_empty() { "." } else { path };
    let access = if reads_contents {
        Access::Search
    } else {
        Access::List
    };
    file(judge, access, path);
    let Some(glob) = glob else { return };
    // A pattern can leave the directory by itself.
    if glob.starts_with(['/', '~']) || glob.contains("..") {
        let (fixed, wild) = glob.split_at(glob.find(['*', '?', '[', '{']).unwrap_or(glob.len()));
        let start = if fixed.starts_with('~') {
            fixed.into()
        } else {
            Path::new(path).join(fixed)
        };
        file(judge, access, &start.to_string_lossy());
        if wild.contains("..") {
            judge.note(
                access.on(Target::Pattern(glob.to_owned())),
                Cause::UnknownValue,
                None,
            );
        }
    }
    if reads_contents
        && judge.policy.has_gate(Gate::Credential)
        && glob.split_whitespace().any(could_name_secret)
    {
        judge.record(
            Ruling::new(
                Effect::Read(Target::Pattern(glob.to_owned())),
                Cause::Secret,
            )
            .by(Key::ApprovalGates, "credential"),
            None,
        );
    }
}
