//! The recipes of a Makefile.
//!
//! `parse` sorts the lines into statements, `makefile` takes them in as make's first pass does, and
//! `goals` walks from the goals through their prerequisites. No condition is decided and no file's
//! age is looked at, so every branch and every prerequisite is in the plan.

mod goals;
mod makefile;
mod parse;
mod variables;

use super::words::Words;
use super::{Definition, Definitions, Plan};
use crate::judge::paths::normalise;
use makefile::Makefile;
use parse::Statement;
use std::path::Path;

pub(super) fn definitions(text: &str) -> Definitions {
    let mut found = Definitions::default();
    let mut first_of_rule = 0;
    for statement in parse::statements(text) {
        match statement {
            Statement::Assign(it) | Statement::AssignFor(_, it) => {
                found.variables.push(Definition {
                    name: it.name,
                    needs: Vec::new(),
                    text: it.value,
                })
            }
            Statement::Rule { targets, needs } => {
                first_of_rule = found.tasks.len();
                found
                    .tasks
                    .extend(targets.split_whitespace().map(|name| Definition {
                        name: name.to_owned(),
                        needs: needs.split_whitespace().map(str::to_owned).collect(),
                        text: String::new(),
                    }));
            }
            Statement::Recipe(line) => {
                for task in found.tasks.iter_mut().skip(first_of_rule) {
                    task.text.extend([&line, "\n"]);
                }
            }
            _ => {}
        }
    }
    found
}

pub(super) fn plan(plan: &mut Plan, words: Words, directory: &Path) {
    let mut words =
        words.with_values("-C -E -I -W -f -o --directory --eval --file --include-dir --makefile");
    let operands = words.operands();
    let moves = words.values("-C --directory").into_iter();
    let directory = normalise(&moves.fold(directory.to_owned(), |from, to| from.join(to)));
    let mut makefile = Makefile::new(&directory, &words.values("-I --include-dir"));
    let mut goals = Vec::new();
    for operand in operands {
        match operand.split_once('=') {
            Some((name, value)) => makefile.variables.fix(name.trim_end_matches(':'), value),
            // The number after `-j`.
            None if operand.parse::<u32>().is_ok() && words.has("-j -l --jobs") => {}
            None => goals.push(operand.to_owned()),
        }
    }
    makefile.variables.set("MAKECMDGOALS", &goals.join(" "), "");
    let named = words.values("-f --file --makefile");
    let mut files: Vec<_> = named
        .iter()
        .map(|name| normalise(&directory.join(name)))
        .collect();
    if files.is_empty() {
        files.extend(
            plan.first_in(&directory, "GNUmakefile makefile Makefile")
                .map(|it| it.0),
        );
    }
    for file in &files {
        makefile.read(plan, file);
    }
    goals::add_steps(plan, &mut makefile, goals);
    plan.is_cut_short |= makefile.variables.is_cut_short;
}
