//! The grants for unlisted programs and scripts.

use std::path::Path;

use scout_repo::files::read_limited;
use sha2::{Digest, Sha256};

use super::Grant;
use crate::list::has;
use crate::programs::names_script;
use crate::{Cause, Effect, Hazard, Invocation, JudgedEffect, Target, hazard_of};

/// A larger program would take too long to hash for each call.
const MAX_SCRIPT_BYTES: u64 = 8 << 20;

/// These post to the forge, which is a hazard to list. But they are everyday work, and can be
/// undone.
const EVERYDAY_POSTS: [&str; 7] = [
    "gh issue comment",
    "gh issue create",
    "gh issue edit",
    "gh pr comment",
    "gh pr create",
    "gh pr edit",
    "gh pr ready",
];

/// These run a command here, in the project's own environment.
const PROJECT_RUNNERS: [&str; 4] = ["pdm run ", "pipenv run ", "poetry run ", "uv run "];

/// A target or subcommand with one of these in its name is taken at its word, whatever the program.
const GRAVE_WORDS: &str = "delete deploy destroy drop nuke prod production publish purge push \
    release rollback teardown undeploy unpublish upload wipe";

/// The grant for an unlisted run, unless the program can run anything, destroys, publishes or
/// deploys.
pub(super) fn grant_for(
    invocation: &Invocation,
    cause: Cause,
    all: &[JudgedEffect],
) -> Option<Grant> {
    let pattern = invocation.command.as_str();
    if let Some(script) = &invocation.script {
        return script_grant(pattern, script, all);
    }
    if let Some(inner) = script_behind_runner(pattern, all) {
        return grant_for(inner, cause, all);
    }
    let names_a_file =
        cause == Cause::ProgramByPath || pattern.contains('/') || names_script(pattern);
    let is_hazard = hazard_of(pattern).is_some() && !EVERYDAY_POSTS.contains(&pattern);
    if names_a_file
        || is_hazard
        || reaches_another_machine(pattern)
        || may_wrap_a_hazard(pattern)
        || has_grave_word(pattern)
    {
        return None;
    }
    Some(Grant::Command {
        pattern: pattern.to_owned(),
    })
}

/// The run of a script that a pattern such as `uv run python a.py` only starts.
fn script_behind_runner<'a>(pattern: &str, all: &'a [JudgedEffect]) -> Option<&'a Invocation> {
    let inner = PROJECT_RUNNERS
        .iter()
        .find_map(|runner| pattern.strip_prefix(runner))?;
    all.iter().find_map(|judged| match &judged.effect {
        Effect::Run(run) if run.command == inner && run.script.is_some() => Some(run),
        _ => None,
    })
}

/// A client such as `ssh` has no grant, whatever command it carries.
fn reaches_another_machine(pattern: &str) -> bool {
    let program = pattern.split(' ').next().unwrap_or_default();
    hazard_of(program) == Some(Hazard::UsesNetwork) && !matches!(program, "gh" | "git")
}

fn script_grant(pattern: &str, script: &Path, all: &[JudgedEffect]) -> Option<Grant> {
    let (program, arguments) = pattern.split_once(' ').unwrap_or((pattern, ""));
    if program.contains('/') {
        // An interpreter that is named by its path is a second file, which the digest would miss.
        let is_the_script = Path::new(program).file_name() == script.file_name();
        if !is_the_script || hazard_of(pattern).is_some() || has_grave_word(arguments) {
            return None;
        }
    }
    if all.iter().any(|judged| may_change(&judged.effect, script)) {
        return None;
    }
    let contents = read_limited(script, MAX_SCRIPT_BYTES).ok()?;
    Some(Grant::Script {
        path: script.to_owned(),
        digest: format!("{:x}", Sha256::digest(contents)),
    })
}

/// Whether another part of the same call could replace the script before it runs.
fn may_change(effect: &Effect, script: &Path) -> bool {
    match effect {
        Effect::Write(target) | Effect::Tree(target) => match target {
            Target::Path(place) | Target::AnyFileIn(place) => script.starts_with(&place.absolute),
            Target::Pattern(_) | Target::Unresolved(_) => true,
        },
        _ => false,
    }
}

/// A program that we do not know may only pass its arguments on, as a wrapper of `git` does.
fn may_wrap_a_hazard(pattern: &str) -> bool {
    let Some((program, rest)) = pattern.split_once(' ') else {
        return false;
    };
    hazard_of(program).is_none() && hazard_of(rest).is_some()
}

fn has_grave_word(text: &str) -> bool {
    let mut words = text.split(|next: char| !next.is_ascii_alphabetic());
    words.any(|word| !word.is_empty() && has(GRAVE_WORDS, word))
}
