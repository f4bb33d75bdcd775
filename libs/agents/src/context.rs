//! Builds the engine's context, with every agent's places in it.

use std::path::{Path, PathBuf};

use scout_proto::environment::{BASELINE_VARIABLE, Environment};
use scout_proto::layout::{SYSTEM_BASELINE_FILE, USER_RULES_DIR};
use scout_proto::{socket, state};
use scout_repo::committed::MergeBase;
use scout_repo::{Checkout, Context};

use crate::adapters;

/// The variables of this process that any adapter looks at.
pub fn own_environment() -> Environment<'static> {
    Environment::capture(adapters().flat_map(|adapter| adapter.variables()).copied())
}

/// The context of a call made at the root of `checkout`, in the session that writes `transcript`.
pub fn context(
    checkout: Checkout,
    environment: &Environment,
    transcript: Option<&Path>,
) -> Context {
    let agent_directories = adapters()
        .flat_map(|adapter| adapter.directories(environment, &checkout, transcript))
        .collect();
    Context {
        cwd: checkout.root.clone(),
        denied_reads: adapters()
            .flat_map(|adapter| adapter.denied_reads(environment, &checkout))
            .collect(),
        checkout,
        home: environment.path("HOME").map(Path::to_owned),
        temp_dir: environment.path("TMPDIR").map(Path::to_owned),
        agent_directories,
        guard_directories: guard_places(environment),
        agent_checks_calls: false,
        session_start: None,
        findings: Default::default(),
        committed: Some(MergeBase::shared()),
    }
}

/// The context of a call made at the root of `checkout`, by an agent with this process's
/// environment.
pub fn context_from_env(checkout: Checkout) -> Context {
    context(checkout, &own_environment(), None)
}

/// Where the guard keeps its state, and the layers that lie outside git's directory.
fn guard_places(environment: &Environment) -> Vec<PathBuf> {
    let mut places = vec![socket::directory()];
    places.extend(state::directory());
    places.extend(Path::new(SYSTEM_BASELINE_FILE).parent().map(Path::to_owned));
    places.extend(environment.path(BASELINE_VARIABLE).map(Path::to_owned));
    places.extend(environment.path("HOME").map(|it| it.join(USER_RULES_DIR)));
    places
}
