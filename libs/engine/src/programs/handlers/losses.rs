//! What a program's run can destroy: how it treats the files that it names, and whether it can
//! reach others. Git has more to it, in `discards`.

use std::mem;
use std::path::Path;

use scout_repo::losses::Unseen;

use super::discards::{git_subcommand, note_git_losses};
use crate::judge::paths::OnDisk;
use crate::judge::{Judge, Writing};
use crate::list::has;
use crate::programs::run::{Run, RunContext};
use crate::programs::stakes::Words;
use crate::programs::{CommandLine, Handler, Stake};
use crate::{Cause, Effect};

/// Git's subcommands that change no file of the working tree but those that they name.
const GIT_WITHOUT_UNSEEN_WRITES: &str =
    "add branch config fetch ls-remote mv remote restore rm tag";

/// Notes that a program starts, and gives the way of writing to go back to when it has been
/// judged. `is_followed` says that all its effects are known, and `tidies` that it only tidies.
pub(crate) fn begin_run(judge: &mut Judge, run: &Run, is_followed: bool, tidies: bool) -> Writing {
    let line = run.line;
    let is_git = line.family() == "git";
    let runs_script = match line.program.handler {
        Some(Handler::Shell) => !line.has_flag("-c"),
        handler => handler == Some(Handler::Interpreter),
    };
    if !judge.only_denials && (runs_script || (!is_followed && may_write_unseen(line))) {
        let is_vouched_for = run.listed.is_some();
        judge.at_risk.reaches(if is_vouched_for {
            Unseen::Code
        } else {
            Unseen::IgnoredToo
        });
    }
    judge.at_risk.has_run_git |= is_git && !is_followed;
    let writing = if tidies && !is_git {
        Writing::Edits
    } else {
        writing(line)
    };
    mem::replace(&mut judge.at_risk.writing, writing)
}

/// How a program treats the files that it is seen to write.
fn writing(line: &CommandLine) -> Writing {
    match line.program.handler {
        Some(Handler::Remove) if !line.has_flag("-r -R --recursive") => Writing::UnlinksFiles,
        Some(Handler::Remove | Handler::Move | Handler::Link | Handler::Find) => Writing::Unlinks,
        Some(Handler::Sed | Handler::Mode | Handler::Yq) => Writing::Edits,
        _ if has("checkout restore rm", git_subcommand(line)) => Writing::UnlinksFiles,
        _ if line.name == "touch" || (line.name == "tee" && line.has_flag("-a --append")) => {
            Writing::Edits
        }
        _ => Writing::Replaces,
    }
}

/// Whether a program whose effects are not all known may change files that it does not name.
fn may_write_unseen(line: &CommandLine) -> bool {
    let uses = Words::of(line).uses();
    let only_reads = uses.iter().all(|it| it.risk.stake == Stake::Reads);
    !only_reads && !has(GIT_WITHOUT_UNSEEN_WRITES, git_subcommand(line))
}

/// Notes what the run can destroy. True when that has judged its operands too.
pub(super) fn note_losses(context: &mut RunContext, run: &Run) -> bool {
    if context.judge.only_denials {
        return false;
    }
    if matches!(run.line.name.as_str(), "npm ci" | "npm install-ci-test") {
        linked_modules(context, run);
    }
    if run.line.name == "gh pr checkout" {
        context.judge.at_risk.reaches(Unseen::IgnoredToo);
    }
    run.line.family() == "git" && note_git_losses(context, run)
}

/// `npm ci` empties `node_modules`, through a symlink too.
fn linked_modules(context: &mut RunContext, run: &Run) {
    let judge = &mut *context.judge;
    let Some(directory) = run.site.directory else {
        return;
    };
    // npm works in the nearest directory that has a manifest.
    let has_manifest = |it: &&Path| judge.disk.entry(&it.join("package.json")) != OnDisk::Missing;
    let project = directory.real.ancestors().find(has_manifest);
    let modules = project.unwrap_or(&directory.real).join("node_modules");
    if let Some((real, OnDisk::Directory)) = judge.disk.resolve(None, &modules)
        && real != modules
        && !judge.places.share_working_tree(&real, &modules)
    {
        let effect = Effect::Tree(judge.target(&real));
        judge.note(effect, Cause::OutsideRepo, run.site.span);
    }
}
