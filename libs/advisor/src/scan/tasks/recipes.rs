//! What the commands of a script or target say about it. They are read word by word, in any
//! language, so the answer is a guess that leans towards asking.

use scout_engine::{TaskFile, stake_elsewhere};

use super::names::{self, ROUTINE};
use super::{Runner, Stake, Task, TaskId};
use crate::scan::tree::{Tree, is_script, split};
use crate::scan::words;

/// Words that publish, deploy or destroy, whichever program gets them.
#[rustfmt::skip]
const GRAVE_WORDS: &[&str] = &[
    "--deploy", "--publish", "--push", "ansible-playbook", "db:drop", "db:push", "db:reset", "deploy", "destroy",
    "dropdb", "ecto.drop", "ecto.reset", "gh-deploy", "gh-pages", "hex.publish", "publish", "push", "release-it",
    "semantic-release", "unpublish", "upload",
];
/// Programs, with the words that make them do so, where no program's file says it.
const GRAVE_USES: &[(&[&str], &[&str])] = &[
    (&["aws", "az", "gcloud", "gsutil"], &["rsync", "sync"]),
    (&["git"], &["--hard", "clean"]),
    (&["goreleaser"], &["release"]),
    (&["terragrunt"], &["apply"]),
];
/// These reach other machines, stored data or the system, whatever follows them.
#[rustfmt::skip]
const DOUBTFUL_WORDS: &[&str] = &[
    "--volumes", "db:migrate", "doppler", "migrate", "mongosh", "mysql", "prune", "psql", "redis-cli", "rsync", "scp",
    "ssh", "sudo",
];
const DOUBTFUL_USES: &[(&[&str], &[&str])] = &[
    (
        &["curl"],
        &["--data", "--upload-file", "-F", "-T", "-X", "-d"],
    ),
    (&["down"], &["-v"]),
];
/// How many words of a command are shown to its program's file.
const MOST_WORDS: usize = 32;
/// The arguments of these are only text or paths.
const INERT: &[&str] = &["cd", "echo", "import", "mkdir", "print", "printf"];
#[rustfmt::skip]
const CHECKERS: &[&str] = &[
    "biome", "black", "eslint", "flake8", "gofmt", "golangci-lint", "isort", "jest", "knip", "mocha", "mypy", "oxlint",
    "phpstan", "phpunit", "prettier", "protoc", "pylint", "pyright", "pytest", "rspec", "rubocop", "ruff", "shellcheck",
    "stylelint", "swiftlint", "tsc", "vitest", "yamllint",
];
/// These do nothing but run other tasks.
const CALLERS: &[&str] = &["$MAKE", "just", "make", "rake", "run-p", "run-s", "task"];
/// As a command's first word, these stand for whatever the caller passes.
const PLACEHOLDERS: &[&str] = &[
    "$*", "$1", "$@", "$ARGS", "$CMD", "$COMMAND", "$args", "$cmd", "$command",
];
/// As a recipe's last word, these run the arguments that the caller adds.
#[rustfmt::skip]
const OPEN_ENDS: &[&str] = &[
    "--", "-c", "bash", "bunx", "dlx", "dotenv", "env", "exec", "node", "npx", "python", "python3", "sh", "tsx",
];

/// What one task does by itself, and which others it calls.
#[derive(Default)]
pub(super) struct Recipe {
    pub(super) stake: Stake,
    pub(super) does_routine_work: bool,
    pub(super) does_other_work: bool,
    pub(super) runs_its_arguments: bool,
    pub(super) calls: Vec<TaskId>,
}

impl Recipe {
    pub(super) fn read(task: &Task, tree: &Tree) -> Self {
        let mut recipe = Self::default();
        let text = with_plain_variables(&task.recipe.replace("\\\r\n", " ").replace("\\\n", " "));
        let lines = text
            .lines()
            .map(|line| line.trim_start_matches(['\t', ' ', '@', '-', '+']));
        let commands = lines
            .filter(|line| {
                !["#", "//", "/*", "*"]
                    .iter()
                    .any(|mark| line.starts_with(mark))
            })
            .flat_map(|line| line.split([';', '&', '|', '`']));
        for command in commands {
            let command: Vec<_> = command
                .split(is_separator)
                .filter(|word| !word.is_empty())
                .collect();
            recipe.add_command(&command, task, tree);
        }
        let last_word = text.split_whitespace().last().unwrap_or_default();
        recipe.runs_its_arguments =
            task.runner == Runner::Of(TaskFile::Package) && OPEN_ENDS.contains(&last_word);
        recipe
    }

    fn add_command(&mut self, command: &[&str], task: &Task, tree: &Tree) {
        let Some(program) = command.iter().find(|word| !word.contains('=')) else {
            return;
        };
        if INERT.contains(program) {
            return;
        }
        // A caller could pass the command on, so this holds for the callers too.
        if PLACEHOLDERS.contains(program) {
            self.raise(Stake::Doubtful);
        }
        // What follows a checker's name is what it checks.
        let checker = command
            .iter()
            .position(|word| CHECKERS.contains(&split(word).1));
        let acting = command
            .get(..checker.unwrap_or(command.len()))
            .unwrap_or_default();
        self.raise(stake_of(acting));
        if checker.is_some() || acting.iter().any(|word| is_routine_word(word)) {
            self.does_routine_work = true;
        } else if !CALLERS.contains(program) {
            self.does_other_work = true;
        }

        let mut runner = None;
        for word in command {
            if let Some(runner) = runner {
                self.calls
                    .push((runner, word.trim_start_matches("npm:").to_owned()));
            }
            // In `deno task`, the second word names no runner.
            runner = runner_named(word)
                .filter(|_| runner != Some(Runner::Of(TaskFile::Deno)))
                .or(runner);
        }
        for word in acting {
            if let Some(variable) = word.strip_prefix('$') {
                self.calls.push((Runner::Variable, variable.to_owned()));
            } else if let Some(path) = script_named(word, task, tree) {
                self.raise(names::stake(names::of_script(&path)).min(Stake::Doubtful));
                self.calls.push((Runner::Script, path));
            }
        }
    }

