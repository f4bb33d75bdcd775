//! The end-of-turn check: a hook sees commands, not what a listed script then writes, so compare the working tree.

mod changes;
mod history;
mod ledger;
mod mark;
mod report;
mod snapshot;
mod store;
mod survey;

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use scout_proto::claude::event::EventKind;
use scout_proto::claude::reply::Reply;
use scout_proto::policy::{EndOfTurn, LoadedPolicy};
use scout_proto::{Checkout, PathClass};

use self::ledger::Ledger;
use self::report::{Finding, Outcome};
use self::snapshot::Snapshot;
use self::store::{Slot, Turn};
use crate::hook::Hook;
use crate::log::safe;

/// All that the work on a helper thread needs of an event, so that git never delays another call.
struct Job {
    session: String,
    project: Checkout,
    /// Where the agent is now.
    worktree: Checkout,
    policy: Arc<LoadedPolicy>,
    level: EndOfTurn,
}

/// Notes the state of the working tree, unless the last turn's check never completed.
pub(crate) async fn begin(hook: &Hook<'_>) {
    let is_prompt = hook.event.kind == EventKind::UserPromptSubmit;
    in_background(hook, move |job, slot| {
        if !is_prompt {
            store::prune();
        }
        match slot.load() {
            Some(turn) if turn.is_open => Ok(()),
            _ if job.level == EndOfTurn::Off => slot.clear(),
            earlier => slot.save(&Turn {
                is_open: is_prompt,
                ..job.look(earlier.as_ref())?
            }),
        }
    })
    .await;
}

/// Adds a linked worktree to what the turn covers, before the first call that is made in it.
pub(crate) async fn follow_into_worktree(hook: &Hook<'_>) {
    let root = &hook.worktree().root;
    if *root == hook.guard.checkout.root || !hook.is_first(root) {
        return;
    }
    in_background(hook, |job, slot| {
        let Some(mut turn) = slot
            .load()
            .filter(|turn| turn.snapshot_of(&job.worktree.root).is_none())
        else {
            return Ok(());
        };
        turn.snapshots
            .push(Snapshot::take(&job.worktree, job.policy.scope(), None)?);
        slot.save(&turn)
    })
    .await;
}

pub(crate) async fn end(hook: &Hook<'_>) -> Reply {
    let (was_held, work_goes_on) = (
        hook.event.stop_hook_active,
        hook.event.has_background_tasks(),
    );
    let outcome = in_background(hook, move |job, slot| {
        let before = slot.load();
        if job.level == EndOfTurn::Off && before.as_ref().is_none_or(|turn| !turn.is_open) {
            return Ok(Outcome::default());
        }
        let mut now = job.look(before.as_ref())?;
        let mut outcome = before
            .as_ref()
            .map(|before| job.compare(before, &now))
            .transpose()?
            .unwrap_or_default();
        if let Some(before) = before {
            // Undoing what was just reported is a change too, but no news.
            outcome
                .findings
                .retain(|finding| !(was_held && before.reported.contains(&finding.path)));
            let holds = before.level.max(job.level) == EndOfTurn::Block;
            outcome.holds_agent = holds && !was_held && !outcome.findings.is_empty();
        }
        now.is_open = work_goes_on || outcome.holds_agent;
        now.reported = outcome
            .findings
            .iter()
            .map(|finding| finding.path.clone())
            .collect();
        slot.save(&now).map(|()| outcome)
    });
    outcome
        .await
        .map_or_else(Reply::default, |outcome| report::deliver(hook, &outcome))
}

/// A failure is told to the user and blocks nothing.
async fn in_background<T: Send + 'static>(
    hook: &Hook<'_>,
    work: impl FnOnce(&Job, &Slot) -> io::Result<T> + Send + 'static,
) -> Option<T> {
    let job = Job::of(hook).filter(|job| job.project.git_dir.exists())?;
    let done = tokio::task::spawn_blocking(move || {
        work(&job, &Slot::lock(&job.project.root, &job.session)?)
    })
    .await;
    let tell = |error: &io::Error| {
        hook.tell_once(&format_args!(
            "could not check what this turn changes: {error}"
        ))
    };
    done.unwrap_or_else(|error| Err(error.into()))
        .inspect_err(tell)
        .ok()
}

impl Job {
    fn of(hook: &Hook) -> Option<Self> {
        // Breaking the policy must not hide that it was broken; its own file is protected under any policy.
        let anything = || {
            LoadedPolicy::parse(br#"{"allowed_file_globs": ["**"]}"#)
                .ok()
                .map(Arc::new)
        };
        let policy = hook
            .guard
            .rules
            .as_ref()
            .map(|rules| Arc::clone(&rules.loaded))
            .ok()
            .or_else(anything)?;
        let most = if hook.guard.only_observes() {
            EndOfTurn::Warn
        } else {
            EndOfTurn::Block
        };
        Some(Self {
            session: hook.event.session_id.clone().unwrap_or_default(),
            project: hook.guard.checkout.clone(),
            worktree: hook.worktree().clone(),
            level: policy.policy().end_of_turn.min(most),
            policy,
        })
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

    fn compare(&self, before: &Turn, now: &Turn) -> io::Result<Outcome> {
        let mut outcome = Outcome::default();
        for (before, now) in now
            .snapshots
            .iter()
            .filter_map(|now| Some((before.snapshot_of(&now.root)?, now)))
        {
            let changes = changes::between(before, now)?;
            let strays = changes.iter().filter_map(|change| {
                match self.policy.scope().classify(&change.path) {
                    PathClass::Allowed(_) => None,
                    class => Some((change, class)),
                }
            });
            let (strays, required): (Vec<_>, _) =
                (strays.collect(), &self.policy.policy().required_checks);
            if strays.is_empty() && (changes.is_empty() || required.is_empty()) {
                continue;
            }
            let ledger = Ledger::since(before.taken, &self.project.main_root, &now.root)?;
            for (change, class) in strays
                .into_iter()
                .filter(|(change, _)| !ledger.accounts_for(change))
            {
                let path = safe(&self.as_the_agent_sees(&now.root, &change.path).display());
                outcome.findings.push(Finding {
                    path,
                    is_protected: class != PathClass::OutOfScope,
                });
            }
            outcome.checks_due.extend(
                required
                    .iter()
                    .filter(|check| !ledger.passed_after(check, &changes))
                    .cloned(),
            );
        }
        Ok(outcome)
    }

    fn as_the_agent_sees(&self, root: &Path, path: &str) -> PathBuf {
        root.strip_prefix(&self.project.root)
            .unwrap_or(root)
            .join(path)
    }
}
