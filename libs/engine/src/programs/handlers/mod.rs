//! Code for what a row cannot say. A handler gets a [`RunContext`], and nothing of the shell.
//!
//! A program's file names its handler, and `judge_arguments` picks it. `push`, `branches`, `forges`
//! and `bsd` look at every run, and `output` and `listings` say what a run prints.

pub(super) mod branches;
mod bsd;
pub(super) mod databases;
mod discards;
pub(super) mod fetch;
pub(super) mod files;
mod find;
mod find_filter;
mod forges;
pub(super) mod git;
pub(super) mod github;
mod guard;
mod interpreters;
mod listings;
pub(super) mod losses;
pub(super) mod output;
mod ps;
pub(super) mod push;
pub(super) mod python;
mod queries;
pub(super) mod scripts;
mod searches;
pub(super) mod secrets;
mod staging;
mod utilities;
mod wrappers;
mod xargs;

use crate::programs::run::{Run, RunContext};
use crate::programs::{Handler, Trust};
use crate::values::Value;

/// Judges what the arguments of a program do, and returns what it prints.
pub(super) fn judge_arguments(context: &mut RunContext, run: &Run) -> Value {
    let program = run.line.program;
    if program.trust == Trust::Inert {
        return output::output(context, run);
    }
    if program.handler == Some(Handler::Find) {
        return find::find(context, run);
    }
    push::judge_push(context, run);
    branches::note_switch(context, run);
    context.note_work(run);
    context.flags(run);
    context.departures(run);
    forges::other_hosts(context, run);
    bsd::late_options(context, run);
    let has_judged_operands = losses::note_losses(context, run);
    match program.handler {
        _ if has_judged_operands => {}
        Some(Handler::Awk) => scripts::awk(context, run),
        Some(Handler::Copy | Handler::Move | Handler::Link) => files::transfer(context, run),
        Some(Handler::Date) => utilities::date(context, run),
        Some(Handler::GitConfig) => git::git_config(context, run),
        Some(Handler::Dd) => files::dd(context, run),
        Some(Handler::Env) => return wrappers::env(context, run),
        Some(Handler::Flock) => wrappers::flock(context, run),
        Some(Handler::Guard) => guard::guard(context, run),
        Some(Handler::Interpreter) => interpreters::interpreter(context, run),
        Some(Handler::JoinsScript) => wrappers::joined_script(context, run),
        Some(Handler::Jq) => scripts::jq(context, run),
        Some(Handler::Kill) => guard::kill(context, run),
        Some(Handler::Make) => utilities::targets(context, run),
        Some(Handler::Mode) => files::change_mode(context, run),
        Some(Handler::Printf) => utilities::printf(context, run),
        Some(Handler::ProjectTool) => queries::project_tool(context, run),
        Some(Handler::Ps) => ps::ps(context, run),
        Some(Handler::Remove) => files::remove(context, run),
        Some(Handler::Sed) => scripts::sed(context, run),
        Some(Handler::Shell) => return interpreters::shell(context, run),
        Some(Handler::Sqlite) => databases::sqlite_file(context, run),
        Some(Handler::Tar) => queries::tar(context, run),
        Some(Handler::Test) => utilities::test_command(context, run),
        Some(Handler::TmuxList) => queries::tmux_list(context, run),
        Some(Handler::Unzip) => queries::unzip(context, run),
        Some(Handler::Yq) => queries::yq(context, run),
        Some(Handler::Xargs) => xargs::xargs(context, run),
        Some(
            Handler::BigQuery
            | Handler::Find
            | Handler::GitHubApi
            | Handler::Mysql
            | Handler::Psql
            | Handler::Wrangler,
        )
        | None => context.operands(run),
    }
    match run
        .line
        .nested
        .filter(|_| program.handler != Some(Handler::Xargs))
    {
        Some(start) => context.wrapped(start, run),
        None => output::output(context, run),
    }
}
