//! Remembers each repository's remote and git user, so that an ordinary call starts no git.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::PathBuf;

use scout_repo::{Checkout, Identity};

use crate::stamp::Stamp;

#[derive(Default)]
pub(crate) struct Identities {
    /// By git's common directory, each with the stamp that its `config` then had.
    known: RefCell<HashMap<PathBuf, (Stamp, Identity)>>,
}

impl Identities {
    /// Asks git only when the repository's own configuration has changed.
    pub(crate) fn of(&self, checkout: &Checkout) -> Identity {
        let Ok(config) = checkout.common_dir.join("config").metadata() else {
            return Identity::default();
        };
        let stamp = Stamp::of(&config);
        let mut known = self.known.borrow_mut();
        if let Some((then, identity)) = known.get(&checkout.common_dir)
            && *then == stamp
        {
            return identity.clone();
        }
        let identity = Identity::of(checkout);
        known.insert(checkout.common_dir.clone(), (stamp, identity.clone()));
        identity
    }

    /// For a new session, which should see a change to the user's own configuration too.
    pub(crate) fn forget(&self) {
        self.known.borrow_mut().clear();
    }
}
