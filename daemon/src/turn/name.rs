//! The names under which files are stored and compared.

use scout_redact::shown;
use sha2::{Digest, Sha256};

/// No path holds this character.
const SEPARATOR: char = '\0';

/// A path as it is stored: redacted and printable. If that alters it, a hash follows, so that two
/// files stay two.
pub(super) fn name_of(path: &[u8]) -> String {
    let text = shown(path);
    if text.as_bytes() == path {
        text
    } else {
        format!("{text}{SEPARATOR}{:.16x}", Sha256::digest(path))
    }
}

/// The part of a name that is for people.
pub(super) fn readable_part(name: &str) -> &str {
    name.split_once(SEPARATOR).map_or(name, |(text, _)| text)
}

/// Whether the name is the file's path, letter for letter.
pub(super) fn is_literal(name: &str) -> bool {
    !name.contains(SEPARATOR)
}
