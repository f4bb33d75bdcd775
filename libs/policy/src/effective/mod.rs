//! The policy in force. Nothing else decides.
//!
//! `merge` combines the layers' keys, and `source` remembers which file each rule came from.

mod merge;
mod source;

use std::path::Path;
use std::sync::Arc;

use scout_proto::environment::Environment;
use scout_proto::layout::POLICY_FILE;
use scout_repo::Checkout;

pub use self::source::RuleSource;
use crate::layers::places;
use crate::matchers::Matchers;
use crate::{
    Disposable, GlobList, Hosts, Key, Layer, Layers, LoadedPolicy, Mode, Policy, PolicyError, Scope,
};

/// The policy in force, resolved once from its layers. It is cheap to clone.
///
/// It holds all that any layer restricts, and nothing that only a personal rule allows: for that,
/// see [`with_personal_allowances`](Self::with_personal_allowances).
#[derive(Debug, Clone)]
pub struct Effective {
    repository: Arc<LoadedPolicy>,
    has_repository_policy: bool,
    layers: Layers,
    /// None where the repository's file is the only layer.
    merged: Option<Arc<Merged>>,
    merged_with_personal_allowances: Option<Arc<Merged>>,
}

/// The keys of several layers as one policy.
#[derive(Debug)]
struct Merged {
    policy: Policy,
    matchers: Matchers,
}

impl Merged {
    fn compile(policy: Policy, layers: &Layers) -> Result<Arc<Self>, PolicyError> {
        let too_large = |why| PolicyError::whole_file(why, "shorten the list in one of the layers");
        let mut matchers = Matchers::of(&policy).map_err(too_large)?;
        for task in layers.of(Layer::Task) {
            let globs = &task.loaded.policy().allowed_file_globs;
            matchers.scope.narrow_to(globs).map_err(too_large)?;
        }
        Ok(Arc::new(Self { policy, matchers }))
    }
}

impl Effective {
    /// The policy in force where the repository's file is the only layer.
    pub fn of(repository: LoadedPolicy) -> Self {
        Self {
            repository: Arc::new(repository),
            has_repository_policy: true,
            layers: Layers::default(),
            merged: None,
            merged_with_personal_allowances: None,
        }
    }

    /// The policy in force under the repository's file and these other layers.
    pub fn new(repository: LoadedPolicy, layers: Layers) -> Result<Self, PolicyError> {
        if layers.is_empty() {
            return Ok(Self::of(repository));
        }
        let tightened = merge::tightened(repository.policy(), &layers);
        let personal = merge::with_personal_allowances(&tightened, &layers);
        let personal = personal.map(|policy| Merged::compile(policy, &layers));
        Ok(Self {
            merged: Some(Merged::compile(tightened, &layers)?),
            merged_with_personal_allowances: personal.transpose()?,
            layers,
            ..Self::of(repository)
        })
    }

    /// The policy in force in a repository that has none: these layers' restrictions, and no more.
    pub fn without_repository_policy(layers: Layers) -> Result<Self, PolicyError> {
        let stand_in = LoadedPolicy::of(&merge::unrestricted(&layers))?;
        // `mode` and `unlisted` limit a repository's policy, and here there is none to limit.
        let policy = Policy {
            mode: stand_in.policy().mode,
            unlisted: stand_in.policy().unlisted,
            ..merge::tightened(stand_in.policy(), &layers)
        };
        Ok(Self {
            has_repository_policy: false,
            merged: Some(Merged::compile(policy, &layers)?),
            layers,
            ..Self::of(stand_in)
        })
    }

    /// Reads every layer that applies to this checkout on this machine.
    pub fn load(checkout: &Checkout, environment: &Environment) -> Result<Self, PolicyError> {
        let layers = Layers::read(&places::all(checkout, environment))?;
        Self::in_checkout(checkout, layers)
    }

