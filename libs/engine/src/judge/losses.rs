//! Gathers what a call could destroy, so that it can be copied first, and objects to what would be
//! lost all the same: a person's work that is discarded on purpose, and files that have no copy.

use std::fmt::{self, Display, Formatter};
use std::mem;
use std::path::Path;

use scout_proto::Decision;
use scout_redact::{in_backticks, is_secret_name};
use scout_repo::losses::{Authorship, Discard, Discarded, Extent, Fate, Losses, Uncopied, Unseen};

use crate::judge::paths::{Directory, OnDisk};
use crate::judge::{Judge, Ruling};
use crate::{Cause, Effect, JudgedEffect, Location, Span, Target, Unknown};

/// How many files a prompt names.
const NAMED: usize = 5;

/// Work that a call would destroy.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Lost {
    /// This command discards work that is not the agent's own, in these files. With none, the
    /// files are not known.
    Work(String, Vec<Location>),
    /// These files are deleted or replaced, and have no copy for this reason.
    Uncopied(Uncopied, Vec<Location>),
}

/// How the command being judged treats the files that it writes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Writing {
    /// It writes over them.
    #[default]
    Replaces,
    /// It removes or replaces the names themselves, and follows no symlink.
    Unlinks,
    /// Like `Unlinks`, but it takes no directory whole.
    UnlinksFiles,
    /// Their contents mostly live on.
    Edits,
    /// Their contents live on under other names.
    Moves,
    /// They are a build's output.
    Builds,
}

/// What the call could destroy, as far as it has been judged.
#[derive(Default)]
pub(crate) struct AtRisk {
    pub losses: Losses,
    pub writing: Writing,
    /// An earlier command may have unstaged changes, which a later one then discards.
    pub has_unstaged: bool,
    pub has_run_git: bool,
}

impl AtRisk {
    /// Notes files that the call can change without naming them.
    pub(crate) fn reaches(&mut self, unseen: Unseen) {
        self.losses.unseen = self.losses.unseen.max(unseen);
    }
}

impl<'a> Judge<'a> {
    /// Runs `step` for a command that writes in this way.
    pub(crate) fn writing<T>(&mut self, writing: Writing, step: impl FnOnce(&mut Self) -> T) -> T {
        let outer = mem::replace(&mut self.at_risk.writing, writing);
        let result = step(self);
        self.at_risk.writing = outer;
        result
    }

    /// Notes a write of `path`, which leads to the `entry` at `real`.
    pub(crate) fn note_loss(
        &mut self,
        from: Option<&Directory>,
        path: &Path,
        real: &Path,
        entry: OnDisk,
    ) {
        let writing = self.at_risk.writing;
        let follows_links = matches!(writing, Writing::Replaces | Writing::Edits)
            || path.as_os_str().as_encoded_bytes().ends_with(b"/");
        let named = (!follows_links).then(|| self.disk.locate(from, path));
        let link = named.flatten().filter(|named| named != real);
        let (path, entry) = link
            .as_deref()
            .map_or((real, entry), |it| (it, OnDisk::Link));
        let fate = match (writing, entry) {
            (Writing::Builds, _) => return,
            (_, OnDisk::Missing) => Fate::Created,
            (Writing::Edits | Writing::Moves, _) | (Writing::UnlinksFiles, OnDisk::Directory) => {
                Fate::Edited
            }
            _ => Fate::Replaced,
        };
        let is_worth_a_record = match self.places.in_repo(path) {
            Some(relative) => {
                is_secret_name(relative)
                    || self
                        .effective
                        .disposable()
                        .in_repository(relative)
                        .is_none()
            }
            None => {
                fate != Fate::Created
                    && !self.is_sessions_scratch(path)
                    && !self
                        .places
                        .reaches_copies(&self.disk, path, fate == Fate::Replaced)
            }
        };
        if !is_worth_a_record {
            return;
        }
        let losses = &mut self.at_risk.losses;
        if writing == Writing::Moves && entry != OnDisk::Missing {
            losses.authorship = Authorship::Nothing;
        }
        let known = losses.files.entry(path.to_owned()).or_insert(fate);
        *known = fate.max(*known);
    }

