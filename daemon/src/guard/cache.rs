//! Keeps each checkout's guard until one of the files that it was read from changes.

use std::cell::RefCell;
use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use scout_policy::layers::{LayerPath, places};
use scout_proto::environment::Environment;
use scout_proto::layout::{LOCK_FILE, POLICY_FILE};
use scout_repo::Checkout;

use super::Guard;
use crate::log;
use crate::stamp::{CLOCK_STEP, Stamp};

/// How long a call waits for git to finish a switch of branches that has removed the policy.
const LONGEST_CHECKOUT: Duration = Duration::from_secs(5);

/// One guard for the main checkout, and one for each worktree that an agent was started in.
#[derive(Default)]
pub(crate) struct Guards(RefCell<HashMap<PathBuf, Cached>>);

struct Cached {
    guard: Rc<Guard>,
    layer_paths: Vec<LayerPath>,
    /// Of the policy, the lock and each of `layer_paths`.
    stamps: Vec<Option<Stamp>>,
    loaded_at: Timestamp,
}

impl Cached {
    fn is_fresh(&self, layer_paths: &[LayerPath], stamps: &[Option<Stamp>]) -> bool {
        let Some(effective) = self.guard.effective() else {
            return false;
        };
        let was_settled = |stamp: &Stamp| stamp.was_settled_at(self.loaded_at);
        let has_since_opted_in =
            !effective.has_repository_policy() && scout_agents::has_opted_in(&self.guard.checkout);
        self.layer_paths == layer_paths
            && self.stamps == stamps
            && stamps.iter().flatten().all(was_settled)
            && !has_since_opted_in
    }
}

impl Guards {
    /// The current guard, once git or an editor has finished replacing the policy.
    pub(crate) async fn settled(
        &self,
        root: &Path,
        environment: &Environment<'_>,
    ) -> io::Result<Rc<Guard>> {
        let current = || self.current(root, |checkout| places::all(checkout, environment));
        let mut guard = current()?;
        let deadline = Instant::now() + LONGEST_CHECKOUT;
        let mut was_git_busy = true;
        while guard.rules.is_err() && was_git_busy && Instant::now() < deadline {
            was_git_busy = guard.checkout.git_dir.join("index.lock").exists();
            if scout_agents::has_opted_in(&guard.checkout) || was_git_busy {
                tokio::time::sleep(CLOCK_STEP).await;
            }
            guard = current()?;
        }
        Ok(guard)
    }

    /// Looks at the files on every call, so that the call after a save sees the new rules however
    /// late the watch is.
    fn current(
        &self,
        root: &Path,
        layer_paths_of: impl Fn(&Checkout) -> Vec<LayerPath>,
    ) -> io::Result<Rc<Guard>> {
        let now = Timestamp::now();
        if let Some(cached) = self.0.borrow().get(root) {
            let layer_paths = layer_paths_of(&cached.guard.checkout);
            if cached.is_fresh(&layer_paths, &stamps(root, &layer_paths)) {
                return Ok(Rc::clone(&cached.guard));
            }
        }
        let checkout = Checkout::discover(root)?;
        let layer_paths = layer_paths_of(&checkout);
        // The stamps come first, so that a save during the load shows as a change.
        let stamps = stamps(root, &layer_paths);
        let guard = Rc::new(Guard::load(checkout, &layer_paths));
        let cached = Cached {
            guard: Rc::clone(&guard),
            layer_paths,
            stamps,
            loaded_at: now,
        };
        self.0.borrow_mut().insert(root.to_owned(), cached);
        Ok(guard)
    }

    /// Loads a saved policy ahead of the next call, under the layers of the last one.
    pub(crate) fn preload(&self, root: &Path) {
        let layer_paths = self.0.borrow().get(root).map(|it| it.layer_paths.clone());
        let Ok(guard) = self.current(root, |_| layer_paths.clone().unwrap_or_default()) else {
            return;
        };
        match guard.rules.as_ref().map(|rules| rules.effective().hash()) {
            Ok(Some(hash)) => log::note(format_args!("the policy is now {hash}")),
            Ok(None) => {}
            Err(error) => log::note(format_args!("the policy cannot be applied: {error}")),
        }
    }

    /// Lets go of the checkouts that are gone, and of what was made for sessions.
    pub(crate) fn forget_removed(&self) {
        let mut by_root = self.0.borrow_mut();
        by_root.retain(|root, _| root.is_dir());
        for cached in by_root.values() {
            cached.guard.variants.borrow_mut().clear();
        }
    }
}

fn stamps(root: &Path, layer_paths: &[LayerPath]) -> Vec<Option<Stamp>> {
    let mut stamps = Vec::with_capacity(layer_paths.len() + 2);
    stamps.push(Stamp::at(&root.join(POLICY_FILE)));
    stamps.push(Stamp::at(&root.join(LOCK_FILE)));
    stamps.extend(layer_paths.iter().map(|place| Stamp::at(&place.path)));
    stamps
}
