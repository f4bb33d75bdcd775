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
    #[cfg(unix)]
    fn from_bytes(bytes: &[u8]) -> &Self {
        std::os::unix::ffi::OsStrExt::from_bytes(bytes)
    }

    /// Names are UTF-8 here. Other bytes give a name that no file can have.
    #[cfg(windows)]
    fn from_bytes(bytes: &[u8]) -> &Self {
        Self::new(str::from_utf8(bytes).unwrap_or("<not text>"))
    }

    fn as_bytes(&self) -> &[u8] {
        self.as_encoded_bytes()
    }
}
