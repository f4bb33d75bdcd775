//! The commands that a repository's README and agent instructions show.

use std::collections::BTreeSet;

use super::tree::{Tree, split};

/// Read at the root and one directory below it.
#[rustfmt::skip]
const FILES: &[&str] = &[
    "AGENTS.md", "CLAUDE.md", "CONTRIBUTING.md", "DEVELOPMENT.md", "GEMINI.md", "README.md", "README.rst",
    "copilot-instructions.md",
];
/// A longer line is prose or data.
const MAX_COMMAND_BYTES: usize = 500;

/// Every line, code span and part of a chain in those files, with single spaces between its words.
pub(super) struct Instructions(BTreeSet<String>);

impl Instructions {
    pub(super) fn read(tree: &Tree) -> Self {
        let is_instruction = |path: &&String| {
            let (directory, name) = split(path);
            directory.matches('/').count() <= 1
                && FILES.iter().any(|it| it.eq_ignore_ascii_case(name))
        };
        Self(BTreeSet::new()).with(tree, tree.files.iter().filter(is_instruction))
    }

    /// These commands, and those that CI runs.
    pub(super) fn with_ci(self, tree: &Tree) -> Self {
        let is_ci =
            |path: &&String| path.starts_with(".github/workflows/") || *path == ".gitlab-ci.yml";
        self.with(tree, tree.files.iter().filter(is_ci))
    }

    fn with<'t>(self, tree: &Tree, paths: impl Iterator<Item = &'t String>) -> Self {
        let mut commands = self.0;
        for path in paths {
            for piece in tree.text(path).split(['\n', '`', '&', ';', '|']) {
                if piece.len() <= MAX_COMMAND_BYTES {
                    let words: Vec<_> = piece
                        .split_whitespace()
                        .skip_while(|word| matches!(*word, "$" | "-" | "run:"))
                        .collect();
                    commands.insert(words.join(" "));
                }
            }
        }
        Self(commands)
    }

    /// Whether some command begins with these words.
    pub(super) fn shows(&self, words: &str) -> bool {
        let start = format!("{words} ");
        let next = self.0.range(start.clone()..).next();
        self.0.contains(words) || next.is_some_and(|command| command.starts_with(&start))
    }

    /// Every command, in alphabetical order.
    pub(super) fn commands(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }
}
