//! The few environment variables that travel from the hook to the daemon. The rest may hold
//! credentials.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::path::Path;

use scout_sys::{OsBytes, user};

/// Names a second file that receives every receipt.
pub const MIRROR_VARIABLE: &str = "FRONTIER_SCOUT_RECEIPTS_MIRROR";
/// Names an organisation's baseline, which applies beside the machine's.
pub const BASELINE_VARIABLE: &str = "FRONTIER_SCOUT_BASELINE";

/// What is captured for every agent.
const COMMON: [&str; 7] = [
    BASELINE_VARIABLE,
    MIRROR_VARIABLE,
    "HOME",
    "PATH",
    "TMPDIR",
    "TYPESAFE_BASE_URL",
    "USER",
];

/// Captured variables, each as `NAME=value` and a zero byte. One that was unset is empty.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Environment<'a>(Cow<'a, [u8]>);

impl<'a> Environment<'a> {
    /// Captures the common variables of this process, and `more`.
    pub fn capture<'n>(more: impl IntoIterator<Item = &'n str>) -> Self {
        let names = COMMON.into_iter().chain(more);
        Self::from_pairs(names.map(|name| (name, user::variable(name).unwrap_or_default())))
    }

    /// An environment of just these names and values.
    pub fn from_pairs<'n>(pairs: impl IntoIterator<Item = (&'n str, impl AsRef<OsStr>)>) -> Self {
        let mut bytes = Vec::with_capacity(1024);
        for (name, value) in pairs {
            bytes.extend_from_slice(name.as_bytes());
            bytes.push(b'=');
            bytes.extend_from_slice(value.as_ref().as_bytes());
            bytes.push(0);
        }
        Self(bytes.into())
    }

    /// This environment with one more value, which need not be a real variable's.
    pub fn with(mut self, name: &str, value: &str) -> Self {
        let more = Self::from_pairs([(name, value)]);
        self.0.to_mut().extend_from_slice(more.as_bytes());
        self
    }

    /// A copy that borrows nothing.
    pub fn owned(&self) -> Environment<'static> {
        Environment(self.0.to_vec().into())
    }

    pub(crate) fn from_bytes(bytes: &'a [u8]) -> Self {
        Self(bytes.into())
    }

    pub(crate) fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// A variable's value, unless it is unset, empty or was not captured.
    pub fn get(&self, name: &str) -> Option<&OsStr> {
        let value = self.captured(name).filter(|value| !value.is_empty())?;
        Some(OsStr::from_bytes(value))
    }

    /// A variable's value as a path.
    pub fn path(&self, name: &str) -> Option<&Path> {
        self.get(name).map(Path::new)
    }

    /// Whether this is one of the variables that were captured, set or not.
    pub fn includes(&self, name: &str) -> bool {
        self.captured(name).is_some()
    }

    fn captured(&self, name: &str) -> Option<&[u8]> {
        let mut entries = self.0.split(|byte| *byte == 0);
        entries.find_map(|entry| entry.strip_prefix(name.as_bytes())?.strip_prefix(b"="))
    }
}
