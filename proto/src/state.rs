//! What we keep for one user outside every working tree, where git cannot switch it away.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::SystemTime;
use std::{fs, io};

pub use scout_sys::files::create_private_directory as create_private;
use scout_sys::{OsBytes, user};

use crate::socket::short_name;

/// The file in a session's directory that lists what a person has approved for it.
pub const GRANTS_FILE: &str = "grants.json";
/// The directory that holds a [`SessionsDirectory`] for each checkout.
pub const SESSIONS_DIR: &str = "sessions";
/// The directory, in ours, that holds the saved copies of every repository.
pub const UNDO_DIRECTORY: &str = "undo";
const LAST_COMPILED: &str = "compiled";
const LAST_SCOPED: &str = "scoped";
const HELD_POLICY: &str = "held-policy.json";
/// A file in git's directory, with the root under which the checkout's sessions are kept.
const MARK: &str = "frontier-scout-sessions";

/// The directory of our logs and session state. None when the user has no home.
pub fn directory() -> Option<PathBuf> {
    static FOUND: LazyLock<Option<PathBuf>> = LazyLock::new(find_directory);
    FOUND.clone()
}

fn find_directory() -> Option<PathBuf> {
    let absolute = |name| {
        user::variable(name)
            .map(PathBuf::from)
            .filter(|path| path.is_absolute())
    };
    let configured = absolute("XDG_STATE_HOME").filter(|_| cfg!(target_os = "linux"));
    let base = configured.or_else(|| Some(absolute("HOME")?.join(user::STATE_UNDER_HOME)))?;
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
        Some(Self(directory()?.join(SESSIONS_DIR).join(name)))
    }

    /// The same, after bringing along the sessions of a checkout that has been moved.
    pub fn following_moves(root: &Path, git_dir: &Path) -> Option<Self> {
        let ours = Self::of(root)?;
        if let Ok(marked) = fs::read_to_string(git_dir.join(MARK))
            && Path::new(&marked) != root
            && !Path::new(&marked).join(".git").exists()
        {
            let earlier = Self::of(marked.as_ref())?;
            if earlier.exists() && create_private(&ours.0).is_ok() {
                for entry in fs::read_dir(&earlier.0).into_iter().flatten().flatten() {
                    fs::rename(entry.path(), ours.0.join(entry.file_name())).ok();
                }
            }
            ours.mark(root, git_dir);
        }
        Some(ours)
    }

    /// Leaves in git's directory what [`following_moves`](Self::following_moves) goes by.
    pub fn mark(&self, root: &Path, git_dir: &Path) {
        let (file, root) = (git_dir.join(MARK), root.as_os_str().as_bytes());
        // A visitor, such as root in a container, must leave no file that the owner cannot rewrite.
        let is_ours = || git_dir.metadata().is_ok_and(|found| user::owns(&found));
        if !fs::read(&file).is_ok_and(|marked| marked == root) && is_ours() {
            fs::write(file, root).ok();
        }
    }

    /// The copy of a policy that an agent replaced, if there is one. It is dated to that call.
    pub fn held_policy(&self) -> PathBuf {
        self.0.join(HELD_POLICY)
    }

    /// Makes the policy in `copy` the [held](Self::held_policy) one. A copy that is lost leaves an
    /// empty file, which no session takes for a policy.
    pub fn hold_policy(&self, copy: &Path, since: SystemTime) -> io::Result<()> {
        self.write_dated(HELD_POLICY, &fs::read(copy).unwrap_or_default(), since)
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
        self.write_dated(LAST_COMPILED, policy_hash.as_bytes(), SystemTime::now())
    }

    /// Records that a person set or cleared a scope here, which releases any that a session kept.
    pub fn note_scope_change(&self) -> io::Result<()> {
        self.write_dated(LAST_SCOPED, b"", SystemTime::now())
    }

    /// When a person last did so.
    pub fn last_scope_change(&self) -> Option<SystemTime> {
        self.0.join(LAST_SCOPED).metadata().ok()?.modified().ok()
    }

    /// A file's own time would come from a coarser clock than the one that sessions use.
    fn write_dated(&self, name: &str, contents: &[u8], time: SystemTime) -> io::Result<()> {
        if !self.exists() {
            return Ok(());
        }
        replace_file(&self.0.join(name), contents, time)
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
    pub fn release(&self, git_dir: &Path) -> io::Result<()> {
        fs::remove_file(git_dir.join(MARK)).ok();
        match fs::remove_dir_all(&self.0) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            removed => removed,
        }
    }
}

/// Writes a file whole or not at all, and gives it this time of modification.
pub(crate) fn replace_file(path: &Path, contents: &[u8], time: SystemTime) -> io::Result<()> {
    let draft = path.with_extension(format!("{}.draft", std::process::id()));
    let written = fs::File::create(&draft).and_then(|mut file| {
        io::Write::write_all(&mut file, contents)?;
        file.set_modified(time)
    });
    written
        .and_then(|()| fs::rename(&draft, path))
        .inspect_err(|_| _ = fs::remove_file(&draft))
}
