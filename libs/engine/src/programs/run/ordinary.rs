//! Finds where a listed command leaves its ordinary use in a way that the pattern does not spell.

use crate::list::{has, has_prefix_of};
use crate::programs::catalog::Command;
use crate::programs::handlers::github;
use crate::programs::run::{Run, RunContext};
use crate::programs::{Handler, Risk, Role, Stake, Trust};
use crate::values::{Argument, Known};
use crate::{Cause, Detail, Effect, Invocation};

const RUN_HOOKS: &str = "am cherry-pick commit merge pull push rebase revert";
/// Each manager of git hooks has variables that turn it off, and hooks that teams write have their
/// own.
const HOOK_MANAGERS: &str = "HK HUSKY LEFTHOOK OVERCOMMIT PRE_COMMIT PRECOMMIT PREK SIMPLE_GIT_HOOKS TALISMAN \
    GIT_CONFIG_COUNT GIT_CONFIG_PARAMETERS";
const HOOK_WORDS: &str = "BYPASS DISABLE HOOK HOOKS NOVERIFY SKIP VERIFY";

/// One way in which a command leaves its ordinary use.
struct Departure {
    invocation: Invocation,
    why: Why,
}

enum Why {
    AtStake(Risk),
    /// What it does is not known, for this cause.
    Unproved(Cause),
}

impl Departure {
    fn at_stake(invocation: Invocation, stake: Stake, says: &'static str) -> Self {
        let why = Why::AtStake(Risk::new(stake, says));
        Self { invocation, why }
    }

    fn unproved(invocation: Invocation, cause: Cause) -> Self {
        let why = Why::Unproved(cause);
        Self { invocation, why }
    }
}

impl RunContext<'_, '_> {
    /// Objects to each way in which a listed command leaves its ordinary use. For an unlisted one,
    /// which asks anyway, only a grave way counts.
    pub(crate) fn departures(&mut self, run: &Run) {
        let (is_listed, span) = (run.listed.is_some(), run.site.span);
        for Departure { invocation, why } in departures(run) {
            match why {
                Why::AtStake(risk) if is_listed || risk.stake.is_grave() => {
                    self.at_stake(invocation, risk, span)
                }
                Why::Unproved(cause) if is_listed => {
                    self.judge.note(Effect::Run(invocation), cause, span)
                }
                _ => {}
            }
        }
    }
}

fn departures(run: &Run) -> Vec<Departure> {
    let mut found = Vec::new();
    found.extend(flag_before_subcommand(run));
    found.extend(flag_value(run));
    found.extend(variable(run));
    found.extend(remote_or_refspec(run));
    match run.line.program.handler {
        Some(Handler::GitHubApi) => found.extend(github::change(run).map(|risk| {
            Departure::at_stake(Invocation::of(&run.line.name), risk.stake, risk.says)
        })),
        Some(Handler::Make) => found.extend(command_in_variable(run)),
        _ => {}
    }
    found
}

/// The word after a flag that no row names may be its value, and so hide the real subcommand.
fn flag_before_subcommand(run: &Run) -> Option<Departure> {
    let line = run.line;
    // Where a subcommand has no row, its own subcommand is its first operand.
    let first_operand = line.operands.first().map(|first| &first.at);
    let flag = line.flags.iter().find_map(|flag| {
        let mut places = line.subcommand_places.iter().chain(first_operand);
        let at = *places.nth(flag.level).filter(|_| flag.role.is_none())?;
        let command: Vec<_> = line.name.split(' ').take(flag.level + 1).collect();
        let command = command.join(" ");
        let is_unspelt = flag.at < at && !run.spells(at) && !run.spells(flag.at);
        (is_unspelt && Command::named(&command).has_subcommands_to_spell())
            .then(|| Invocation::with(command, &flag.name))
    });
    flag.map(|invocation| Departure::unproved(invocation, Cause::UnknownFlag))
}

fn flag_value(run: &Run) -> Option<Departure> {
    let command = &run.line.name;
    let flag = run.line.flags.iter().find(|flag| {
        let is_unusual =
            |value: &Argument| run.line.command().is_unusual_value(&flag.name, &value.text);
        !run.spells(flag.at)
            && !github::posts_to_graphql(run.line, flag)
            && flag.value.as_ref().is_some_and(is_unusual)
    })?;
    let is_method = run.line.command().usual_flags(&flag.name) == "-X";
    let (stake, says) = match flag.value.as_ref()?.text.to_uppercase().as_str() {
        "DELETE" if is_method => (Stake::Destroys, "deletes something on the server"),
        _ if is_method => (Stake::Changes, "can change something on the server"),
        _ => (
            Stake::Acts,
            "can switch off a check, or send something elsewhere",
        ),
    };
    Some(Departure::at_stake(
        Invocation::with(command, &flag.name),
        stake,
        says,
    ))
}