    /// Notes a command that discards uncommitted work, and objects unless all of that is known to
    /// be the agent's own. Gives the changed files that it reaches, once they are known.
    pub(crate) fn discard(
        &mut self,
        command: &str,
        discard: Option<Discard>,
        span: Span,
    ) -> Option<&'a [Discarded]> {
        if self.only_denials {
            return None;
        }
        let losses = &mut self.at_risk.losses;
        // What an earlier command brings into the working tree cannot be seen there yet.
        let can_be_seen = losses.authorship != Authorship::Nothing;
        let mut known = self.context.findings.discards.iter();
        let found = known.find(|(known, _)| can_be_seen && Some(known) == discard.as_ref());
        // Giving up a merge or a rebase is routine, unless a person's work is seen in it.
        let is_routine = (discard.as_ref()).is_some_and(|it| {
            matches!(it.extent, Extent::Merge | Extent::Rebase) && it.pathspecs.is_empty()
        });
        let new = discard.filter(|it| !losses.discards.contains(it));
        losses.discards.extend(new);
        let reached = found.map(|(_, files)| files.as_slice());
        let others = reached
            .into_iter()
            .flatten()
            .filter(|file| !file.is_agents_own);
        let others: Vec<_> = others.map(|file| self.location(&file.path)).collect();
        if (reached.is_none() && !is_routine) || !others.is_empty() {
            let lost = Lost::Work(command.to_owned(), others);
            self.note(Effect::Lose(lost), Cause::Discards, span);
        }
        reached
    }

    /// Objects to the files of which no copy could be made, and gives all the call's losses.
    pub(super) fn take_losses(&mut self) -> Losses {
        let uncopied = &self.context.findings.uncopied;
        if let Some((_, why)) = uncopied.first() {
            let files = uncopied.iter().map(|(path, _)| self.location(path));
            let lost = Lost::Uncopied(why.clone(), files.collect());
            self.note(Effect::Lose(lost), Cause::NoCopy, None);
        }
        let unseen = self.rulings.iter().map(|(ruling, _)| unseen_reach(ruling));
        self.at_risk.reaches(unseen.max().unwrap_or_default());
        let mut losses = mem::take(&mut self.at_risk.losses);
        // Git also tidies, but a person may save a file while its hooks run.
        let only_formats = self.upkeep.only_tidies() && !self.at_risk.has_run_git;
        if only_formats && losses.authorship == Authorship::NamedFiles {
            losses.authorship = Authorship::AllChanges;
        }
        losses
    }
}

/// What an effect can change beyond the files that it names. A program's own run is weighed where
/// its file is at hand.
fn unseen_reach(ruling: &Ruling) -> Unseen {
    match (&ruling.effect, ruling.cause) {
        (Effect::Write(target) | Effect::Tree(target), _)
            if matches!(target, Target::Unresolved(_) | Target::Pattern(_)) =>
        {
            Unseen::IgnoredToo
        }
        (Effect::Unknown(Unknown::Nothing), _)
        | (_, Cause::Bookkeeping | Cause::KnownProgram)
        | (Effect::Run(_), Cause::ListedCommand | Cause::Unlisted) => Unseen::Nothing,
        // Such as `find -delete` or inline code, which nobody has vouched for.
        (Effect::Run(_) | Effect::Unknown(_), cause) if !cause.allows() => Unseen::IgnoredToo,
        (Effect::Run(_) | Effect::Tool(_) | Effect::Unknown(_), _)
        | (Effect::Set(_), Cause::Environment) => Unseen::Code,
        _ => Unseen::Nothing,
    }
}

/// A sentence on each loss that is not the call's reason already, so that no prompt hides one.
pub(super) fn other_losses(deciding: &JudgedEffect, all: &[JudgedEffect]) -> String {
    let is_news = |it: &&JudgedEffect| it.effect != deciding.effect && it.cause != Cause::Unlisted;
    let others = all
        .iter()
        .filter(|it| deciding.decision == Decision::Ask && is_news(it));
    let sentences = others.filter_map(|it| match &it.effect {
        Effect::Lose(lost) => Some(format!(" {}", lost.sentence())),
        _ => None,
    });
    sentences.take(2).collect()
}

impl Lost {
    /// What a person reads at the prompt.
    pub(super) fn sentence(&self) -> String {
        match self {
            Self::Work(command, files) if files.is_empty() => format!(
                "Running {} can discard uncommitted work, and whose it is cannot be told.",
                in_backticks(command)
            ),
            Self::Work(command, files) => format!(
                "Running {} discards uncommitted work that is not seen to be the agent's own, in {}.",
                in_backticks(command),
                named(files, in_backticks)
            ),
            Self::Uncopied(why, files) => format!(
                "Deleting or replacing {} cannot be undone: git does not hold it, and {why}.",
                named(files, in_backticks)
            ),
        }
    }
}

impl Display for Lost {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        match self {
            Self::Work(command, files) if files.is_empty() => formatter.write_str(command),
            Self::Work(_, files) | Self::Uncopied(_, files) => {
                formatter.write_str(&named(files, str::to_owned))
            }
        }
    }
}

fn named(files: &[Location], quote: impl Fn(&str) -> String) -> String {
    let names = files.iter().take(NAMED).map(|it| quote(&it.to_string()));
    let names = names.collect::<Vec<_>>().join(", ");
    match files.len().saturating_sub(NAMED) {
        0 => names,
        more => format!("{names} and {more} more"),
    }
}
