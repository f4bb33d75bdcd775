//! Turns other names for a subcommand, a flag or a kind of resource into the usual ones.

use super::{Command, ProgramFile};
use crate::list::has;

/// Flags that are whole, although longer ones begin with them.
const WHOLE: &str = "--all --data --force --include --prune --save --set-upstream --soft --tag \
    --tags --upgrade --user";

impl Command<'_> {
    /// The usual name of a subcommand of this command.
    pub(crate) fn usual_subcommand(self, name: &str) -> &str {
        self.aliases()
            .find(|(_, others)| has(others, name))
            .map(|(usual, _)| usual)
            .or_else(|| self.completed(name))
            .unwrap_or(name)
    }

    fn aliases(self) -> impl Iterator<Item = (&'static str, &'static str)> {
        let below = self.file.aliases.iter();
        below.filter_map(move |(path, usual, others)| {
            (*path == self.path).then_some((*usual, *others))
        })
    }

    /// The one subcommand that begins with `start`. npm also reads `distTag` as `dist-tag`.
    fn completed(self, start: &str) -> Option<&'static str> {
        let subcommands = self.file.abbreviated_subcommands;
        if subcommands.is_empty() || !self.path.is_empty() || has(subcommands, start) {
            return None;
        }
        let mut dashed = String::new();
        for letter in start.chars() {
            if letter.is_ascii_uppercase() {
                dashed.push('-');
            }
            dashed.push(letter.to_ascii_lowercase());
        }
        let mut fitting = subcommands
            .split(' ')
            .map(|name| (name, name))
            .chain(self.aliases())
            .filter(|(_, names)| names.split(' ').any(|name| name.starts_with(&dashed)))
            .map(|(usual, _)| usual);
        let first = fitting.next()?;
        fitting.all(|other| other == first).then_some(first)
    }

    /// The usual flags that this one means, as a list: `-d -f` for the `-D` of `git branch`.
    pub(crate) fn usual_flags(self, flag: &str) -> &str {
        let is_spelling = |other: &str| other == flag || self.file.is_abbreviation(flag, other);
        let covers = |above: &str| {
            let rest = self.path.strip_prefix(above);
            rest.is_some_and(|rest| above.is_empty() || rest.is_empty() || rest.starts_with(' '))
        };
        let mut spellings = self.file.spellings.iter();
        spellings
            .find(|(path, _, others)| covers(path) && others.split(' ').any(is_spelling))
            .map_or(flag, |(_, usual, _)| usual)
    }
}

impl ProgramFile {
    /// Whether the program could take `flag` as short for `full`.
    pub(crate) fn is_abbreviation(&self, flag: &str, full: &str) -> bool {
        self.abbreviates_flags
            && flag.len() > 2
            && flag.starts_with("--")
            && full.starts_with(flag)
            && !has(WHOLE, flag)
    }

    /// The words in an operand such as `ns/prod` or `pods,svc`, with each kind by its usual name.
    pub(crate) fn kinds_and_name<'o>(&self, operand: &'o str) -> Vec<&'o str> {
        let (kinds, name) = match operand.split_once('/') {
            Some((kinds, name)) => (kinds, Some(name)),
            None => (operand, None),
        };
        let kinds = kinds.split(',').map(|kind| self.usual_kind(kind));
        kinds.chain(name).collect()
    }

    /// A kind may be in any case, and may name its API group, as in `Deployments.apps`.
    fn usual_kind<'o>(&self, spelt: &'o str) -> &'o str {
        let bare = spelt.split('.').next().unwrap_or(spelt).to_lowercase();
        let singular = bare.strip_suffix('s').unwrap_or(&bare);
        let is_it = |(kind, others): &&(&str, &str)| {
            *kind == bare || *kind == singular || (!bare.is_empty() && has(others, &bare))
        };
        self.kinds
            .iter()
            .find(is_it)
            .map_or(spelt, |(kind, _)| kind)
    }
}
