//! The policy in force in a checkout, ready to judge calls. A [`Guard`] is loaded from the policy
//! and the other layers' files, and `cache` keeps it until one of them changes.

mod cache;

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use jiff::Timestamp;
use scout_decide::Rules;
use scout_policy::layers::LayerPath;
use scout_policy::lock::Lock;
use scout_policy::{Effective, Layer, Layers, LoadedPolicy, Mode, PolicyError};
use scout_proto::layout::LOCK_FILE;
use scout_repo::Checkout;

pub(crate) use self::cache::Guards;
use crate::stamp::Stamp;

/// A checkout with the rules that apply in it, or the reason why they cannot be applied.
pub(crate) struct Guard {
    pub(crate) checkout: Checkout,
    /// The directory under which the journal lies.
    pub(crate) journal_root: PathBuf,
    pub(crate) rules: Result<Rules, PolicyError>,
    /// What the user should know when the lock is not this policy's.
    pub(crate) drift: Option<String>,
    /// The layers beside the repository's, which outlast a policy that is missing or broken.
    layers: Result<Layers, PolicyError>,
    /// The guards made from this one. They go with it when any of its files changes.
    variants: RefCell<HashMap<Variant, Rc<Guard>>>,
}

/// How a guard differs from the one that it was made from. A file goes with its time of change.
#[derive(PartialEq, Eq, Hash)]
enum Variant {
    KeptPolicy(PathBuf, Option<Timestamp>),
    KeptTask(PathBuf, Option<Timestamp>),
    NoRepositoryPolicy,
}

impl Guard {
    /// Reads the checkout's policy and the other layers' files.
    fn load(checkout: Checkout, paths: &[LayerPath]) -> Self {
        let layers = Layers::read(paths);
        let mut guard = Self::new(&checkout, layers, |layers| {
            Effective::in_checkout(&checkout, layers)
        });
        if let Some(policy) = guard.repository_policy() {
            guard.drift = drift(&checkout.root, policy);
        } else if guard.is_under_baseline() {
            guard.journal_root = scout_agents::journal_root(&checkout);
        }
        guard
    }

    fn new(
        checkout: &Checkout,
        layers: Result<Layers, PolicyError>,
        resolve: impl FnOnce(Layers) -> Result<Effective, PolicyError>,
    ) -> Self {
        let effective = layers.clone().and_then(resolve);
        Self {
            checkout: checkout.clone(),
            journal_root: checkout.main_root.clone(),
            rules: effective.and_then(|effective| Rules::new(&effective)),
            drift: None,
            layers,
            variants: RefCell::default(),
        }
    }

    /// The policy in force, unless one of its files is missing or broken.
    pub(crate) fn effective(&self) -> Option<&Effective> {
        self.rules.as_ref().ok().map(Rules::effective)
    }

    /// The repository's own file, where it has one and the policy in force could be resolved.
    pub(crate) fn repository_policy(&self) -> Option<&LoadedPolicy> {
        let effective = self.effective()?;
        effective
            .has_repository_policy()
            .then(|| effective.repository())
    }

    /// Whether the fault is in a file of another layer than the repository's.
    pub(crate) fn has_broken_layer(&self) -> bool {
        let fault = self.rules.as_ref().err();
        fault.is_some_and(|fault| fault.layer_file().is_some())
    }

    /// Whether a baseline applies, or may be among layers that cannot be read.
    fn is_under_baseline(&self) -> bool {
        match &self.layers {
            Ok(layers) => layers.has(Layer::Organisation),
            Err(_) => true,
        }
    }

    /// The file of the task's scope on the branch that is checked out.
    pub(crate) fn task_file(&self) -> Option<&Path> {
        let task = self.layers.as_ref().ok()?.of(Layer::Task).next()?;
        Some(&task.path)
    }

    /// Whether decisions are enforced. Under a policy that cannot be read, they are.
    pub(crate) fn mode(&self) -> Mode {
        self.effective()
            .map_or(Mode::Enforce, |it| it.policy().mode)
    }

    /// This guard with a session's own copy of a policy in place of the checkout's.
    pub(crate) fn with_kept_policy(&self, copy: &Path) -> Rc<Self> {
        self.variant(Variant::KeptPolicy(copy.to_owned(), changed(copy)), || {
            Self::new(&self.checkout, self.layers.clone(), |layers| {
                Effective::read(copy, layers)
            })
        })
    }

    /// This guard, narrowed by the scope of another branch's task as well.
    pub(crate) fn with_kept_task(self: &Rc<Self>, file: &Path) -> Rc<Self> {
        let Some(effective) = self.effective() else {
            return Rc::clone(self);
        };
        self.variant(Variant::KeptTask(file.to_owned(), changed(file)), || {
            let mut layers = effective.layers().clone();
            let added = layers.add_file(&LayerPath::optional(Layer::Task, file.to_owned()));
            let mut guard = Self::new(&self.checkout, added.map(|()| layers), |layers| {
                effective.under(layers)
            });
            guard.journal_root.clone_from(&self.journal_root);
            guard.drift.clone_from(&self.drift);
            guard
        })
    }

    /// The other layers alone, as they guard a repository that has no policy.
    pub(crate) fn without_repository_policy(&self) -> Rc<Self> {
        self.variant(Variant::NoRepositoryPolicy, || Self {
            journal_root: scout_agents::journal_root(&self.checkout),
            ..Self::new(
                &self.checkout,
                self.layers.clone(),
                Effective::without_repository_policy,
            )
        })
    }

    fn variant(&self, variant: Variant, make: impl FnOnce() -> Self) -> Rc<Self> {
        if let Some(made) = self.variants.borrow().get(&variant) {
            return Rc::clone(made);
        }
        let made = Rc::new(make());
        if made.rules.is_ok() {
            self.variants.borrow_mut().insert(variant, Rc::clone(&made));
        }
        made
    }
}

fn changed(file: &Path) -> Option<Timestamp> {
    Stamp::at(file).map(|stamp| stamp.changed)
}

/// What to tell the user when the lock is not this policy's.
fn drift(root: &Path, policy: &LoadedPolicy) -> Option<String> {
    let fault = match Lock::read(&root.join(LOCK_FILE)) {
        Ok(lock) if policy.answers_to(&lock.policy_sha256) => return None,
        Ok(_) => format!("the policy has drifted from {LOCK_FILE}"),
        Err(error) => scout_redact::shown(error.to_string()),
    };
    Some(format!(
        "Frontier Scout: {fault}. The policy applies as saved; \
         run `frontier-scout compile` before you commit it."
    ))
}
