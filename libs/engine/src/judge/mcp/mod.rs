//! Judges a call to a tool of an MCP server.
//!
//! `admission` says whether the server may be used at all. `arguments` then finds the paths,
//! commands, SQL and branches in the input, and each is judged as it would be from any other tool.
//! Last comes the tool itself, by the words of its name (`names`) and its server's file (`servers`):
//! it is allowed if it only reads, is listed, or does no more than its arguments say; it asks if it
//! is grave; and otherwise we have no opinion.

mod admission;
mod arguments;
mod names;
mod paths;
mod servers;

use crate::code::sql;
use crate::judge::limits::{self, Limit};
use crate::judge::{Judge, Ruling, tools};
use crate::{Cause, Effect, Fetch, Method, Push, Stake, Unknown, shell};
use arguments::{Argument, Role};
use names::Name;
use scout_policy::{Gate, Key};
use scout_proto::call::{Action, Call};
use servers::{Files, Server};

/// A tool with no other words than these runs the SQL that it is given, and nothing else.
const RUNS_SQL: &str = "database db exec execute mysql pg postgres query read readonly run select sql \
    sqlite statement";
/// A tool with one of these words writes the branch that it is given.
const WRITES_BRANCH: &str = "commit create delete edit file files push put update write";

/// A tool, with what its names tell.
struct Tool {
    server: &'static Server,
    /// As its server has it.
    full_name: Name,
    /// Without a product's name in front.
    name: Name,
    /// Its name or its server's file says that it only reads.
    reads: bool,
}

impl Tool {
    fn of(call: &Call, server: Option<&str>) -> Self {
        let (server_name, own_name) = admission::names_of(call, server);
        let (server, full_name) = (Server::called(server_name), Name::of(own_name));
        let name = full_name.without_product(&Name::of(server_name));
        Self {
            reads: name.only_reads() || server.reads.has(&full_name),
            server,
            full_name,
            name,
        }
    }

    fn is_about_files(&self) -> bool {
        self.server.files == Files::Local || self.name.has_any("dir directory file files")
    }
}

/// What judging the arguments has shown of the tool.
#[derive(Default)]
struct Shown {
    /// An argument says what the tool does, and was judged.
    has_effect: bool,
    has_sql: bool,
    /// An argument may make it do what was not judged.
    has_doubt: bool,
}

/// Judges a call whose server the policy must admit.
pub(super) fn judge_call(judge: &mut Judge, call: &Call, server: Option<&str>) {
    let tool = Tool::of(call, server);
    let admission = admission::admit(judge, call, server);
    let shown = judge_arguments(judge, call, &tool);
    let ruling = |cause| Ruling::new(Effect::Tool(call.tool.clone()), cause);
    let listed = judge.exactly_listed(call);
    let is_described = (shown.has_effect && tool.server.described.has(&tool.full_name))
        || (shown.has_sql && tool.name.has_only(RUNS_SQL));
    let stake = tool.server.stake_of(&tool.full_name);
    let stake = stake.or_else(|| tool.full_name.grave_stake().filter(|_| !is_described));
    // A glob does not cover a grave tool: it must be spelt.
    if let Some((stake, says)) = stake.filter(|_| listed.is_none()) {
        note_stake(judge, call, stake, says);
    }
    let is_proved = (tool.reads || is_described) && !shown.has_doubt && stake.is_none();
    let by_glob = || {
        call.names()
            .find_map(|name| judge.rules.allowed_mcp_tools.find(name))
    };
    let ruling = match (admission, listed.or_else(by_glob)) {
        (Err(objection), _) => *objection,
        (Ok(Some(server)), _) if is_proved => {
            ruling(Cause::McpProved).by(Key::McpServerAllowlist, server)
        }
        (Ok(_), Some(rule)) => ruling(Cause::ListedTool).by(Key::AllowedTools, rule),
        _ if stake.is_some() => ruling(Cause::McpUnproved),
        _ => ruling(Cause::McpUnproved).fixed_by(Key::AllowedTools, &call.tool),
    };
    judge.record(ruling, None);
}

/// Judges only the arguments, of a tool whose server the agent does not name.
pub(super) fn judge_arguments_alone(judge: &mut Judge, call: &Call) {
    judge_arguments(judge, call, &Tool::of(call, None));
}

