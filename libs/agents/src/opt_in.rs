//! Whether a checkout has chosen to be guarded.

use std::io;
use std::path::Path;

use scout_proto::layout::{HOOK_BINARY, LOCK_FILE, POLICY_FILE, SETTINGS_FILE};
use scout_repo::Checkout;
use scout_repo::files::{MAX_SETTINGS_BYTES, read_limited};

/// The checkout whose policy governs an agent started in `directory`, if it has opted in.
/// A submodule without a policy of its own is governed by its superproject.
pub fn guarding(directory: &Path) -> io::Result<Option<Checkout>> {
    Checkout::nearest(directory, has_opted_in)
}

/// Whether the checkout shows any sign of us, so that deleting the policy does not switch the guard off.
pub fn has_opted_in(checkout: &Checkout) -> bool {
    // An error other than "not found" proves nothing, and so must not silence the guard.
    let may_exist = |name| match checkout.root.join(name).symlink_metadata() {
        Ok(_) => true,
        Err(error) => error.kind() != io::ErrorKind::NotFound,
    };
    let names_our_hook =
        |settings: Vec<u8>| String::from_utf8_lossy(&settings).contains(HOOK_BINARY);
    may_exist(POLICY_FILE)
        || may_exist(LOCK_FILE)
        || read_limited(&checkout.root.join(SETTINGS_FILE), MAX_SETTINGS_BYTES)
            .is_ok_and(names_our_hook)
}
