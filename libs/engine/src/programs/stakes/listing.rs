//! What a pattern in `allowed_shell_commands` would let the agent do.

use super::Words;
use super::patterns::fits;
use crate::judge::limits;
use crate::judge::rules::Pattern;
use crate::list::has;
use crate::programs::catalog::{self, Command, UsePattern};
use crate::programs::vocabulary::Runs;
use crate::programs::{CommandLine, Handler, Role, Stake, Trust};
use crate::values::Argument;

/// Subcommands that take the thing to run as their argument, whatever the program.
const RUNNING_VERBS: &str = "call console dlx do eval exec execute foreach repl run run-many \
    run-script runner script shell tool watch workspace workspaces x";

/// The gravest stake among the uses that this pattern would cover.
pub fn stake_of_listing(pattern: &str) -> Stake {
    let Some(words) = Pattern::words(pattern) else {
        return Stake::Unknown;
    };
    match certain_stake(&words) {
        Stake::Unknown if is_general_runner(&words) => Stake::RunsAnything,
        stake => stake,
    }
}

/// What a command puts at stake on other machines, by its program's file. None unless it publishes,
/// or the program is a service's client.
pub fn stake_elsewhere(words: &[&str]) -> Option<Stake> {
    let words: Vec<_> = words.iter().map(|word| (*word).to_owned()).collect();
    let words = Argument::all(&words);
    let line = CommandLine::of(&words);
    let is_client = matches!(line.file.otherwise, Stake::Changes | Stake::Publishes);
    // A bare name may get its arguments elsewhere, as a variable's value does.
    if words.len() == 1 {
        return is_client.then_some(Stake::Changes);
    }
    let uses = Words::of(&line).uses();
    let flags = line.flags.iter().filter_map(|flag| flag.risk);
    let risks = uses.iter().map(|found| found.risk).chain(flags);
    let stakes = risks.map(|risk| risk.stake);
    stakes
        .filter(|stake| is_client || *stake == Stake::Publishes)
        .max()
}

/// The stake of a pattern, leaving out task runners and clients such as `make` and `sqlplus`, which
/// a team may list whole with good reason.
pub(crate) fn certain_stake(words: &[String]) -> Stake {
    stake_at_depth(&Argument::all(words), 0)
}

fn stake_at_depth(words: &[Argument], depth: usize) -> Stake {
    let line = CommandLine::of(words);
    if is_privileged(line.family()) || depth >= limits::NESTING {
        return Stake::RunsAnything;
    }
    if line.nested.is_some() {
        return stake_at_depth(line.nested_words(), depth + 1);
    }
    let takes_code = matches!(
        line.program.handler,
        Some(Handler::Interpreter | Handler::Shell | Handler::JoinsScript)
    );
    let names_script = !line.operands.is_empty() && !words.iter().any(|word| word.text == "-");
    if (takes_code && !names_script) || line.program.operands.contains(&Role::Command) {
        return Stake::RunsAnything;
    }
    let (file, words) = (line.file, Words::of(&line));
    let named = words.named_uses();
    let longer = || {
        let could_match = |pattern: &UsePattern| words.could_grow_into(pattern);
        let uses = file.uses.iter();
        uses.filter_map(move |(risk, patterns)| {
            patterns.iter().any(could_match).then_some(risk.stake)
        })
    };
    // A pattern that stops short of the subcommand spells none of the uses that the file leaves out.
    let is_too_short = file.needs_spelling(file.otherwise) && longer().next().is_some();
    let otherwise = (named.is_empty() && !is_too_short).then_some(file.otherwise);
    let suggested = words.suggested_uses(&words.uses(), false);
    let spelt = named.iter().chain(&suggested).map(|found| found.risk.stake);
    let covered = longer().filter(|stake| !file.needs_spelling(*stake));
    spelt
        .chain(covered)
        .chain(otherwise)
        .max()
        .unwrap_or_default()
}

/// Whether a pattern leaves it to the agent what is run.
fn is_general_runner(words: &[String]) -> bool {
    let bare = words.iter().filter(|word| !word.starts_with('-'));
    let names: Vec<_> = bare.map(|word| program_name(word)).collect();
    let runs = |name: &str| Command::named(name).file.runs;
    let Some(last) = names.last() else {
        return true;
    };
    names.iter().any(|name| runs(name) == Some(Runs::Code))
        || runs(last) == Some(Runs::Tasks)
        || (names.len() > 1 && has(RUNNING_VERBS, last))
}

