//! Reading and writing small files without hanging, tearing them or losing what the user set up.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

/// The limit on an agent's settings file, and on any other file that we share with the user.
pub const MAX_SETTINGS_BYTES: u64 = 16 << 20;
/// The limit on a file that the guard wrote for itself.
pub const MAX_STATE_BYTES: u64 = 1 << 30;
const MAX_SYMLINK_HOPS: usize = 40;

/// Reads a regular file of at most `limit` bytes. A FIFO or a device is refused without waiting on
/// it.
pub fn read_limited(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let file = scout_sys::files::open_at_once(path)?;
    let metadata = file.metadata()?;
    if !metadata.is_file() {
        return Err(io::Error::new(
            io::ErrorKind::InvalidInput,
            "it is not a regular file",
        ));
    }
    if metadata.len() > limit {
        return Err(io::Error::new(
            io::ErrorKind::FileTooLarge,
            format!("it is over the limit of {limit} bytes"),
        ));
    }
    let mut bytes = Vec::with_capacity(usize::try_from(metadata.len()).unwrap_or_default());
    file.take(metadata.len()).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Replaces a file in one step, creating its directory if need be. Its mode, and symlinks that lead
/// to it, survive.
pub fn write_atomic(path: &Path, contents: impl AsRef<[u8]>) -> io::Result<()> {
    let target = std::path::absolute(end_of_symlinks(path)?)?;
    let directory = target.parent().ok_or(io::ErrorKind::IsADirectory)?;
    fs::create_dir_all(directory)?;
    // A plain new file gets the usual mode, where a temporary one would be private.
    let mut draft = tempfile::Builder::new().make_in(directory, |name| File::create_new(name))?;
    if let Ok(existing) = fs::metadata(&target) {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    draft.write_all(contents.as_ref())?;
    draft.as_file().sync_all()?;
    draft.persist(target)?;
    Ok(())
}

/// Unlike `canonicalize`, this also follows a link whose target does not exist yet.
fn end_of_symlinks(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MAX_SYMLINK_HOPS {
        let Ok(target) = fs::read_link(&path) else {
            return Ok(path);
        };
        path.pop();
        path.push(target);
    }
    Err(io::Error::other("Too many levels of symbolic links"))
}

/// The text after the byte order mark that some editors put first.
pub fn without_bom(text: &str) -> &str {
    text.strip_prefix('\u{feff}').unwrap_or(text)
}
