//! A session keeps its task's scope. A scope belongs to a branch, and the agent can leave the
//! branch with plain git, so the scope follows it until a person runs `scope` in that checkout.

use std::fs;
use std::path::Path;
use std::time::SystemTime;

use jiff::Timestamp;
use scout_policy::layers::places;
use scout_repo::Checkout;
use serde::{Deserialize, Serialize};

use super::{Moment, Reach, Session, SessionGuard};
use crate::guard::Guard;

const SCOPE_WAS_LEFT: &str = "Frontier Scout: the agent left the branch that has the task's scope. \
    That scope still applies to this session, until you run `frontier-scout scope` with new globs \
    or with `--clear`.";

/// The scope under which a session works.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct KeptTask {
    /// The name of its file, among the clone's scopes.
    file: String,
    /// When the agent left the scope's branch, if it has.
    held_since: Option<Timestamp>,
}

impl KeptTask {
    fn of(file: &Path) -> Option<Self> {
        Some(Self {
            file: file.file_name()?.to_str()?.to_owned(),
            held_since: None,
        })
    }

    /// The scope that was set last in this clone.
    pub(super) fn newest(checkout: &Checkout) -> Option<Self> {
        let files = fs::read_dir(places::task_scopes(checkout)).ok()?.flatten();
        let newest = files.max_by_key(|file| file.metadata().and_then(|it| it.modified()).ok());
        Self::of(&newest?.path())
    }
}

impl Session {
    /// Narrows the session's guards to the scope of a branch that the agent has left.
    pub(super) fn keep_task(&self, current: &Guard, moment: Moment, guard: &mut SessionGuard) {
        let (own, before) = (
            current.task_file().and_then(KeptTask::of),
            self.facts().kept_task,
        );
        let file_of = |task: &KeptTask| places::task_scopes(&current.checkout).join(&task.file);
        let held = before
            .as_ref()
            .filter(|kept| own.as_ref().is_none_or(|own| own.file != kept.file))
            .filter(|kept| file_of(kept).exists())
            .and_then(|kept| self.still_held(kept, moment));
        if let Some(held) = &held {
            guard.main = guard.main.with_kept_task(&file_of(held));
            if before.as_ref() != Some(held) {
                guard.news.push(SCOPE_WAS_LEFT);
            }
        }
        let task = held.or(own);
        self.update(|facts| facts.kept_task.clone_from(&task));
    }

    /// The scope of a branch that is no longer checked out. None if that was a person's doing.
    fn still_held(&self, kept: &KeptTask, moment: Moment) -> Option<KeptTask> {
        let since = match (kept.held_since, moment) {
            (Some(since), _) => since,
            (None, Moment::EndOfCall(call)) if call.is_none_or(|it| it.reach != Reach::NoFile) => {
                Timestamp::now()
            }
            (None, _) => {
                let may_be_running = self.facts().background_since.is_some()
                    || self.calls().running_since().is_some()
                    || !self.note_failure(self.calls().probe());
                may_be_running.then(Timestamp::now)?
            }
        };
        let set_by_person = self.all.last_scope_change();
        set_by_person
            .is_none_or(|time| time < SystemTime::from(since))
            .then(|| KeptTask {
                file: kept.file.clone(),
                held_since: Some(since),
            })
    }
}
