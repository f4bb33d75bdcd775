//! The grants for unlisted programs and scripts.

use std::path::Path;

use scout_repo::files::read_limited;
use sha2::{Digest, Sha256};

use super::Grant;
use crate::list::has;
use crate::programs::stakes::listing::{is_covered_by_a_yes, names_script, stake_of_words};
use crate::{Cause, Effect, Invocation, JudgedEffect, Stake, Target};

/// A larger program would take too long to hash for each call.
const MAX_SCRIPT_BYTES: u64 = 8 << 20;

/// These run a command here, in the project's own environment.
const PROJECT_RUNNERS: &str = "pdm pipenv poetry uv";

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
    let pattern = invocation.words.as_slice();
    if let Some(script) = &invocation.script {
        return script_grant(pattern, script, all);
    }
    if let Some(inner) = script_behind_runner(pattern, all) {
        return grant_for(inner, cause, all);
    }
    let names_a_file = cause == Cause::ProgramByPath
        || invocation.program().contains('/')
        || names_script(pattern);
    let is_risky = is_hazard(pattern) && !is_covered_by_a_yes(pattern);
    if names_a_file
        || is_risky
        || reaches_another_machine(pattern)
        || may_wrap_a_hazard(pattern)
        || has_grave_word(pattern)
    {
        return None;
    }
    Some(Grant::Command {
        pattern: invocation.pattern(),
    })
}

/// The run of a script that a pattern such as `uv run python a.py` only starts.
fn script_behind_runner<'a>(pattern: &[String], all: &'a [JudgedEffect]) -> Option<&'a Invocation> {
    let inner = match pattern {
        [runner, run, inner @ ..] if has(PROJECT_RUNNERS, runner) && run == "run" => inner,
        _ => return None,
    };
    all.iter().find_map(|judged| match &judged.effect {
        Effect::Run(run) if run.words == inner && run.script.is_some() => Some(run),
        _ => None,
    })
}

/// A client such as `ssh` has no grant, whatever command it carries.
fn reaches_another_machine(pattern: &[String]) -> bool {
    stake_of_words(pattern.get(..1).unwrap_or_default()) == Stake::Connects
}

fn is_hazard(pattern: &[String]) -> bool {
    stake_of_words(pattern) > Stake::Unknown
}

fn script_grant(pattern: &[String], script: &Path, all: &[JudgedEffect]) -> Option<Grant> {
    let (program, arguments) = pattern.split_first()?;
    if program.contains('/') {
        // An interpreter that is named by its path is a second file, which the digest would miss.
        let is_the_script = Path::new(program).file_name() == script.file_name();
        if !is_the_script || is_hazard(pattern) || has_grave_word(arguments) {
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
fn may_wrap_a_hazard(pattern: &[String]) -> bool {
    let split = pattern.split_at_checked(1);
    split.is_some_and(|(program, rest)| !rest.is_empty() && !is_hazard(program) && is_hazard(rest))
}

fn has_grave_word(words: &[String]) -> bool {
    let mut words = words
        .iter()
        .flat_map(|word| word.split(|next: char| !next.is_ascii_alphabetic()));
    words.any(|word| !word.is_empty() && has(GRAVE_WORDS, word))
}
