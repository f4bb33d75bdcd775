//! Works out, for a run that is objected to, which later runs a yes to it could cover.

use super::stakes::{invocation, script_place, uses_of};
use crate::Grant;
use crate::grants::{Repeat, SameCall};
use crate::list::has;
use crate::programs::run::invoke::{is_foreign, is_fully_known};
use crate::programs::run::{Run, RunContext};
use crate::programs::stakes::{Use, Words};
use crate::programs::vocabulary::Runs;
use crate::programs::{CommandLine, Handler, Role, Stake, catalog::Command};
use crate::values::Value;

/// A longer text is not copied for each run. The whole call's text stands in for it.
const MAX_FACT_BYTES: usize = 4096;
/// What these do depends on the branch that is checked out.
const GO_BY_THE_BRANCH: &str = "gh git glab";

impl RunContext<'_, '_> {
    pub(super) fn repeat_of(&self, run: &Run) -> Repeat {
        let uses = uses_of(&Words::of(run.line), run);
        let wider = wider_grant(run, "");
        let is_followed = is_fully_known(run.line) && run.line.family() == "git";
        Repeat {
            only_looks: is_followed || matches!(wider, Some(Grant::Reads { .. })),
            wider,
            same_call: self.same_call(run, &uses),
        }
    }

    fn same_call(&self, run: &Run, uses: &[Use]) -> Option<SameCall> {
        let (line, site) = (run.line, run.site);
        let input = &self.judge.progress.input;
        let is_fed = !input.is_left_alone || input.is_replaced || site.input.has_known_text();
        let reads_commands = uses.iter().any(|it| it.places.contains(&Use::UNSPELLABLE)) && !is_fed;
        if site.input.exact().is_none() && (reads_commands || is_bare(line)) {
            return None;
        }
        // Flags such as `-C` move the program, but not the place where it is found.
        let start = site.directory?;
        let moved = self.working_directory(line, Some(start));
        let directory = moved.unwrap_or_else(|| Some(start.clone()))?.real;
        let mut files = vec![start.real.join(&line.words.first()?.text)];
        files.extend(files_to_run(line, uses).map(|name| directory.join(name)));
        let mut same = SameCall {
            directory,
            facts: vec![line.words.len().to_string()],
            files,
            goes_by_the_branch: has(GO_BY_THE_BRANCH, line.family()),
            needs_whole_call: !self.judge.progress.branches.switches.is_empty(),
        };
        let variables = site.state.variables.iter();
        let variables = variables.map(|(name, value)| (&**name, &**value));
        let words = line.words.iter().map(|word| ("", &word.value));
        let input = (is_fed || site.input.exact().is_some()).then_some(("<", site.input));
        for (name, value) in words.chain(variables).chain(input) {
            match value.exact().filter(|text| text.len() <= MAX_FACT_BYTES) {
                Some(text) => same.facts.push(format!("{name}={text}")),
                None => same.needs_whole_call = true,
            }
        }
        Some(same)
    }
}

/// The grant for more than the same call, if the program's file shows that to be harmless. `runners`
/// are the commands that start it, such as `uv run `.
fn wider_grant(run: &Run, runners: &str) -> Option<Grant> {
    let line = run.line;
    if line.words.first().is_none_or(is_foreign) || line.unsure.is_some() {
        return None;
    }
    if let Some(grant) = reads_in_container(run, runners) {
        return Some(grant);
    }
    let words = Words::of(line);
    let uses = uses_of(&words, run);
    let gravest = uses.iter().max_by_key(|found| found.risk.stake)?;
    if line.nested.is_some() {
        let runs_here = line.file.runs == Some(Runs::Tasks) || line.name == "python";
        let is_plain = line.flags.iter().all(|flag| flag.role.is_some());
        let (inner, runners) = (line.nested_words(), format!("{runners}{} ", line.name));
        let is_worth_following = runs_here && is_plain && runners.len() < 64;
        let line = &CommandLine::of(is_worth_following.then_some(inner)?);
        return wider_grant(&Run { line, ..*run }, &runners);
    }
    let target = target_of(run)?;
    let mut yes_covers = line.file.yes_covers.iter();
    match gravest.risk.stake {
        Stake::Reads => Some(Grant::Reads {
            program: format!("{runners}{}", line.family()),
            target,
        }),
        Stake::Changes if !yes_covers.any(|it| words.surely_match(it).is_some()) => None,
        Stake::Works | Stake::Changes => Some(Grant::Command {
            pattern: format!("{runners}{}", invocation(&words, gravest).pattern()),
            target,
        }),
        _ => None,
    }
}