fn judge_arguments(judge: &mut Judge, call: &Call, tool: &Tool) -> Shown {
    let mut shown = Shown::default();
    let Some(all) = arguments::of(&call.input, tool) else {
        judge.note(
            Effect::Unknown(Unknown::MissingField("input")),
            Cause::Malformed,
            None,
        );
        return shown;
    };
    let is_code = |it: &&Argument| matches!(it.role, Role::Command | Role::Sql(_));
    if all
        .iter()
        .filter(is_code)
        .map(|it| it.text.len())
        .sum::<usize>()
        > limits::COMMAND_BYTES
    {
        judge.past_limit(Limit::CommandBytes, None);
        return shown;
    }
    let is_costly = |it: &&Argument| it.role != Role::Other;
    if all.iter().filter(is_costly).count() > limits::ARGUMENTS {
        judge.past_limit(Limit::Arguments, None);
        return shown;
    }
    // The rest need only these few, however many arguments there are.
    let first = |role| {
        all.iter()
            .find(|it| it.role == role)
            .map(|it| it.text.as_str())
    };
    let around = paths::Surroundings {
        base: first(Role::Base),
        glob: first(Role::Glob),
    };
    for argument in &all {
        judge_argument(judge, call, tool, argument, around, &mut shown);
    }
    let is_local_search = tool.server.files == Files::Local && tool.name.has_any("grep search");
    if is_local_search && first(Role::Path).is_none() {
        paths::search_for_secrets(judge, tool, &judge.context.checkout.root, around.glob);
    }
    if tool.server.commits.has(&tool.full_name) && first(Role::Branch).is_none() {
        push(judge, None);
    }
    shown
}

fn judge_argument(
    judge: &mut Judge,
    call: &Call,
    tool: &Tool,
    argument: &Argument,
    around: paths::Surroundings,
    shown: &mut Shown,
) {
    let text = argument.text.as_str();
    match argument.role {
        Role::Path | Role::Output => {
            let is_path = paths::judge_path(judge, tool, argument, around);
            shown.has_effect |= is_path;
        }
        Role::Base | Role::Other => _ = paths::judge_path(judge, tool, argument, around),
        Role::Glob if tool.reads => tools::search(judge, ".", Some(text), true),
        Role::Command => {
            let directory = around.base.and_then(|base| tools::with_home(judge, base));
            let directory = judge
                .context
                .checkout
                .root
                .join(directory.unwrap_or_default());
            shell::judge_command(judge, text, Some(&directory.to_string_lossy()));
            shown.has_effect = true;
            // There a server may hand it to `cmd.exe`, which reads it in another way.
            shown.has_doubt |= cfg!(windows);
        }
        Role::Sql(dialect) => {
            let finding = sql::assess(text, dialect);
            if finding.stake != Stake::Reads {
                note_stake(judge, call, finding.stake, finding.says);
                shown.has_doubt = true;
            }
            (shown.has_effect, shown.has_sql) = (true, true);
        }
        Role::Branch if !tool.reads && tool.name.has_any(WRITES_BRANCH) => {
            let branch = text.trim().trim_start_matches("refs/");
            push(judge, Some(branch.trim_start_matches("heads/")));
        }
        Role::Selector | Role::Kind => {
            let words = Name::of(text);
            let is_said = |(stake, _): &(Stake, &str)| match argument.role {
                Role::Kind => *stake == Stake::ShowsSecret,
                // An option's name, such as `force_refresh`, says too little to ask by.
                _ => argument.name != text || *stake == Stake::ShowsSecret,
            };
            let stake = words.grave_stake();
            if let Some((stake, _)) = stake.filter(is_said) {
                note_stake(judge, call, stake, names::said_by_argument(stake));
            }
            shown.has_doubt |=
                stake.is_some() || (argument.role == Role::Selector && words.may_act());
        }
        Role::Url => {
            let fetch = Fetch::of_url(Method::Get, text);
            shown.has_doubt |= fetch.is_none_or(|fetch| judge.rule_for_host(&fetch).is_none());
        }
        Role::Code => shown.has_doubt = true,
        Role::Branch | Role::Glob => {}
    }
}

fn push(judge: &mut Judge, branch: Option<&str>) {
    let push = Push {
        remote: None,
        branch: branch.map(str::to_owned),
        is_plain: false,
    };
    crate::programs::record_push(judge, push, None);
}

fn note_stake(judge: &mut Judge, call: &Call, stake: Stake, says: &'static str) {
    let ruling = |cause| Ruling::new(Effect::Tool(call.tool.clone()), cause).saying(says);
    let ruling = match stake {
        Stake::ShowsSecret if !judge.policy.has_gate(Gate::Credential) => return,
        Stake::ShowsSecret => ruling(Cause::Secret).by(Key::ApprovalGates, "credential"),
        _ if stake.is_grave() => ruling(Cause::Grave),
        Stake::Changes => ruling(Cause::ChangesElsewhere),
        _ => ruling(Cause::ActingFlag),
    };
    judge.record(ruling, None);
}

/// The arguments of an MCP call that are judged as paths, commands, SQL or branches, by name. A
/// command comes without what it writes to files. They may hold secrets.
pub fn judged_arguments(call: &Call) -> Vec<(String, String)> {
    let Action::Mcp { server } = &call.action else {
        return Vec::new();
    };
    let all = arguments::of(&call.input, &Tool::of(call, server.as_deref()));
    let kept = all.into_iter().flatten().filter_map(|it| match it.role {
        Role::Command => Some((it.name, crate::without_heredoc_bodies(&it.text).into())),
        Role::Path | Role::Output | Role::Base | Role::Sql(_) | Role::Branch => {
            Some((it.name, it.text))
        }
        _ => None,
    });
    kept.collect()
}
