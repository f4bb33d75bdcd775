//! Which rules could end one prompt, and which of those are safe to offer.

use std::borrow::Cow;

use scout_engine::{Cause, Effect, JudgedEffect, Stake, Verdict, is_alarming, stake_of_listing};
use scout_proto::call::Action;
use scout_redact::{REDACTED, redact, steers_a_terminal};

use super::cover::Cover;
use super::past_call::PastCall;
use super::places;

pub(super) const COMMANDS: &str = "allowed_shell_commands";
const WRAPPERS: &str = "command_wrappers";
pub(super) const READABLE: &str = "readable_globs";
const WRITABLE: &str = "allowed_file_globs";

/// Programs that are nobody's subcommand, so that what stands before one passes a command through.
const TOOLCHAINS: &str = "cargo dotnet eslint gh git go gradle grep jest make mvn mypy npm npx \
    pnpm pytest python python3 rg ruff tsc uv vitest yarn";
const LAUNCHERS: &str = "-m bunx dlx npx pipx pnpx uvx x";
/// Paths that share this many directories are covered by one glob.
const FAMILY_DEPTH: usize = 2;

/// What a rule would be about: a command, a wrapper, or the paths under one directory.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Candidate {
    pub(super) key: &'static str,
    pub(super) name: String,
    /// Whether `name` stands for the paths under it. A path of the same name is another candidate.
    is_family: bool,
}

impl Candidate {
    fn exactly(key: &'static str, name: &str) -> Self {
        Self {
            key,
            name: name.to_owned(),
            is_family: false,
        }
    }

    /// Whether `value`, this candidate's rule as it would be written, may be offered. It is the
    /// last check of all.
    pub(super) fn is_safe_as(&self, value: &str) -> bool {
        match self.key {
            COMMANDS | WRAPPERS => !is_risky(value),
            key => places::may_open(key, value),
        }
    }
}

#[derive(Default)]
pub(super) struct Prompt {
    /// Empty unless every objection has a candidate.
    pub(super) needs: Vec<(Candidate, Option<Cover>)>,
    /// Commands that no suggested rule may cover.
    pub(super) risky: Vec<String>,
}

impl Prompt {
    pub(super) fn of(past: &PastCall, verdict: &Verdict) -> Self {
        let (mut prompt, mut is_curable) = (Self::default(), true);
        for effect in verdict.objections() {
            let remedy = effect
                .remedy
                .as_ref()
                .filter(|remedy| is_plain(&remedy.value));
            let need = remedy.and_then(|remedy| match (effect.cause, remedy.key.name()) {
                (Cause::Unlisted, COMMANDS) => prompt
                    .command(&remedy.value, &words_of(effect, past))
                    .map(|it| (it, None)),
                (Cause::OutOfScope, WRITABLE) => path(WRITABLE, &remedy.value),
                (Cause::OutsideRepo, READABLE) => path(READABLE, &remedy.value),
                _ => None,
            });
            if let (Effect::Run(run), Cause::Grave) = (&effect.effect, effect.cause) {
                prompt.risky.push(run.pattern());
            }
            is_curable &= need.is_some();
            prompt.needs.extend(need);
        }
        prompt.needs.retain(|_| is_curable);
        prompt
    }

    fn command(&mut self, remedy: &str, as_run: &[&str]) -> Option<Candidate> {
        let program = remedy.split(' ').next()?;
        let arguments: Vec<_> = as_run
            .iter()
            .copied()
            .skip_while(|word| *word != program)
            .skip(1)
            .collect();
        let next = arguments.first().copied().unwrap_or_default();
        if has(TOOLCHAINS, next) && !has(TOOLCHAINS, program) && !is_risky(program) {
            self.risky.push(format!("{program} {next}"));
            return Some(Candidate::exactly(WRAPPERS, program));
        }
        // An unknown program may pass its first word through, as in `mytool curl`.
        let may_run_a_hazard =
            !has(TOOLCHAINS, program) && remedy.split(' ').nth(1).is_some_and(is_risky);
        let mut words = arguments
            .iter()
            .filter(|word| !word.contains(['/', '.', '"', '\'']))
            .chain([&remedy]);
        // Where a program's file vouches for a pattern, its words need no guessing at.
        let is_unknown = stake_of_listing(remedy) == Stake::Unknown;
        if is_risky(remedy)
            || runs_unknown_code(remedy)
            || (is_unknown && (may_run_a_hazard || words.any(|word| is_alarming(word))))
        {
            self.risky.push(remedy.to_owned());
            return None;
        }
        Some(Candidate::exactly(COMMANDS, remedy))
    }
}

fn is_risky(pattern: &str) -> bool {
    stake_of_listing(pattern) > Stake::Unknown
}

/// A script can be rewritten, and a package that is fetched to be run can be anything.
fn runs_unknown_code(rule: &str) -> bool {
    let words: Vec<_> = rule.split(' ').collect();
    let [_, .., last] = words.as_slice() else {
        return false;
    };
    let is_launched = words.iter().any(|word| has(LAUNCHERS, word));
    let is_script = last.contains(['.', '/']);
    // In `bun run git`, the engine would not see that it is git that runs.
    let hides_a_program =
        matches!(words.as_slice(), [_, .., "run" | "exec" | "x", _]) && is_risky(last);
    is_script || hides_a_program || (is_launched && !has(TOOLCHAINS, last))
}

fn words_of<'a>(effect: &JudgedEffect, past: &'a PastCall) -> Vec<&'a str> {
    let Action::Shell { command, .. } = &past.call.action else {
        return Vec::new();
    };
    effect
        .span
        .and_then(|span| command.get(span.start..span.end))
        .unwrap_or_default()
        .split_whitespace()
        .collect()
}

pub(super) fn has(list: &str, word: &str) -> bool {
    list.as_bytes()
        .split(u8::is_ascii_whitespace)
        .any(|listed| !listed.is_empty() && listed == word.as_bytes())
}

/// Whether the text may be shown, and stored in a policy, as it is.
fn is_plain(text: &str) -> bool {
    matches!(redact(text), Cow::Borrowed(_))
        && !text.contains(REDACTED)
        && !text.contains(steers_a_terminal)
}

fn path(key: &'static str, glob: &str) -> Option<(Candidate, Option<Cover>)> {
    if !places::may_open(key, glob) {
        return None;
    }
    let names: Vec<_> = glob.split('/').collect();
    let (directories, top) = (names.len() - 1, places::top(key, &names));
    let candidate = if directories > top {
        Candidate {
            key,
            name: names.get(..directories.min(top + FAMILY_DEPTH))?.join("/"),
            is_family: true,
        }
    } else {
        Candidate::exactly(key, glob)
    };
    Some((candidate, Some(Cover::new(glob))))
}