/// The grant for a database client's reads behind a command such as `docker exec db`. All of that
/// command's words belong to the target. Nothing else judges the client's flags, so they must be
/// inert.
fn reads_in_container(run: &Run, runners: &str) -> Option<Grant> {
    let outer = run.line;
    let start = outer.remote_command()?;
    let (before, words) = outer.words.split_at_checked(start)?;
    let line = &CommandLine::of(words);
    let inner = Run { line, ..*run };
    let is_inert = |role| {
        use Role::*;
        matches!(role, Switch | Attached | Text | Target | Sql)
    };
    let mut own_flags = outer.flags.iter().take_while(|flag| flag.at < start);
    let only_reads = outer.name.ends_with(" exec")
        && own_flags.all(|flag| flag.role.is_some())
        && matches!(line.program.handler, Some(Handler::Mysql | Handler::Psql))
        && !words.first().is_none_or(is_foreign)
        && line.flags.iter().all(|it| it.role.is_some_and(is_inert))
        && (uses_of(&Words::of(line), &inner).iter()).all(|it| it.risk.stake == Stake::Reads);
    only_reads.then_some(())?;
    let before = before.iter().enumerate().skip(1);
    let before = before.filter(|(at, _)| !outer.subcommand_places.contains(at));
    let container: Option<Vec<_>> = before.map(|(_, it)| Some(it.exact()?.to_owned())).collect();
    Some(Grant::Reads {
        program: format!("{runners}{} {}", outer.name, line.family()),
        target: [container?, target_of(&inner)?].concat(),
    })
}

/// All that picks what the run works on: flags, operands, addresses and variables. None if some of
/// that is not known.
fn target_of(run: &Run) -> Option<Vec<String>> {
    let line = run.line;
    let picks = |role| matches!(role, Role::Target | Role::Host | Role::Project);
    let mut target = Vec::new();
    for flag in line.flags.iter().filter(|it| it.role.is_some_and(picks)) {
        let name = line.command().usual_flags(&flag.name);
        target.push(format!("{name} {}", flag.value.as_ref()?.exact()?));
    }
    for (position, operand) in line.operands.iter().enumerate() {
        let is_address = operand.argument.text.contains("://");
        if picks(line.role_at(position)) || is_address {
            target.push(operand.argument.exact()?.to_owned());
        }
    }
    // Programs look only at variables in upper case. The others are the command's own.
    for (name, value) in run.site.state.variables.iter() {
        if name.contains(char::is_uppercase) {
            target.push(format!("{name}={}", Value::exact(value)?));
        }
    }
    Some(target)
}

/// Whether it starts a shell or an interpreter that waits for its code.
fn is_bare(line: &CommandLine) -> bool {
    let takes_code = |handler| matches!(handler, Some(Handler::Interpreter | Handler::Shell));
    if takes_code(line.program.handler) {
        let has_script = script_place(line).and_then(|at| line.words.get(at));
        let has_script = has_script.is_some_and(|script| !script.text.starts_with("/dev/"));
        let has_code = has_script || line.has_inline_code() || line.nested.is_some();
        return !has_code || line.has_flag("-i -s");
    }
    if let Some(start) = line
        .program
        .operands
        .iter()
        .position(|it| *it == Role::Remote)
    {
        let last = line.words.last().and_then(|it| it.text.rsplit('/').next());
        return line.operands.len() <= start
            || takes_code(Command::named(last.unwrap_or_default()).row().handler);
    }
    line.file.runs == Some(Runs::Code) && line.words.len() == 1
}

/// The arguments that may name a file of code or orders, which must be unchanged.
fn files_to_run<'l>(line: &'l CommandLine, uses: &[Use]) -> impl Iterator<Item = &'l str> {
    let is_input = |role| !matches!(role, Role::Write | Role::Output | Role::Text);
    let flags = line.flags.iter().filter(|it| it.role.is_none_or(is_input));
    let values = flags.filter_map(|flag| flag.value.as_ref());
    let risky = line.flags.iter().filter(|flag| flag.risk.is_some());
    let mut files: Vec<_> = risky.filter_map(|flag| flag.value.as_ref()).collect();
    if let Some(at) = script_place(line) {
        files.extend(values.chain(line.words.get(at)));
    } else if line.file.runs.is_some() || uses.iter().any(|it| it.risk.stake > Stake::Unknown) {
        let operands = line.operands.iter().enumerate();
        let operands = operands.filter(|(position, _)| is_input(line.role_at(*position)));
        let subcommands = line.subcommand_places.iter();
        files.extend(values.chain(operands.map(|(_, operand)| operand.argument)));
        files.extend(subcommands.filter_map(|at| line.words.get(*at)));
    } else {
        // Nothing is known of the program, which may be an interpreter.
        files.extend(
            line.words
                .iter()
                .skip(1)
                .filter(|it| is_script_name(&it.text)),
        );
    }
    // As in `-d @body.json`.
    files
        .into_iter()
        .map(|word| word.text.trim_start_matches('@'))
}

fn is_script_name(name: &str) -> bool {
    let extension = name.rsplit_once('.').map(|(_, extension)| extension);
    extension.is_some_and(|it| has("bash bat cmd ps1 sh sql zsh", it))
}
