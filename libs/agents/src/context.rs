//! Builds the engine's context, with every agent's places in it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use scout_proto::environment::{BASELINE_VARIABLE, Environment};
use scout_proto::layout::{SYSTEM_BASELINE_FILE, USER_RULES_DIR};
use scout_proto::{socket, state};
use scout_repo::committed::MergeBase;
use scout_repo::{AgentDirectory, Checkout, Context, Lazy};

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
    let session = Arc::new(AgentSession {
        checkout: checkout.clone(),
        environment: environment.owned(),
        transcript: transcript.map(Path::to_owned),
    });
    Context {
        cwd: checkout.root.clone(),
        checkout,
        home: environment.path("HOME").map(Path::to_owned),
        temp_dir: environment.path("TMPDIR").map(Path::to_owned),
        agent_directories: session.later(AgentSession::agent_directories),
        guard_directories: session.later(AgentSession::guard_places),
        denied_reads: session.later(AgentSession::denied_reads),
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

/// What the context's lists are worked out from.
struct AgentSession {
    checkout: Checkout,
    environment: Environment<'static>,
    transcript: Option<PathBuf>,
}

impl AgentSession {
    fn later<T: 'static>(self: &Arc<Self>, list: fn(&Self) -> T) -> Lazy<T> {
        let session = Arc::clone(self);
        Lazy::new(move || list(&session))
    }

    fn agent_directories(&self) -> Vec<AgentDirectory> {
        let transcript = self.transcript.as_deref();
        adapters()
            .flat_map(|it| it.directories(&self.environment, &self.checkout, transcript))
            .collect()
    }

    fn denied_reads(&self) -> Vec<String> {
        adapters()
            .flat_map(|adapter| adapter.denied_reads(&self.environment, &self.checkout))
            .collect()
    }

    /// Where the guard keeps its state, and the layers that lie outside git's directory.
    fn guard_places(&self) -> Vec<PathBuf> {
        let environment = &self.environment;
        let mut places = vec![socket::directory()];
        places.extend(state::directory());
        places.extend(Path::new(SYSTEM_BASELINE_FILE).parent().map(Path::to_owned));
        places.extend(environment.path(BASELINE_VARIABLE).map(Path::to_owned));
        places.extend(environment.path("HOME").map(|it| it.join(USER_RULES_DIR)));
        places
    }
}
