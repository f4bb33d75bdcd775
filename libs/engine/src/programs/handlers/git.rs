//! What git's table cannot say: revisions, pathspecs, and which repository it will use.

use crate::judge::Judging;
use crate::judge::paths::{Access, Directory, OnDisk, could_name_secret};
use crate::list::has;
use crate::programs::run::{Run, RunContext};
use crate::programs::{Risk, Role, Stake};
use crate::values::{Argument, Known};
use crate::{Cause, Effect, Invocation, Span, Target};
use std::path::Path;

const HARMLESS_KEYS: &str = "advice.detachedhead core.abbrev core.quotepath diff.algorithm \
    diff.noprefix diff.renames log.date log.decorate user.email user.name";

/// Settings that switch off hooks, signing or the check of a server's certificate.
const CHECKING_KEYS: &str = "commit.gpgsign core.hookspath http.sslverify";

/// git takes any directory that holds a `HEAD` for a bare repository, and runs what its `config`
/// names.
pub(crate) fn check_git_directory(context: &mut RunContext, directory: &Directory, span: Span) {
    let (disk, root) = (&context.judge.disk, &context.judge.context.checkout.root);
    let holds_head = |directory: &Path| {
        let head = directory.join("HEAD");
        disk.changed_to(&head).is_some() || disk.entry(&head) != OnDisk::Missing
    };
    if directory
        .real
        .ancestors()
        .take_while(|above| above != root)
        .any(holds_head)
    {
        context.judge.note(
            Effect::Enter(context.judge.target(&directory.real)),
            Cause::Environment,
            span,
        );
    }
}

/// A lone operand is a key to print, unless it is one of the subcommands that newer versions have.
pub(super) fn git_config(context: &mut RunContext, run: &Run) {
    let operands = run.line.arguments();
    match operands.first().map(|first| first.text.as_str()) {
        Some("get" | "list")
            if operands
                .iter()
                .all(|word| !word.text.starts_with('-') && !word.may_hide_flag()) => {}
        Some("edit") => context.acts(
            Invocation::of("git config edit"),
            "opens git's settings in an editor",
            run.site.span,
        ),
        Some(_) if sets_a_check(run) => {
            context.at_stake(Invocation::of("git config"), SKIPS_CHECK, run.site.span)
        }
        _ => context.operands(run),
    }
}

const SKIPS_CHECK: Risk = Risk::new(Stake::SkipsCheck, "can switch off git's hooks or checks");

fn sets_a_check(run: &Run) -> bool {
    let operands = run.line.operands.iter();
    let mut from_key =
        operands.skip_while(|it| !has(CHECKING_KEYS, &it.argument.text.to_lowercase()));
    let is_set = from_key.nth(1).is_some_and(|value| !run.spells(value.at));
    is_set && !run.line.has_flag("--get --get-all --get-regexp")
}

pub(crate) fn git_setting(context: &mut RunContext, setting: &Argument, run: &Run) {
    let (key, value) = setting.text.split_once('=').unwrap_or((&setting.text, ""));
    let key = key.to_lowercase();
    let is_harmless = has(HARMLESS_KEYS, &key)
        || key.starts_with("color.")
        || (key == "core.pager" && matches!(value, "" | "cat"));
    if !is_harmless || setting.exact().is_none() {
        let risk = match has(CHECKING_KEYS, &key) {
            true => SKIPS_CHECK,
            false => Risk::new(
                Stake::Acts,
                "changes a setting, which can name a program to run",
            ),
        };
        context.at_stake(Invocation::with("git", "-c"), risk, setting.span);
    }
    let command = match value.strip_prefix('!') {
        None if key.starts_with("alias.") => format!("git {value}"),
        script => script.unwrap_or(value).to_owned(),
    };
    if !is_harmless {
        context.for_denials(|context| {
            context.argument(Role::Script, &setting.with_text(command), run)
        });
    }
}

/// `is_path` when it follows `--`.
pub(crate) fn git_operand(
    context: &mut RunContext,
    role: Role,
    operand: &Argument,
    is_path: bool,
    run: &Run,
) {
    let (directory, text) = (run.site.directory, operand.text.as_str());
    let resolved = context.judge.disk.resolve(directory, Path::new(text));
    let exists = resolved.as_ref().is_none_or(|(real, entry)| {
        *entry != OnDisk::Missing || context.judge.disk.changed_to(real).is_some()
    });
    let is_pattern = text.starts_with(':') || text.contains(['*', '?', '[', '\\']);
    match role {
        _ if operand.known > Known::Name => context.unknown_argument(operand, run),
        Role::Checkout | Role::Pathspec if is_pattern && !exists => {
            context
                .judge
                .unknown_path(Access::Write, operand, operand.span)
        }
        Role::Checkout if (!exists && !is_path) || super::branches::only_switches(run) => {}
        Role::Checkout | Role::Pathspec => context.judge.path(Access::Write, operand, directory),
        // With a path outside the repository, `git diff` compares plain files.
        _ if operand.known == Known::Exact
            && (exists || text.starts_with(['/', '.']) || text.contains("/../")) =>
        {
            context.judge.path(Access::Search, operand, directory);
        }
        _ => {
            let is_exclusion = [":!", ":^", ":(exclude"]
                .iter()
                .any(|magic| text.starts_with(magic));
            let path = text.rsplit([':', ')']).next().unwrap_or_default();
            // A bare word that is no file here is a branch, such as `feature/credentials`.
            let names_file = text.contains([':', '*', '?', '['])
                || (text.contains('.') && !text.contains(".."))
                || is_path;
            let is_unsure = text.contains(':') && operand.is_unsure_in(path);
            if is_unsure || (names_file && !is_exclusion && could_name_secret(path)) {
                context
                    .judge
                    .reveal(Effect::Read(Target::Pattern(operand.shown())), operand.span);
            }
        }
    }
}
