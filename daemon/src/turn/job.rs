//! The part of the check that runs on a helper thread: looking at the working trees, and weighing
//! what changed.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{io, thread};

use scout_policy::{Effective, EndOfTurn, LoadedPolicy, PathClass};
use scout_redact::shown;
use scout_repo::Checkout;

use super::changes::{self, Change};
use super::ledger::Ledger;
use super::report::{Outcome, UnapprovedChange};
use super::snapshot::Snapshot;
use super::store::Turn;
use crate::hook::Hook;

/// All that the work on a helper thread needs of an event, so that git never delays another call.
pub(super) struct Job {
    pub(super) session: String,
    pub(super) project: Checkout,
    /// Where the agent is now.
    pub(super) worktree: Checkout,
    pub(super) journal_root: PathBuf,
    pub(super) policy: Effective,
    pub(super) level: EndOfTurn,
}

impl Job {
    pub(super) fn of(hook: &Hook) -> Option<Self> {
        // Breaking the policy must not hide that it was broken; its own file is protected under any
        // policy.
        let anything = || {
            LoadedPolicy::parse(br#"{"allowed_file_globs": ["**"]}"#)
                .ok()
                .map(Effective::of)
        };
        let policy = hook.guard.effective().cloned().or_else(anything)?;
        let most = if hook.guard.only_observes() {
            EndOfTurn::Warn
        } else {
            EndOfTurn::Block
        };
        Some(Self {
            session: hook.event.session_id.clone().unwrap_or_default(),
            project: hook.guard.checkout.clone(),
            worktree: hook.worktree().clone(),
            journal_root: hook.guard.journal_root.clone(),
            level: policy.policy().end_of_turn.min(most),
            policy,
        })
    }

    /// The present state of the project, and of each worktree that the agent has been in.
    pub(super) fn look(&self, earlier: Option<&Turn>) -> io::Result<Turn> {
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
                self.policy.scope(),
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
    pub(super) fn check(&self, before: &Turn) -> io::Result<(Turn, Outcome)> {
        // The crowd's files are looked at while git lists the working tree.
        let (now, touched) = thread::scope(|threads| {
            let now = threads.spawn(|| self.look(Some(before)));
            let sweep = |it: &Snapshot| it.crowd.touched_since(&it.root, it.taken);
            let touched: io::Result<Vec<_>> = before.snapshots.iter().map(sweep).collect();
            (now.join(), touched)
        });
        let now = now.map_err(|_| io::Error::other("cannot list the working tree"))??;
        let mut outcome = Outcome::default();
        for (before, touched) in before.snapshots.iter().zip(touched?) {
            if let Some(now) = now.snapshot_of(&before.root) {
                self.weigh(
                    &changes::between(before, now, &touched)?,
                    before,
                    &mut outcome,
                )?;
            }
        }
        Ok((now, outcome))
    }

    /// Adds to `outcome` what the policy and the journal say of the changes in one working tree.
    fn weigh(
        &self,
        changes: &[Change],
        before: &Snapshot,
        outcome: &mut Outcome,
    ) -> io::Result<()> {
        let strays: Vec<_> = changes
            .iter()
            .map(|change| (change, self.classify(&before.root, &change.path)))
            .filter(|(_, class)| !matches!(class, PathClass::Allowed(_)))
            .collect();
        let required = &self.policy.policy().required_checks;
        if strays.is_empty() && (changes.is_empty() || required.is_empty()) {
            return Ok(());
        }
        let ledger = Ledger::since(
            before.taken,
            &self.session,
            &self.journal_root,
            &before.root,
        )?;
        for (change, class) in strays {
            if !ledger.accounts_for(change) {
                outcome.findings.push(UnapprovedChange {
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
        outcome.checks_due.extend(due.cloned());
        Ok(())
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
