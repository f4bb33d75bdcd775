//! Database clients: finds all the SQL that a run sends, and gives the run that SQL's stake.

use crate::Invocation;
use crate::code::sql::{self, Dialect, Finding};
use crate::list::has;
use crate::programs::run::{Run, RunContext};
use crate::programs::stakes::Use;
use crate::programs::{CommandLine, Flag, Handler, Risk, Role, Stake};
use crate::values::{Argument, Known, Value};
use std::path::Path;

const ELSEWHERE: Risk = Risk {
    stake: Stake::Acts,
    says: "connects to the place that its address names",
};

/// A word of the command, with its place.
type Placed<'l> = (&'l Argument, usize);

/// The stakes of a run of a database's client. `of_file` are those that its file gives it.
pub(crate) fn uses(run: &Run, of_file: Vec<Use>) -> Vec<Use> {
    let line = run.line;
    let texts = in_role(line, Role::Sql);
    let input = |dialect| assessed(run.site.input, dialect, vec![Use::UNSPELLABLE]);
    let each = |dialect| {
        let assess = move |(text, at): &Placed| assessed(text, dialect, vec![*at]);
        texts.iter().map(assess)
    };
    let mut uses = Vec::new();
    match line.program.handler {
        Some(Handler::Psql) => {
            uses.extend(each(Dialect::Postgres).chain(scripts(line)));
            if uses.is_empty() && !line.has_flag("-? -l -V --help --list --version") {
                uses.push(input(Dialect::Postgres));
                // The client puts a variable's value into its input.
                let mut variables = line.values_of("-v --set --variable");
                if variables.any(|it| !it.text.starts_with("ON_ERROR_STOP=")) {
                    uses.push(of_finding(Finding::UNSEEN, vec![Use::UNSPELLABLE]));
                }
            }
            uses.extend(addresses(line, |name| name.contains(['=', ':'])));
        }
        Some(Handler::Mysql) => {
            // It joins the texts of several `-e` flags.
            uses.extend(each(Dialect::MySql).chain(joined(&texts, Dialect::MySql)));
            if !line.has_flag("-? -e -I -V --execute --help --version") {
                uses.push(input(Dialect::MySql));
            }
        }
        Some(Handler::Sqlite) => {
            uses.extend(each(Dialect::Sqlite).chain(scripts(line)));
            if line.operands.len() < 2 && !line.has_flag("-help -version") {
                uses.push(input(Dialect::Sqlite));
            }
            uses.extend(addresses(line, |name| name.starts_with("file:")));
        }
        Some(Handler::BigQuery) if texts.is_empty() => uses.push(input(Dialect::BigQuery)),
        Some(Handler::BigQuery) => uses.extend(joined(&texts, Dialect::BigQuery)),
        Some(Handler::Wrangler) => uses.extend(each(Dialect::Sqlite).chain(of_file)),
        _ => return of_file,
    }
    if uses.is_empty() {
        uses.push(Use {
            risk: Stake::Reads.into(),
            places: Vec::new(),
        });
    }
    uses
}

/// Objects to a file of SQL, unless the listed pattern spells it and it is the team's.
pub(crate) fn judge_scripts(context: &mut RunContext, run: &Run) {
    for flag in script_flags(run.line) {
        let judge = &context.judge;
        let name = flag.value.as_ref().and_then(|it| it.exact());
        let file = name.and_then(|it| judge.disk.locate(run.site.directory, Path::new(it)));
        let is_spelt = run.spells(flag.at + flag.length - 1);
        if !is_spelt || !file.is_some_and(|it| judge.is_as_committed(&it)) {
            let invocation = Invocation::with(&run.line.name, &flag.name);
            context.acts(invocation, Finding::UNSEEN.says, run.site.span);
        }
    }
}

/// The flags that name a file of SQL to run.
fn script_flags<'l>(line: &'l CommandLine) -> impl Iterator<Item = &'l Flag> {
    let names = match line.program.handler {
        Some(Handler::Psql) => "-f --file",
        Some(Handler::Sqlite) => "-init",
        _ => "",
    };
    line.flags.iter().filter(move |flag| has(names, &flag.name))
}

/// The first operand of `sqlite3` is a file, which is written unless the SQL only reads.
pub(super) fn sqlite_file(context: &mut RunContext, run: &Run) {
    let first = run.line.operands.first().map(|it| it.argument);
    let Some(file) = first.filter(|file| !matches!(file.exact(), Some("" | ":memory:"))) else {
        return;
    };
    context.argument(Role::Read, file, run);
    let changes = |found: &Use| matches!(found.risk.stake, Stake::Changes | Stake::Destroys);
    if uses(run, Vec::new()).iter().any(changes) {
        context.argument(Role::Write, file, run);
    }
}

/// The values of the flags in this role, and then the operands.
fn in_role<'l>(line: &'l CommandLine, role: Role) -> Vec<Placed<'l>> {
    let flags = line.flags.iter().filter(|flag| flag.role == Some(role));
    let values = flags.filter_map(|flag| Some((flag.value.as_ref()?, flag.at + flag.length - 1)));
    let operands = line.operands.iter().enumerate();
    let operands = operands.filter(|(position, _)| line.role_at(*position) == role);
    values
        .chain(operands.map(|(_, it)| (it.argument, it.at)))
        .collect()
}

/// Files of SQL are not read, so a pattern must spell them.
fn scripts(line: &CommandLine) -> Vec<Use> {
    let uses = script_flags(line).map(|flag| match flag.value.as_ref().and_then(|it| it.exact()) {
        Some("-" | "/dev/stdin") | None => of_finding(Finding::UNSEEN, vec![Use::UNSPELLABLE]),
        Some(_) => of_finding(Finding::UNSEEN, vec![flag.at + flag.length - 1]),
    });
    uses.collect()
}

/// A database's name may be a whole address, which can name any host.
fn addresses(line: &CommandLine, is_address: fn(&str) -> bool) -> Vec<Use> {
    let targets = in_role(line, Role::Target).into_iter();
    let addresses = targets.filter(|(name, _)| name.exact().is_none_or(is_address));
    let to_use = |(_, at)| Use {
        risk: ELSEWHERE,
        places: vec![at],
    };
    addresses.map(to_use).collect()
}

/// The stake of these texts as one, with spaces between them.
fn joined(texts: &[Placed], dialect: Dialect) -> Option<Use> {
    let words: Vec<_> = texts.iter().map(|(text, _)| text.text.as_str()).collect();
    let mut whole = Value::of(words.join(" "));
    whole.known = texts.iter().map(|(text, _)| text.known).max()?;
    Some(assessed(
        &whole,
        dialect,
        texts.iter().map(|(_, at)| *at).collect(),
    ))
}

fn assessed(text: &Value, dialect: Dialect, places: Vec<usize>) -> Use {
    let finding = sql::assess(&text.text, dialect);
    if text.known <= Known::Number {
        return of_finding(finding, places);
    }
    // The parts that are known can still show it to be grave.
    let grave = Some(finding).filter(|it| it.stake.is_grave());
    of_finding(grave.unwrap_or(Finding::UNSEEN), places)
}

fn of_finding(Finding { stake, says }: Finding, places: Vec<usize>) -> Use {
    let risk = Risk { stake, says };
    Use { risk, places }
}