/// `/usr/bin/lua5.4` is `lua`.
fn program_name(word: &str) -> String {
    let name = word.rsplit('/').next().unwrap_or(word).to_lowercase();
    catalog::usual_program(catalog::without_version(&name)).to_owned()
}

fn is_privileged(program: &str) -> bool {
    let is_any_use = |pattern: &UsePattern| pattern.words.is_empty() && pattern.flags.is_empty();
    let mut uses = Command::named(program).file.uses.iter();
    uses.any(|(risk, uses)| risk.stake == Stake::RaisesPrivilege && uses.iter().any(is_any_use))
}

/// Whether a program of this name runs shell text, or runs a command as another user.
pub fn starts_shell_or_gains_privileges(name: &str) -> bool {
    Command::named(name).row().handler == Some(Handler::Shell)
        || has("eval trap", name)
        || is_privileged(name)
}

/// Whether a pattern hands a file to a program, as `node a.js` does, so that its words do not say
/// what runs.
pub(crate) fn names_script(words: &[String]) -> bool {
    let is_interpreter = |word: &str| {
        Command::named(&program_name(word)).row().handler == Some(Handler::Interpreter)
    };
    let mut after_interpreter = words
        .iter()
        .skip_while(|word| !is_interpreter(word))
        .skip(1);
    after_interpreter.next().is_some_and(|word| word != "-m")
        || words.iter().skip(1).any(|word| word.contains(['.', '/']))
}

/// Whether a command's safety rests on its arguments, so that a native allow rule would let through
/// what the hook stops. A test runner's flags do not count: it can run any code that the agent
/// writes without them.
pub fn judges_arguments(pattern: &str) -> bool {
    let Some(pattern) = Pattern::words(pattern) else {
        return true;
    };
    let words = Argument::all(&pattern);
    let outer = CommandLine::of(&words);
    let line = if outer.nested.is_some() {
        CommandLine::of(outer.nested_words())
    } else {
        outer
    };
    let program = line.program;
    let is_judged = |role: &Role| {
        !matches!(
            role,
            Role::Switch | Role::Attached | Role::Text | Role::Mention | Role::Remote
        )
    };
    let has_risky_flags = || line.family() == "git" || certain_stake(&pattern) > Stake::Unknown;
    program.trust == Trust::Known
        || program.handler.is_some()
        || Words::of(&line).leave_a_use_unspelt()
        || program.operands.iter().any(is_judged)
        || (program.flags.iter().any(|(role, _)| is_judged(role)) && has_risky_flags())
}

impl Words<'_> {
    /// Whether a longer command could have a use that a pattern of these words would have to spell.
    fn leave_a_use_unspelt(&self) -> bool {
        let file = self.line.file;
        let is_further = |pattern: &UsePattern| {
            let is_open_ended = pattern.words.last() == Some(&"**");
            !pattern.words.is_empty()
                && self.could_grow_into(pattern)
                && (is_open_ended || self.may_match(pattern).is_none())
        };
        let mut uses = file.uses.iter();
        file.needs_spelling(file.otherwise)
            || uses
                .any(|(risk, uses)| file.needs_spelling(risk.stake) && uses.iter().any(is_further))
    }
}

impl Command<'_> {
    /// Whether a listed pattern must spell some subcommand of this command.
    pub(crate) fn has_subcommands_to_spell(self) -> bool {
        let is_below = |pattern: &UsePattern| {
            let Some((last, above)) = pattern.words.split_last() else {
                return false;
            };
            let path = || self.path.split_whitespace();
            pattern.flags.is_empty()
                && !last.contains('*')
                && above.len() == path().count()
                && above
                    .iter()
                    .zip(path())
                    .all(|(wanted, word)| !wanted.contains('*') && fits(wanted, word))
        };
        let mut uses = self.file.uses.iter();
        uses.any(|(risk, uses)| self.file.needs_spelling(risk.stake) && uses.iter().any(is_below))
    }
}
