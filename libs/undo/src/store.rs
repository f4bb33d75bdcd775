//! A repository's private directory of copies.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

use scout_proto::socket::short_name;
use scout_proto::state::{self, UNDO_DIRECTORY};
use scout_repo::Checkout;
use scout_sys::memo::locked;
use scout_sys::stamp::Stamp;
use scout_sys::{OsBytes, files};
use sha2::{Digest, Sha256};

use crate::history::History;
use crate::latest::Latest;
use crate::limits::FILE_BYTES;
use crate::log::{self, Line, Version};

/// The saved copies of one repository, which its linked worktrees share. Clones of this value
/// share what they have read of the log.
#[derive(Clone)]
pub struct Store {
    directory: PathBuf,
    latest: Arc<Mutex<Latest>>,
}

impl Store {
    /// The store of a checkout, whether or not it holds anything. None when the user has no home.
    pub fn of(checkout: &Checkout) -> Option<Self> {
        let name = short_name(checkout.main_root.as_os_str().as_bytes());
        Some(Self::at(
            state::directory()?.join(UNDO_DIRECTORY).join(name),
        ))
    }

    /// The store in this directory.
    pub fn at(directory: PathBuf) -> Self {
        Self {
            directory,
            latest: Arc::default(),
        }
    }

    /// Begins a turn, in which even a working tree that is slow to list is listed anew.
    pub fn begin_turn(&self) {
        let mut latest = locked(&self.latest);
        latest.slow_listings.clear();
    }

    pub(crate) fn log_file(&self) -> PathBuf {
        self.directory.join("log.jsonl")
    }

    pub(crate) fn copies(&self) -> PathBuf {
        self.directory.join("copies")
    }

    /// The file to lock: shared to use the copies, and alone to remove any.
    pub(crate) fn lock_file(&self) -> io::Result<File> {
        let open = || File::create(self.directory.join("lock"));
        open().or_else(|_| {
            files::create_private_directory(&self.copies())?;
            open()
        })
    }

    /// Keeps every copy in place until the result is dropped.
    pub(crate) fn hold(&self) -> io::Result<File> {
        let lock = self.lock_file()?;
        lock.lock_shared()?;
        Ok(lock)
    }

    /// What the log says last of each file.
    pub(crate) fn latest(&self) -> io::Result<MutexGuard<'_, Latest>> {
        let mut latest = locked(&self.latest);
        latest.catch_up(&self.log_file())?;
        Ok(latest)
    }

    /// Reads the whole log.
    pub(crate) fn history(&self) -> io::Result<History> {
        self.lines().map(History::of_lines)
    }

    /// The log's lines, but for any that a crash tore.
    pub(crate) fn lines(&self) -> io::Result<impl Iterator<Item = Line> + use<>> {
        let file = match File::open(self.log_file()) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            opened => Some(opened?),
        };
        let lines = file
            .into_iter()
            .flat_map(|file| BufReader::new(file).split(b'\n'));
        Ok(lines
            .map_while(Result::ok)
            .filter_map(|line| serde_json::from_slice(&line).ok()))
    }

    /// Adds a line to the log. The caller holds the lock.
    pub(crate) fn append(&self, line: &Line) -> io::Result<()> {
        // The first newline ends whatever a crash or a full disk left of the line before.
        let text = format!("\n{}\n", serde_json::to_string(line)?);
        let path = self.log_file();
        let open = || File::options().append(true).open(&path);
        let mut log = open().or_else(|_| {
            // Another process may make it first.
            let made = files::create_private_file(&path);
            open().or(made)
        })?;
        log.write_all(text.as_bytes())
    }

    /// Copies a file, by reflink where the file system can. A copy gets its name only when it is
    /// whole. The caller holds the lock.
    pub(crate) fn copy_in(&self, path: &Path, stamp: Stamp) -> io::Result<Version> {
        let draft = Draft::within(&self.copies());
        if log::is_symlink(&stamp) {
            fs::write(&draft.0, fs::read_link(path)?.as_os_str().as_bytes())?;
        } else {
            fs::copy(path, &draft.0)?;
        }
        files::set_mode(&draft.0, 0o600)?;
        let name = name_of_contents(&draft.0)?;
        let copy = self.copies().join(&name);
        // A copy that a power cut left short is replaced.
        if fs::metadata(&copy).ok().map(|found| found.len()) != Some(draft.0.metadata()?.len()) {
            fs::rename(&draft.0, copy)?;
        }
        let copy = Some(name);
        Ok(Version { stamp, copy })
    }

    /// The contents of a version, which are checked against their name.
    pub(crate) fn contents(&self, version: &Version) -> io::Result<Vec<u8>> {
        let name = version.copy.as_ref().ok_or(io::ErrorKind::NotFound)?;
        let bytes = fs::read(self.copies().join(name))?;
        if format!("{:x}", Sha256::digest(&bytes)) != *name {
            return Err(io::Error::other("its copy is damaged"));
        }
        Ok(bytes)
    }
}

/// The file at a path as it is now, with the name that its copy would have.
pub(crate) fn present_version(path: &Path) -> Option<Version> {
    let stamp = log::stamp_of_file(path)?;
    let copy = present_contents(path).map(|bytes| format!("{:x}", Sha256::digest(bytes)));
    Some(Version { stamp, copy })
}

/// The contents of a file, or the target of a symlink.
pub(crate) fn present_contents(path: &Path) -> Option<Vec<u8>> {
    match fs::read_link(path) {
        Ok(target) => Some(target.as_os_str().as_bytes().to_vec()),
        Err(_) => scout_repo::files::read_limited(path, FILE_BYTES).ok(),
    }
}

/// The path that git or a symlink's copy names by these bytes.
pub(crate) fn path_of(bytes: &[u8]) -> &Path {
    Path::new(OsStr::from_bytes(bytes))
}

fn name_of_contents(file: &Path) -> io::Result<String> {
    let mut digest = Sha256::new();
    io::copy(&mut File::open(file)?, &mut digest)?;
    Ok(format!("{:x}", digest.finalize()))
}

/// An unused name, and whatever is left under it when this is dropped is removed. The file is not
/// made in advance, because macOS clones only to a new name.
pub(crate) struct Draft(pub PathBuf);

impl Draft {
    pub(crate) fn within(directory: &Path) -> Self {
        Self(directory.join(format!(".undo-{:032x}", fastrand::u128(..))))
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        fs::remove_file(&self.0).ok();
    }
}
