//! Remembers each repository's remote and git user, so that an ordinary call starts no git.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::PathBuf;

use scout_redact::redact;
use scout_repo::Identity;
use serde::{Deserialize, Serialize};

use crate::hook::Hook;
use crate::stamp::Stamp;

/// What git said, and the stamp that the repository's `config` then had.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct KnownIdentity {
    config: Stamp,
    /// Or else why git could not tell.
    identity: Result<Identity, String>,
}

/// The identities that this process knows, by git's common directory.
#[derive(Default)]
pub(crate) struct Identities(RefCell<HashMap<PathBuf, KnownIdentity>>);

impl Identities {
    /// Asks git only when the repository's own configuration has changed.
    pub(crate) fn of(&self, hook: &Hook) -> Result<Identity, String> {
        let directory = &hook.guard.checkout.common_dir;
        let Some(config) = Stamp::at(&directory.join("config")) else {
            return Ok(Identity::default());
        };
        let mut cache = self.0.borrow_mut();
        if let Some(known) = cache.get(directory).filter(|known| known.config == config) {
            return known.identity.clone();
        }
        // A process that serves a single call has only the session's files to go by.
        let stored = hook.session().and_then(|session| session.identity());
        let known = stored
            .filter(|known| known.config == config)
            .unwrap_or_else(|| ask_git(hook, config));
        let identity = known.identity.clone();
        cache.insert(directory.clone(), known);
        identity
    }

    /// For a new session, which should see a change to the user's own configuration too.
    pub(crate) fn forget(&self) {
        self.0.borrow_mut().clear();
    }
}

fn ask_git(hook: &Hook, config: Stamp) -> KnownIdentity {
    let identity = Identity::of(&hook.guard.checkout);
    let known = KnownIdentity {
        config,
        identity: identity.map(redacted).map_err(|error| error.to_string()),
    };
    // A session that no policy has guarded must leave no files, and the next process may fare
    // better.
    if hook.guard.rules.is_ok() && known.identity.is_ok() {
        hook.remember(|session| session.note_identity(&known));
    }
    known
}

fn redacted(identity: Identity) -> Identity {
    let hide = |text: Option<String>| Some(redact(&text?).into_owned());
    Identity {
        remote: hide(identity.remote),
        name: hide(identity.name),
        email: hide(identity.email),
    }
}
