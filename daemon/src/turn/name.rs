//! The names under which files are stored and compared.

use sha2::{Digest, Sha256};

use crate::log::safe;

/// No path holds this character.
const SEPARATOR: char = '\0';

/// A path as it is stored: redacted and printable. If that alters it, a hash follows, so that two files stay two.
pub(super) fn name_of(path: &[u8]) -> String {
    let shown = safe(&scout_redact::printable(path));
    if shown.as_bytes() == path {
        shown
    } else {
        format!("{shown}{SEPARATOR}{:.16x}", Sha256::digest(path))
    }
}

/// The part of a name that is for people.
pub(super) fn shown(name: &str) -> &str {
    name.split_once(SEPARATOR).map_or(name, |(shown, _)| shown)
}

/// Whether the name is the file's path, letter for letter.
pub(super) fn is_literal(name: &str) -> bool {
    !name.contains(SEPARATOR)
}