    fn raise(&mut self, stake: Stake) {
        self.stake = self.stake.max(stake);
    }
}

fn stake_of(command: &[&str]) -> Stake {
    let has_any = |list: &[&str]| command.iter().any(|word| list.contains(word));
    let has_use = |uses: &[(&[&str], &[&str])]| {
        uses.iter()
            .any(|(programs, words)| has_any(programs) && has_any(words))
    };
    let is_outside = |path: &&str| {
        !path.starts_with("/tmp/")
            && ["/", "~", "$HOME"]
                .iter()
                .any(|start| path.starts_with(start))
    };
    let deletes_outside = (command.iter().skip_while(|word| **word != "rm"))
        .take_while(|word| !word.contains('>'))
        .any(is_outside);
    let runs_a_grave_script = (command.iter())
        .any(|word| word.ends_with(".sh") && names::stake(names::of_script(word)) == Stake::Grave);
    if has_any(GRAVE_WORDS) || has_use(GRAVE_USES) || deletes_outside || runs_a_grave_script {
        Stake::Grave
    } else if has_any(DOUBTFUL_WORDS) || has_use(DOUBTFUL_USES) {
        Stake::Doubtful.max(stake_by_files(command))
    } else {
        stake_by_files(command)
    }
}

/// What the programs' files say. A program may start at any word, and a variable may be empty.
fn stake_by_files(command: &[&str]) -> Stake {
    let mut fixed = command.to_vec();
    fixed.retain(|word| !word.starts_with('$'));
    let runs = [command, &fixed].into_iter().flat_map(|words| {
        (0..words.len()).filter_map(|at| words.get(at..words.len().min(at + MOST_WORDS)))
    });
    // A path or a name in capitals is more likely a file or a constant.
    let is_name = |word: &&str| word.chars().all(|it| it.is_ascii_lowercase() || it == '-');
    let runs = runs.filter(|words| words.first().is_some_and(is_name));
    match runs.filter_map(stake_elsewhere).max() {
        Some(stake) if stake >= scout_engine::Stake::Publishes => Stake::Grave,
        Some(stake) if stake > scout_engine::Stake::Works => Stake::Doubtful,
        _ => Stake::Nothing,
    }
}

/// A directory such as `build/` says nothing about what is done with the file in it.
fn is_routine_word(word: &str) -> bool {
    words(split(word).1).any(|part| ROUTINE.contains(&part))
}

fn is_separator(character: char) -> bool {
    character.is_whitespace() || "\"',()[]".contains(character)
}

/// Spells `$(NAME)`, `${NAME}` and `{{ NAME }}` as `$NAME`.
fn with_plain_variables(text: &str) -> String {
    let plain = text
        .replace("{{ ", "$")
        .replace("{{", "$")
        .replace("${", "$")
        .replace('}', "");
    let mut pieces = plain.split("$(");
    let mut joined = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.split_once(')') {
            Some((name, rest)) if !name.contains(' ') => joined.extend(["$", name, rest]),
            // A command's substitution is a command of its own.
            _ => joined.extend([";", piece]),
        }
    }
    joined
}

fn runner_named(word: &str) -> Option<Runner> {
    Some(match word {
        "$MAKE" | "make" => Runner::Of(TaskFile::Make),
        "bun" | "concurrently" | "lerna" | "npm" | "npm-run-all" | "nx" | "pnpm" | "run-p"
        | "run-s" | "turbo" | "yarn" => Runner::Of(TaskFile::Package),
        "composer" => Runner::Of(TaskFile::Composer),
        "deno" => Runner::Of(TaskFile::Deno),
        "just" => Runner::Of(TaskFile::Just),
        "mise" => Runner::Of(TaskFile::Mise),
        "rake" => Runner::Rake,
        "task" | "task:" => Runner::Of(TaskFile::Taskfile),
        _ => return None,
    })
}

/// The repository's script that this word names, from the task's directory or from the root.
fn script_named(word: &str, task: &Task, tree: &Tree) -> Option<String> {
    // A program in another language names files for many reasons other than to run them.
    if task.runner == Runner::Script && !word.ends_with(".sh") {
        return None;
    }
    let word = word.trim_start_matches("./");
    let from_root = word.trim_start_matches("../");
    [format!("{}{word}", task.directory), from_root.to_owned()]
        .into_iter()
        .find(|path| tree.files.contains(path) && is_script(path) && !is_source(path))
}

/// A bundler is given the product's own code, which it does not run.
fn is_source(path: &str) -> bool {
    path.split('/')
        .any(|name| matches!(name, "app" | "lib" | "src" | "test" | "tests"))
}
