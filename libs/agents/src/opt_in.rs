//! Whether a checkout has chosen to be guarded.

use std::io;
use std::path::{Path, PathBuf};

use scout_proto::layout::{LOCK_FILE, POLICY_FILE, STATE_DIR};
use scout_proto::{Agent, socket, state};
use scout_repo::Checkout;
use scout_sys::OsBytes;

use crate::protocol;

/// The checkout whose policy governs an agent started in `directory`, if it has opted in.
/// A submodule without a policy of its own is governed by its superproject.
pub fn guarding(directory: &Path) -> io::Result<Option<Checkout>> {
    Checkout::nearest(directory, has_opted_in)
}

/// Whether the checkout shows any sign of us, so that deleting the policy does not switch the guard
/// off.
pub fn has_opted_in(checkout: &Checkout) -> bool {
    // An error other than "not found" proves nothing, and so must not silence the guard.
    let may_exist = |name| match checkout.root.join(name).symlink_metadata() {
        Ok(_) => true,
        Err(error) => error.kind() != io::ErrorKind::NotFound,
    };
    may_exist(POLICY_FILE)
        || may_exist(LOCK_FILE)
        || Agent::ALL
            .into_iter()
            .any(|agent| protocol(agent).is_set_up_in(&checkout.root))
}

/// The directory under which a checkout's journal lies. Nothing is written in a repository that
/// never opted in, so when a baseline guards one, its journal is among the user's state.
pub fn journal_root(checkout: &Checkout) -> PathBuf {
    let main_root = &checkout.main_root;
    if has_opted_in(checkout) || main_root.join(STATE_DIR).exists() {
        return main_root.clone();
    }
    let ours = state::directory().unwrap_or_else(socket::directory);
    let name = socket::short_name(main_root.as_os_str().as_bytes());
    ours.join("journals").join(name)
}
