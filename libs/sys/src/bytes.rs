//! Paths and variables as bytes.

use std::ffi::OsStr;

/// Converts between an [`OsStr`] and the bytes by which git and the wire name it.
pub trait OsBytes {
    /// The text that these bytes stand for.
    fn from_bytes(bytes: &[u8]) -> &Self;
    /// The bytes that stand for this text.
    fn as_bytes(&self) -> &[u8];
}

impl OsBytes for OsStr {
    fn from_bytes(bytes: &[u8]) -> &Self {
        std::os::unix::ffi::OsStrExt::from_bytes(bytes)
    }

    fn as_bytes(&self) -> &[u8] {
        self.as_encoded_bytes()
    }
}