fn variable(run: &Run) -> Option<Departure> {
    let command = &run.line.name;
    let mut names = run.site.state.variables.keys();
    let runs_hooks = command
        .strip_prefix("git ")
        .is_some_and(|it| has(RUN_HOOKS, it));
    let skips_hooks = |name: &str| {
        has_prefix_of(HOOK_MANAGERS, name) || name.split('_').any(|word| has(HOOK_WORDS, word))
    };
    let with = |name: &str| Invocation {
        detail: Some(Detail::Environment(name.to_owned())),
        ..Invocation::of(command)
    };
    if let Some(name) = names.clone().find(|name| runs_hooks && skips_hooks(name)) {
        return Some(Departure::at_stake(
            with(name),
            Stake::SkipsCheck,
            "can skip git's hooks",
        ));
    }
    let name = names.find(|name| has_prefix_of(run.line.file.steering_variables, name))?;
    Some(Departure::unproved(with(name), Cause::Environment))
}

/// A recipe may start with a variable, as `$(PYTEST) -q` does, and then runs what the variable
/// holds.
fn command_in_variable(run: &Run) -> Option<Departure> {
    let unspelt = run
        .line
        .operands
        .iter()
        .filter(|operand| !run.spells(operand.at));
    let mut settings = unspelt.filter_map(|operand| operand.argument.text.split_once('='));
    let (name, _) = settings.find(|(name, value)| {
        let first_word = value.trim().split_once(' ').map(|(first, _)| first);
        let reads_as_command =
            first_word.is_some_and(|word| !word.starts_with('-') && !word.contains(['.', '/']));
        let tool = Command::named(&name.to_lowercase()).row();
        reads_as_command || (!tool.is_missing() && tool.trust == Trust::Listed)
    })?;
    let invocation = Invocation {
        detail: Some(Detail::Setting(name.to_owned())),
        ..Invocation::of(&run.line.name)
    };
    Some(Departure::unproved(invocation, Cause::Environment))
}

fn remote_or_refspec(run: &Run) -> Option<Departure> {
    const ELSEWHERE: (Stake, &str) = (Stake::Acts, "talks to a repository that is no named remote");
    let line = run.line;
    let operands = line.operands.iter().enumerate();
    let unspelt = operands.filter(|(_, operand)| !run.spells(operand.at));
    let risks = unspelt.filter_map(|(position, operand)| {
        let word = operand.argument;
        let risk = match line.role_at(position) {
            Role::Repository if is_address(&word.text) || word.text.contains([':', '/']) => {
                ELSEWHERE
            }
            Role::Refspec if is_address(&word.text) => ELSEWHERE,
            Role::Refspec if line.name == "git push" => forces_or_deletes_there(word)
                .then_some((Stake::Destroys, "can overwrite or delete the remote branch"))?,
            Role::Refspec if forces_here(&word.text) => {
                (Stake::Acts, "can overwrite a local branch")
            }
            _ => return None,
        };
        Some((risk, word))
    });
    let ((stake, says), word) = risks.max_by_key(|((stake, _), _)| *stake)?;
    Some(Departure::at_stake(
        Invocation::with(&line.name, word.shown()),
        stake,
        says,
    ))
}

/// A URL or a path, which no remote or ref is named like.
fn is_address(word: &str) -> bool {
    word.contains("://") || word.starts_with(['.', '/', '~'])
}

fn forces_or_deletes_there(refspec: &Argument) -> bool {
    // A source that a command prints, such as the current branch, may turn out empty.
    let may_lack_source = refspec.known != Known::Exact
        && refspec
            .text
            .split_once(':')
            .is_some_and(|(source, _)| refspec.with_text(source).may_be_empty());
    may_lack_source || refspec.text.starts_with(['+', ':']) || refspec.text.contains('*')
}

/// Remote-tracking branches are there to be overwritten. With a wildcard, pruning can delete the
/// others.
fn forces_here(refspec: &str) -> bool {
    let Some((_, destination)) = refspec.split_once(':') else {
        return false;
    };
    (refspec.starts_with('+') || destination.contains('*'))
        && !destination.starts_with("refs/remotes/")
}
