//! The repository's remote and git user, kept so that an ordinary call starts no git.

use scout_redact::redact;
use scout_repo::{Checkout, Identity};
use serde::{Deserialize, Serialize};

use crate::stamp::Stamp;

/// What git said, redacted, and the stamp that the repository's `config` then had.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct KnownIdentity {
    config: Option<Stamp>,
    pub(crate) identity: Identity,
}

impl KnownIdentity {
    /// Fails with the reason why git could not tell.
    pub(crate) fn ask_git(checkout: &Checkout) -> Result<Self, String> {
        let config = config_of(checkout);
        let found = match config {
            Some(_) => Identity::of(checkout).map_err(|error| error.to_string())?,
            None => Identity::default(),
        };
        let hide = |text: Option<String>| Some(redact(&text?).into_owned());
        let identity = Identity {
            remote: hide(found.remote),
            name: hide(found.name),
            email: hide(found.email),
        };
        Ok(Self { config, identity })
    }

    pub(crate) fn holds_for(&self, checkout: &Checkout) -> bool {
        self.config == config_of(checkout)
    }
}

fn config_of(checkout: &Checkout) -> Option<Stamp> {
    Stamp::at(&checkout.common_dir.join("config"))
}
