//! The policy that a checkout has now, loaded once for each time it is saved.

use std::cell::RefCell;
use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use scout_engine::Engine;
use scout_policy::lock::Lock;
use scout_policy::{Effective, LoadedPolicy, Mode, PolicyError};
use scout_proto::layout::{LOCK_FILE, POLICY_FILE};
use scout_repo::Checkout;

use crate::log;
use crate::stamp::{CLOCK_STEP, Stamp};

/// How long a call waits for git to finish a switch of branches that has removed the policy.
const LONGEST_CHECKOUT: Duration = Duration::from_secs(5);

pub(crate) struct Guard {
    pub(crate) checkout: Checkout,
    pub(crate) rules: Result<Rules, PolicyError>,
}

pub(crate) struct Rules {
    pub(crate) loaded: Arc<LoadedPolicy>,
    pub(crate) engine: Engine,
    /// What the user should know when the lock is not this policy's.
    pub(crate) drift: Option<String>,
}

impl Rules {
    fn new(loaded: LoadedPolicy, drift: Option<String>) -> Result<Self, PolicyError> {
        Ok(Self {
            engine: Engine::new(&Effective::of(loaded.clone()))?,
            loaded: Arc::new(loaded),
            drift,
        })
    }
}

impl Guard {
    fn load(root: &Path) -> io::Result<Self> {
        let rules = LoadedPolicy::read(&root.join(POLICY_FILE)).and_then(|loaded| {
            let fault = match Lock::read(&root.join(LOCK_FILE)) {
                Ok(lock) if loaded.answers_to(&lock.policy_sha256) => None,
                Ok(_) => Some(format!("the policy has drifted from {LOCK_FILE}")),
                Err(error) => Some(log::safe(&error)),
            };
            let mend =
                "The policy applies as saved; run `frontier-scout compile` before you commit it.";
            Rules::new(
                loaded,
                fault.map(|fault| format!("Frontier Scout: {fault}. {mend}")),
            )
        });
        Ok(Self {
            checkout: Checkout::discover(root)?,
            rules,
        })
    }

    /// The policy, unless it is missing or broken.
    pub(crate) fn loaded(&self) -> Option<&LoadedPolicy> {
        self.rules.as_ref().ok().map(|rules| &*rules.loaded)
    }

    /// A policy that cannot be read is not trusted to say so.
    pub(crate) fn only_observes(&self) -> bool {
        self.rules
            .as_ref()
            .is_ok_and(|rules| rules.loaded.policy().mode == Mode::Observe)
    }
}

/// One guard for the main checkout, and one for each worktree that an agent was started in.
#[derive(Default)]
pub(crate) struct Guards {
    by_root: RefCell<HashMap<PathBuf, Cached>>,
    /// The policies that sessions keep, by the file of their copy, which never changes.
    kept: RefCell<HashMap<PathBuf, Rc<Guard>>>,
}

struct Cached {
    guard: Rc<Guard>,
    stamps: [Option<Stamp>; 2],
    loaded_at: Timestamp,
}

impl Guards {
    /// Looks at the files on every call, so that the call after a save sees the new policy however late the watch is.
    pub(crate) fn current(&self, root: &Path) -> io::Result<Rc<Guard>> {
        let now = Timestamp::now();
        let stamps = [POLICY_FILE, LOCK_FILE]
            .map(|name| root.join(name).metadata().ok().as_ref().map(Stamp::of));
        let mut cache = self.by_root.borrow_mut();
        if let Some(cached) = cache.get(root)
            && cached.stamps == stamps
            && cached.guard.rules.is_ok()
            && stamps
                .iter()
                .flatten()
                .all(|stamp| stamp.was_settled_at(cached.loaded_at))
        {
            return Ok(Rc::clone(&cached.guard));
        }
        let guard = Rc::new(Guard::load(root)?);
        cache.insert(
            root.to_owned(),
            Cached {
                guard: Rc::clone(&guard),
                stamps,
                loaded_at: now,
            },
        );
        Ok(guard)
    }

    /// The current guard, once git or an editor has finished replacing the policy.
    pub(crate) async fn settled(&self, root: &Path) -> io::Result<Rc<Guard>> {
        let mut guard = self.current(root)?;
        let deadline = Instant::now() + LONGEST_CHECKOUT;
        let mut was_git_busy = true;
        while guard.rules.is_err() && was_git_busy && Instant::now() < deadline {
            was_git_busy = guard.checkout.git_dir.join("index.lock").exists();
            if scout_agents::has_opted_in(&guard.checkout) || was_git_busy {
                tokio::time::sleep(CLOCK_STEP).await;
            }
            guard = self.current(root)?;
        }
        Ok(guard)
    }

    /// The guard for a session's own copy of a policy.
    pub(crate) fn kept(&self, checkout: &Checkout, copy: &Path) -> Rc<Guard> {
        let load = || {
            let rules = LoadedPolicy::read(copy).and_then(|loaded| Rules::new(loaded, None));
            let checkout = checkout.clone();
            Rc::new(Guard { checkout, rules })
        };
        let mut cache = self.kept.borrow_mut();
        Rc::clone(cache.entry(copy.to_owned()).or_insert_with(load))
    }

    /// Loads a saved policy ahead of the next call.
    pub(crate) fn preload(&self, root: &Path) {
        match self.current(root).as_deref().map(|guard| &guard.rules) {
            Ok(Ok(rules)) => log::note(format_args!("the policy is now {}", rules.loaded.hash())),
            Ok(Err(error)) => log::note(format_args!("the policy cannot be applied: {error}")),
            Err(_) => {}
        }
    }

    pub(crate) fn forget_removed(&self) {
        self.by_root.borrow_mut().retain(|root, _| root.is_dir());
        self.kept.borrow_mut().clear();
    }
}
