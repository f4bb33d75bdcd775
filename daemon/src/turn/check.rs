//! The check of one session's turn: looking at the working trees, and weighing what changed.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{io, thread};

use jiff::Timestamp;
use scout_policy::{Effective, EndOfTurn, PathClass};
use scout_proto::event::TurnEnd;
use scout_redact::shown;
use scout_repo::Checkout;

use super::changes::{self, Change};
use super::ledger::Ledger;
use super::snapshot::Snapshot;
use super::store::{Draft, Turn, TurnFile};

/// What the check found at the end of a turn.
#[derive(Default)]
pub(crate) struct Findings {
    pub(crate) unapproved: Vec<UnapprovedChange>,
    /// The required checks that have not run, or have only failed, since the last change.
    pub(crate) checks_due: BTreeSet<String>,
    pub(crate) holds_agent: bool,
    pub(crate) baseline: Baseline,
}

/// What became of the snapshots that the check goes by.
#[derive(Default, PartialEq, Eq)]
pub(crate) enum Baseline {
    #[default]
    Kept,
    Lost,
}

/// A protected or out-of-scope file that changed without a person's yes.
pub(crate) struct UnapprovedChange {
    /// Redacted and printable.
    pub(crate) path: String,
    pub(crate) is_protected: bool,
    pub(crate) is_outside_task: bool,
}

/// All that the check needs to know of an event.
pub(crate) struct TurnCheck {
    pub(crate) session: String,
    /// When the user's latest prompt came.
    pub(crate) began: Option<Timestamp>,
    /// Where the agent was started.
    pub(crate) project: Checkout,
    /// Where it is now.
    pub(crate) worktree: Checkout,
    pub(crate) policy: Effective,
    pub(crate) level: EndOfTurn,
}

impl TurnCheck {
    /// Notes the state of the working tree, unless the last turn's check never completed.
    pub(crate) fn begin(&self, is_prompt: bool) -> io::Result<Baseline> {
        let file = self.file()?;
        let earlier = file.load();
        let is_torn = earlier.is_none() && file.exists();
        match earlier {
            Some(turn) if turn.is_open => {}
            _ if self.level == EndOfTurn::Off => file.clear()?,
            earlier => file.save(&Turn {
                is_open: is_prompt,
                ..self.look(earlier.as_ref())?
            })?,
        }
        Ok(if is_torn {
            Baseline::Lost
        } else {
            Baseline::Kept
        })
    }

    /// Adds the worktree that the agent is in to what the turn covers.
    pub(crate) fn add_worktree(&self) -> io::Result<()> {
        let file = self.file()?;
        let lacks_it = |turn: &Turn| turn.snapshot_of(&self.worktree.root).is_none();
        let Some(mut turn) = file.load().filter(lacks_it) else {
            return Ok(());
        };
        let snapshot = Snapshot::take(&self.worktree, &self.policy, None)?;
        turn.snapshots.push(snapshot);
        file.save(&turn)
    }

    /// What the turn changed, and the baseline for the next. None if the check is off.
    pub(crate) fn end(&self, end: TurnEnd) -> io::Result<Option<(Findings, Draft)>> {
        let file = self.file()?;
        let mut before = file.load();
        if self.level == EndOfTurn::Off && before.as_ref().is_none_or(|turn| !turn.is_open) {
            return Ok(None);
        }
        let is_lost = before.is_none() && (file.exists() || self.began.is_some());
        if let Some(began) = self.began.filter(|_| is_lost) {
            let mut guess = self.look(None)?;
            guess
                .snapshots
                .iter_mut()
                .for_each(|it| it.turn_back_to(began));
            before = Some(guess);
        }
        let (mut now, mut found) = match &before {
            Some(before) => self.compare(before)?,
            None => (self.look(None)?, Findings::default()),
        };
        if let Some(before) = &before {
            // Undoing what was just reported is a change too, but no news.
            let is_old = |path: &String| end.was_held && before.reported.contains(path);
            found.unapproved.retain(|change| !is_old(&change.path));
            let holds = before.level.max(self.level) == EndOfTurn::Block;
            found.holds_agent = holds && !end.was_held && !found.unapproved.is_empty();
        }
        if is_lost {
            found.baseline = Baseline::Lost;
        }
        now.is_open = end.has_background_tasks || found.holds_agent;
        if found.holds_agent {
            now.reported = found.unapproved.iter().map(|it| it.path.clone()).collect();
        }
        Ok(Some((found, file.draft(&now)?)))
    }

