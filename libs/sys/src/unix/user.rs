//! Who and where we are.

use std::ffi::OsString;
use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;

/// Where programs keep a user's state, under the home directory.
pub const STATE_UNDER_HOME: &str = if cfg!(target_os = "macos") {
    "Library/Application Support"
} else {
    ".local/state"
};

/// A variable of this process. `HOME`, `TMPDIR` and `USER` can be asked for on every system.
pub fn variable(name: &str) -> Option<OsString> {
    std::env::var_os(name)
}

/// The number of the user as whom this process acts.
pub fn id() -> u32 {
    rustix::process::geteuid().as_raw()
}

/// Whether this process acts as the superuser.
pub fn is_root() -> bool {
    id() == 0
}

/// Whether the file belongs to the user as whom this process acts.
pub fn owns(file: &Metadata) -> bool {
    file.uid() == id()
}

/// The machine's own name. No name server is asked.
pub fn host_name() -> String {
    let system = rustix::system::uname();
    system.nodename().to_string_lossy().into_owned()
}
