//! What a shell command that ran is known to write without naming it.

/// Programs, subcommands and script names that only lay out what a file already says.
const FORMATTERS: [&str; 14] = [
    "black",
    "clang-format",
    "dprint",
    "fmt",
    "format",
    "gofmt",
    "gofumpt",
    "goimports",
    "isort",
    "ktfmt",
    "prettier",
    "rustfmt",
    "shfmt",
    "swiftformat",
];
/// A formatter's name comes no later than this, as in `uv run ruff format`.
const LEADING_WORDS: usize = 4;
/// Git puts a file away and back for these, or notes an upstream in its config.
const ROUTINE_GIT: [&str; 12] = [
    "add", "branch", "checkout", "commit", "diff", "fetch", "pull", "push", "rebase", "stash",
    "status", "switch",
];
const BYSTANDERS: [&str; 6] = ["cat", "cd", "echo", "head", "ls", "tail"];

/// A part of git's own directory that a command is there to change.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) enum GitPart {
    /// What the config says of other repositories.
    Remotes,
    Config,
    Hooks,
}

pub(super) fn git_parts_written_by(command: &str) -> Vec<GitPart> {
    let mut parts = Vec::new();
    for words in simple_commands(command) {
        parts.extend_from_slice(match (git_subcommand(&words), &words[..]) {
            (Some("remote" | "submodule"), _)
            | (_, ["gh", "repo", ..] | ["gh", "pr", "checkout", ..]) => &[GitPart::Remotes],
            (Some("config" | "maintenance" | "sparse-checkout"), _) => &[GitPart::Config],
            (Some("lfs"), _)
            | (
                _,
                [
                    ..,
                    "pre-commit" | "lefthook" | "husky",
                    "install" | "uninstall" | "init",
                ]
                | ["pre-commit", "install", ..],
            ) => &[GitPart::Config, GitPart::Hooks],
            _ => &[],
        });
    }
    parts
}

/// Whether all that the command does to a file is to format it, or to put it away and back.
pub(super) fn only_tidies(command: &str) -> bool {
    simple_commands(command).all(|words| match git_subcommand(&words) {
        Some(subcommand) => ROUTINE_GIT.contains(&subcommand),
        None => {
            let mut leading = words
                .iter()
                .take(LEADING_WORDS)
                .filter_map(|word| word.rsplit('/').next());
            words
                .first()
                .is_some_and(|program| BYSTANDERS.contains(program))
                || leading.any(|word| FORMATTERS.contains(&word))
        }
    })
}

/// The words of each command in a line, without regard to quotes.
fn simple_commands(command: &str) -> impl Iterator<Item = Vec<&str>> {
    let parts = command.split([';', '&', '|', '\n', '(', ')', '`']);
    let words = parts.map(|part| part.split_whitespace().collect::<Vec<_>>());
    // The end of `2>&1` is no command.
    words.filter(|words| !matches!(words[..], [] | ["1" | "2"]))
}

fn git_subcommand<'a>(words: &[&'a str]) -> Option<&'a str> {
    let mut rest = words.strip_prefix(&["git"])?;
    loop {
        match rest {
            ["-C", _, after @ ..] | ["--no-pager", after @ ..] => rest = after,
            _ => return rest.first().copied(),
        }
    }
}