    /// Reads the checkout's policy. Under a baseline, a checkout that never opted in needs none.
    pub fn in_checkout(checkout: &Checkout, layers: Layers) -> Result<Self, PolicyError> {
        if layers.has(Layer::Organisation) && !scout_agents::has_opted_in(checkout) {
            return Self::without_repository_policy(layers);
        }
        Self::read(&checkout.root.join(POLICY_FILE), layers)
    }

    /// Reads the file at `path` as the repository's policy.
    pub fn read(path: &Path, layers: Layers) -> Result<Self, PolicyError> {
        Self::new(LoadedPolicy::read(path)?, layers)
    }

    /// The same repository's policy, or lack of one, under other layers.
    pub fn under(&self, layers: Layers) -> Result<Self, PolicyError> {
        if self.has_repository_policy {
            Self::new(self.repository().clone(), layers)
        } else {
            Self::without_repository_policy(layers)
        }
    }

    /// This policy with what the personal rules allow. None when they do not count, or add nothing.
    /// It may decide only a call against which this policy holds nothing that is beyond their
    /// reach.
    pub fn with_personal_allowances(&self) -> Option<Self> {
        Some(Self {
            merged: Some(self.merged_with_personal_allowances.clone()?),
            merged_with_personal_allowances: None,
            ..self.clone()
        })
    }

    /// The repository's own file, from which committed files are compiled. Where it has none,
    /// a stand-in that restricts nothing.
    pub fn repository(&self) -> &LoadedPolicy {
        &self.repository
    }

    /// False where only a baseline guards the repository.
    pub fn has_repository_policy(&self) -> bool {
        self.has_repository_policy
    }

    /// The hash of the repository's own file, which no other layer changes.
    pub fn hash(&self) -> Option<&str> {
        self.has_repository_policy.then(|| self.repository.hash())
    }

    /// The layers beside the repository's.
    pub fn layers(&self) -> &Layers {
        &self.layers
    }

    /// The rules of all layers together.
    pub fn policy(&self) -> &Policy {
        match &self.merged {
            Some(merged) => &merged.policy,
            None => self.repository.policy(),
        }
    }

    /// Whether there is a baseline that does more than observe.
    pub fn has_enforced_baseline(&self) -> bool {
        let mut baselines = self.layers.of(Layer::Organisation);
        baselines.any(|file| file.loaded.policy().mode == Mode::Enforce)
    }

    /// Whether a baseline has a list of MCP servers that leaves this one out.
    pub fn baseline_bars_server(&self, server: &str) -> bool {
        self.layers.of(Layer::Organisation).any(|file| {
            let permitted = &file.loaded.policy().mcp_server_allowlist;
            file.loaded.sets(Key::McpServerAllowlist) && !permitted.iter().any(|it| it == server)
        })
    }

    /// The matcher that classes a path.
    pub fn scope(&self) -> &Scope {
        &self.matchers().scope
    }

    /// The compiled `blocked_tools`, which match a tool's name.
    pub fn blocked_tools(&self) -> &GlobList {
        &self.matchers().blocked_tools
    }

    /// The compiled `ask_tools`, which match as `blocked_tools` do.
    pub fn ask_tools(&self) -> &GlobList {
        &self.matchers().ask_tools
    }

    /// The compiled `readable_globs`, which match an absolute path or one that starts with `~/`.
    pub fn readable_places(&self) -> &GlobList {
        &self.matchers().readable_places
    }

    /// The compiled `protected_branches`, which match a name without `refs/heads/`.
    pub fn protected_branches(&self) -> &GlobList {
        &self.matchers().protected_branches
    }

    /// The compiled `disposable_globs`.
    pub fn disposable(&self) -> &Disposable {
        &self.matchers().disposable
    }

    /// The compiled `allowed_hosts`.
    pub fn allowed_hosts(&self) -> &Hosts {
        &self.matchers().allowed_hosts
    }

    fn matchers(&self) -> &Matchers {
        match &self.merged {
            Some(merged) => &merged.matchers,
            None => self.repository.matchers(),
        }
    }
}
