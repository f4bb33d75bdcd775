//! Whether a call only formats or tidies, and which parts of git's directory it is there to change.

use crate::judge::Ruling;
use crate::{Cause, Effect, GitPart, Target};
use std::collections::BTreeSet;
use std::path::PathBuf;

/// Where a command does its work, and whether it commits. Receipts are filed by this.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Work {
    /// It runs a git command that can make a commit.
    pub commits: bool,
    /// Where it commits; or else where it last runs a program that does more than read or name
    /// its files.
    pub directory: Option<PathBuf>,
}

/// What the call's programs change without naming it.
#[derive(Default)]
pub(crate) struct Upkeep {
    pub git_parts: BTreeSet<GitPart>,
    pub work: Work,
    /// Whether the call starts a program at all.
    pub has_run: bool,
    /// Whether the program being judged is one that only tidies.
    pub is_tidying: bool,
    /// Whether some part of the call could change a file in another way.
    pub does_more: bool,
}

impl Upkeep {
    /// Takes account of one effect.
    pub(super) fn note(&mut self, ruling: &Ruling) {
        let may_change_a_file = match &ruling.effect {
            Effect::Write(Target::Path(file)) => file.relative.is_some(),
            Effect::Write(_) | Effect::Tree(_) | Effect::Unknown(_) => true,
            Effect::Run(_) => matches!(
                ruling.cause,
                Cause::InlineCode
                    | Cause::Environment
                    | Cause::UnknownValue
                    | Cause::ActingFlag
                    | Cause::Grave
            ),
            _ => false,
        };
        self.does_more |= may_change_a_file && !self.is_tidying;
    }

    pub(super) fn only_tidies(&self) -> bool {
        self.has_run && !self.does_more
    }
}