    fn file(&self) -> io::Result<TurnFile> {
        TurnFile::lock(&self.project.root, &self.session)
    }

    /// The present state of the project, and of each worktree that the agent has been in.
    fn look(&self, earlier: Option<&Turn>) -> io::Result<Turn> {
        let known = earlier
            .into_iter()
            .flat_map(|turn| &turn.snapshots)
            .map(|snapshot| snapshot.root.as_path());
        let roots: BTreeSet<_> = known
            .chain([self.project.root.as_path(), &self.worktree.root])
            .collect();
        let checkouts = roots
            .into_iter()
            .filter_map(|root| Checkout::discover(root).ok().filter(|it| it.root == root));
        let take = |it: Checkout| {
            Snapshot::take(
                &it,
                &self.policy,
                earlier.and_then(|turn| turn.snapshot_of(&it.root)),
            )
        };
        let snapshots = checkouts.map(take).collect::<io::Result<_>>()?;
        Ok(Turn {
            snapshots,
            level: self.level,
            is_open: false,
            reported: BTreeSet::new(),
        })
    }

    /// Takes new snapshots, and finds what changed since `before`.
    fn compare(&self, before: &Turn) -> io::Result<(Turn, Findings)> {
        // The files that are kept by name are looked at while git lists the working tree.
        let (now, touched) = thread::scope(|threads| {
            let now = threads.spawn(|| self.look(Some(before)));
            let sweep = |it: &Snapshot| it.by_name.touched_since(&it.root, it.taken);
            let touched: io::Result<Vec<_>> = before.snapshots.iter().map(sweep).collect();
            (now.join(), touched)
        });
        let now = now.map_err(|_| io::Error::other("cannot list the working tree"))??;
        let mut found = Findings::default();
        for (before, touched) in before.snapshots.iter().zip(touched?) {
            if let Some(now) = now.snapshot_of(&before.root) {
                self.weigh(
                    &changes::between(before, now, &touched)?,
                    before,
                    &mut found,
                );
            }
        }
        Ok((now, found))
    }

    /// Adds to `found` what the policy and the ledger say of the changes in one working tree.
    fn weigh(&self, changes: &[Change], before: &Snapshot, found: &mut Findings) {
        let strays: Vec<_> = changes
            .iter()
            .map(|change| (change, self.classify(&before.root, &change.path)))
            .filter(|(_, class)| !matches!(class, PathClass::Allowed(_)))
            .collect();
        let required = &self.policy.policy().required_checks;
        if strays.is_empty() && (changes.is_empty() || required.is_empty()) {
            return;
        }
        let ledger = Ledger::since(before.taken, &self.session, &self.project, &before.root);
        for (change, class) in strays {
            if !ledger.accounts_for(change) {
                found.unapproved.push(UnapprovedChange {
                    path: shown(
                        self.as_the_agent_sees(&before.root, &change.path)
                            .as_os_str()
                            .as_encoded_bytes(),
                    ),
                    is_protected: class != PathClass::OutOfScope,
                    is_outside_task: self.policy.scope().is_outside_task(&change.path),
                });
            }
        }
        let due = required
            .iter()
            .filter(|check| !ledger.ran_after(check, changes));
        found.checks_due.extend(due.cloned());
    }

    /// The disk is looked at only where it matters whether the path is a link or a submodule.
    fn classify(&self, root: &Path, path: &str) -> PathClass<'_> {
        let scope = self.policy.scope();
        let is_link = || {
            let entry = root.join(path);
            entry.is_symlink() || entry.join(".git").exists()
        };
        if scope.protecting_contents(path.as_bytes()).is_some() && is_link() {
            scope.classify_link(path)
        } else {
            scope.classify(path)
        }
    }

    fn as_the_agent_sees(&self, root: &Path, path: &str) -> PathBuf {
        root.strip_prefix(&self.project.root)
            .unwrap_or(root)
            .join(path)
    }
}
