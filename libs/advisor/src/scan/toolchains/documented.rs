//! What only a repository's README and agent instructions tell: its check scripts, and a wrapper to
//! use.

use super::{Commands, is_plain_name};
use crate::scan::instructions::Instructions;
use crate::scan::tasks::{Runner, Task};
use crate::scan::tree::{Tree, extension, is_script, split};

/// What may stand before a script's path.
#[rustfmt::skip]
const INTERPRETERS: &[&str] = &[
    "", "bash", "bun", "bun run", "node", "npx tsx", "php", "poetry run python", "python", "python3", "ruby", "sh",
    "uv run", "uv run python",
];

pub(super) fn detect(tree: &Tree, instructions: &Instructions, commands: &mut Commands) {
    for command in instructions.commands() {
        if let Some((interpreter, path)) = script_run_by(command, tree) {
            let script = Task {
                runner: Runner::Script,
                name: path,
                recipe: &tree.text(path),
                needs: &[],
                directory: split(path).0,
                spellings: spellings(interpreter, path),
            };
            commands.tasks.add(tree, script);
        }
    }
    // rtk shortens the output of the command that follows it. Two of its own subcommands
    // bear the names of harmless programs, but run a command and print a file.
    if instructions.shows("rtk git") {
        commands.wrappers.insert("rtk".to_owned());
        commands.always_ask("rtk", &["read", "test"]);
    }
    if tree.files.contains(".pre-commit-config.yaml") {
        commands.list("pre-commit", &["run"]);
    }
}

fn script_run_by<'a>(command: &'a str, tree: &Tree) -> Option<(&'static str, &'a str)> {
    INTERPRETERS.iter().find_map(|interpreter| {
        let word = command
            .strip_prefix(interpreter)?
            .split_whitespace()
            .next()?;
        let path = word.trim_start_matches("./");
        // Text names many a source file that nobody runs.
        let is_run = !interpreter.is_empty()
            || word != path
            || matches!(extension(path), "sh" | "") && path.contains('/');
        let is_known = tree.files.contains(path) && is_script(path) && is_plain_name(path);
        (is_run && is_known).then_some((*interpreter, path))
    })
}

fn spellings(interpreter: &str, path: &str) -> Vec<String> {
    match interpreter {
        "" if path.contains('/') => vec![format!("./{path}"), path.to_owned()],
        "" => vec![format!("./{path}")],
        "python" | "python3" => vec![format!("python {path}"), format!("python3 {path}")],
        _ => vec![format!("{interpreter} {path}")],
    }
}
