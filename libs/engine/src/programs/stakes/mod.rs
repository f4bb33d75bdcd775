//! What a use of a program puts at stake, by the patterns in its file. `patterns` matches one, and
//! `grave_words` guesses where none does. `listing` says what a pattern in the policy would cover.

pub(crate) mod grave_words;
pub(crate) mod listing;
mod patterns;

pub(crate) use patterns::Words;

use super::catalog::ProgramFile;
use super::{Risk, Stake};

/// A stake that a command has.
#[derive(Debug, Clone)]
pub(crate) struct Use {
    pub risk: Risk,
    /// Where the words stand that give it that stake. A listed pattern spells the use if it reaches
    /// over them all.
    pub places: Vec<usize>,
}

impl Use {
    /// The place of what is on no command line, such as the program's input.
    pub(crate) const UNSPELLABLE: usize = usize::MAX;
}

impl Words<'_> {
    /// Each stake that the program's file gives the command. There is at least one.
    pub(crate) fn uses(&self) -> Vec<Use> {
        let uses = self.named_uses();
        if !uses.is_empty() {
            return uses;
        }
        vec![Use {
            risk: self.line.file.otherwise.into(),
            places: self.places_of_subcommands(),
        }]
    }

    /// The grave uses that the command's words suggest, if its `uses` say nothing of what it does.
    pub(crate) fn suggested_uses(&self, uses: &[Use], is_listed: bool) -> Vec<Use> {
        let says_nothing = |found: &Use| match found.risk.stake {
            Stake::Unknown => true,
            Stake::Connects => self.line.file.otherwise == Stake::Connects,
            Stake::RunsAnything => !is_listed,
            _ => false,
        };
        match uses.iter().all(says_nothing) {
            true => self.grave_words(is_listed),
            false => Vec::new(),
        }
    }

    /// The stakes that a pattern gives the command.
    fn named_uses(&self) -> Vec<Use> {
        let file = self.line.file;
        let mut shows = file.only_shows.iter();
        if let Some(places) = shows.find_map(|pattern| self.surely_match(pattern)) {
            let risk = Stake::Reads.into();
            return vec![Use { risk, places }];
        }
        let mut uses = Vec::new();
        for &(risk, patterns) in file.uses {
            let found = patterns.iter().filter_map(|pattern| match risk.stake {
                Stake::Reads | Stake::Works => self.surely_match(pattern),
                _ => self.may_match(pattern),
            });
            uses.extend(found.map(|places| Use { risk, places }));
        }
        uses
    }
}

impl ProgramFile {
    /// Whether a listed pattern covers a use with this stake only by spelling it.
    pub(crate) fn needs_spelling(&self, stake: Stake) -> bool {
        match stake {
            Stake::Changes => !self.listing_covers_changes,
            _ => stake == Stake::Acts || stake.is_grave(),
        }
    }
}
