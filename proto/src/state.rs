//! What we keep for one user outside every working tree, where git cannot switch it away.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::SystemTime;
use std::{env, fs, io};

pub use scout_sys::files::create_private_directory as create_private;
use scout_sys::{OsBytes, user};

use crate::socket::short_name;

const UNDER_HOME: &str = if cfg!(target_os = "macos") {
    "Library/Application Support"
} else {
    ".local/state"
};
/// The file in a session's directory that lists what a person has approved for it.
pub const GRANTS_FILE: &str = "grants.json";
const SESSIONS: &str = "sessions";
const LAST_COMPILED: &str = "compiled";

/// The directory of our logs and session state. None when the user has no home.
pub fn directory() -> Option<PathBuf> {
    static FOUND: LazyLock<Option<PathBuf>> = LazyLock::new(find_directory);
    FOUND.clone()
}

fn find_directory() -> Option<PathBuf> {
    let absolute = |name| {
        env::var_os(name)
            .map(PathBuf::from)
            .filter(|path| path.is_absolute())
    };
    let configured = absolute("XDG_STATE_HOME").filter(|_| !cfg!(target_os = "macos"));
    let base = configured.or_else(|| Some(absolute("HOME")?.join(UNDER_HOME)))?;
    let directory = base.join("frontier-scout");
    // Under `sudo -E`, or in a container that mounts a user's home, root's files would lock that
    // user out.
    if user::is_root() && is_another_users(&directory) {
        return Some(absolute("HOME")?.join(".frontier-scout-root"));
    }
    Some(directory)
}

/// Whether the directory, or else the nearest one above it, belongs to someone other than us.
fn is_another_users(directory: &Path) -> bool {
    let nearest = directory.ancestors().find_map(|path| path.metadata().ok());
    nearest.is_some_and(|found| !user::owns(&found))
}

/// The state of all the sessions that were guarded in one checkout.
#[derive(Debug, Clone)]
pub struct SessionsDirectory(PathBuf);

/// The latest run of `compile` in a checkout.
#[derive(Debug, Clone)]
pub struct Compilation {
    /// The hash of the policy that was compiled.
    pub policy_hash: String,
    /// When.
    pub at: SystemTime,
}

impl SessionsDirectory {
    /// Where the sessions of the checkout at `root` are kept. None when the user has no home.
    pub fn of(root: &Path) -> Option<Self> {
        let name = short_name(root.as_os_str().as_bytes());
        Some(Self(directory()?.join(SESSIONS).join(name)))
    }

    /// Whether any session was guarded in this checkout.
    pub fn exists(&self) -> bool {
        self.0.exists()
    }

    /// The directory of one session, which exists once that session has been guarded.
    pub fn session(&self, id: &str) -> PathBuf {
        self.0.join(short_name(id.as_bytes()))
    }

    /// The directories of all sessions, and some entries that hold no session's files.
    pub fn sessions(&self) -> impl Iterator<Item = PathBuf> + use<> {
        let entries = fs::read_dir(&self.0).into_iter().flatten().flatten();
        entries.map(|entry| entry.path())
    }

    /// The directory of passes for single calls, which belong to no one session.
    pub(crate) fn passes(&self) -> PathBuf {
        self.0.join("once")
    }

    /// Records that a person compiled this policy, which running sessions then accept.
    pub fn note_compilation(&self, policy_hash: &str) -> io::Result<()> {
        if !self.exists() {
            return Ok(());
        }
        // The file's own time comes from a coarser clock than the one that sessions use.
        let mut file = fs::File::create(self.0.join(LAST_COMPILED))?;
        io::Write::write_all(&mut file, policy_hash.as_bytes())?;
        file.set_modified(SystemTime::now())
    }

    /// The latest compilation since a session was first guarded here.
    pub fn last_compilation(&self) -> Option<Compilation> {
        let file = self.0.join(LAST_COMPILED);
        Some(Compilation {
            policy_hash: fs::read_to_string(&file).ok()?,
            at: file.metadata().ok()?.modified().ok()?,
        })
    }

    /// Forgets every session, so that none stays guarded after a person removed the guard.
    pub fn release(&self) -> io::Result<()> {
        match fs::remove_dir_all(&self.0) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            removed => removed,
        }
    }
}

/// Removes, in every checkout, the sessions whose files were all last written before `cutoff`.
pub fn forget_sessions_idle_since(cutoff: SystemTime) {
    let children = |directory: &Path| {
        let entries = fs::read_dir(directory).into_iter().flatten().flatten();
        entries.map(|entry| entry.path())
    };
    let is_old = |path: &Path| {
        let modified = path.metadata().and_then(|metadata| metadata.modified());
        modified.is_ok_and(|time| time < cutoff)
    };
    let Some(ours) = directory() else { return };
    for checkout in children(&ours.join(SESSIONS)) {
        for entry in children(&checkout) {
            if is_old(&entry) && children(&entry).all(|file| is_old(&file)) {
                fs::remove_dir_all(&entry)
                    .or_else(|_| fs::remove_file(&entry))
                    .ok();
            }
        }
        if is_old(&checkout) {
            // This fails, as it should, unless the directory is empty.
            fs::remove_dir(&checkout).ok();
        }
    }
}
