//! A session keeps its task's scope. A scope belongs to a branch, and the agent can leave the
//! branch with plain git, so the scope follows it until a person runs `scope` again.

use std::io;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Facts, Moment, Reach, Session, SessionGuard};
use crate::guard::Guard;
use crate::stamp::Stamp;

const SCOPE_WAS_LEFT: &str = "Frontier Scout: the agent left the branch that has the task's scope. \
    That scope still applies to this session, until you run `frontier-scout scope` with new globs \
    or with `--clear`.";

/// The scope under which a session works.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct KeptTask {
    file: PathBuf,
    /// Set once the agent has left the scope's branch: when any scope had last been set or cleared.
    held_as_of: Option<Timestamp>,
}

impl Session {
    /// Narrows the session's guards to the scope of a branch that the agent has left.
    pub(super) fn keep_task(
        &self,
        facts: &Facts,
        current: &Guard,
        moment: Moment,
        guard: &mut SessionGuard,
    ) -> io::Result<()> {
        let own = current.task_file();
        let held = facts
            .task
            .as_ref()
            .filter(|kept| Some(kept.file.as_path()) != own)
            .and_then(|kept| self.still_held(kept, facts, moment));
        if let Some(held) = &held {
            guard.main = guard.main.with_kept_task(&held.file);
        }
        let is_held = held.is_some();
        let task = held.or_else(|| {
            Some(KeptTask {
                file: own?.to_owned(),
                held_as_of: None,
            })
        });
        if task == facts.task {
            return Ok(());
        }
        if is_held {
            guard.news.push(SCOPE_WAS_LEFT);
        }
        self.update(|facts| facts.task.clone_from(&task))
    }

    /// The scope of a branch that is no longer checked out. None if that was a person's doing.
    fn still_held(&self, kept: &KeptTask, facts: &Facts, moment: Moment) -> Option<KeptTask> {
        let last_set = last_change_beside(&kept.file)?;
        let is_held = match (kept.held_as_of, moment) {
            (Some(as_of), _) => as_of == last_set,
            (None, Moment::EndOfCall(call)) if call.reach != Reach::NoFile => true,
            (None, _) => facts.has_background_call || self.calls().running_since().is_some(),
        };
        is_held.then(|| KeptTask {
            file: kept.file.clone(),
            held_as_of: Some(last_set),
        })
    }
}

/// When `scope` last ran in this clone. None when this scope has been cleared.
fn last_change_beside(file: &Path) -> Option<Timestamp> {
    let directory = file.parent().filter(|_| file.exists())?;
    Some(Stamp::at(directory)?.changed)
}
