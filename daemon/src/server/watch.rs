//! Tells the daemon when the policy was saved or the repository went away. It only buys time: each
//! call also checks.

use std::path::Path;
use std::sync::Arc;

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};
use scout_proto::layout::{LOCK_FILE, POLICY_FILE};
use tokio::sync::Notify;

use crate::log;
use crate::stamp::CLOCK_STEP;

pub(crate) struct Watch {
    signal: Arc<Notify>,
    _watcher: Option<RecommendedWatcher>,
}

impl Watch {
    /// Watches the directory, since an editor that saves by renaming replaces the file.
    pub(crate) fn policy_of(root: &Path) -> Self {
        let signal = Arc::new(Notify::new());
        if !scout_sys::files::CAN_WATCH_ONE_DIRECTORY {
            // Every file that a build writes would wake us.
            return Self {
                signal,
                _watcher: None,
            };
        }
        let (sender, paths) = (
            Arc::clone(&signal),
            [
                root.join(POLICY_FILE),
                root.join(LOCK_FILE),
                root.to_owned(),
            ],
        );
        let watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            if event.is_ok_and(|event| {
                !event.kind.is_access() && event.paths.iter().any(|path| paths.contains(path))
            }) {
                sender.notify_one();
            }
        });
        let watcher = watcher.and_then(|mut watcher| {
            watcher
                .watch(root, RecursiveMode::NonRecursive)
                .map(|()| watcher)
        });
        let watcher = watcher
            .inspect_err(|error| log::note(format_args!("cannot watch the policy: {error}")));
        Self {
            signal,
            _watcher: watcher.ok(),
        }
    }

    /// Returns once the writer has had time to finish.
    pub(crate) async fn changed(&self) {
        self.signal.notified().await;
        tokio::time::sleep(CLOCK_STEP * 2).await;
    }
}
