//! Keeps files usable by the owner of the directory above, whoever writes them.

use std::fs::{File, Metadata, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};

/// Whose a directory is, and who else may use it.
#[derive(Clone, Copy)]
pub(super) struct Owner {
    user: u32,
    group: u32,
    mode: u32,
}

impl Owner {
    pub(super) fn of(directory: &File) -> io::Result<Self> {
        let found = directory.metadata()?;
        Ok(Self {
            user: found.uid(),
            group: found.gid(),
            mode: found.mode(),
        })
    }

    /// Makes a file or directory the owner's and closes it to others. A user who cannot give it
    /// away shares it with those who may write the directory. Best effort: a file system without
    /// modes is no reason to fail.
    pub(super) fn take(self, file: &File) {
        let Ok(found) = file.metadata() else {
            return;
        };
        if found.uid() == self.user || self.give(file, &found) {
            close_to_others(file, &found);
        } else if found.is_dir() || found.nlink() == 1 {
            self.share(file, &found);
        }
    }

    /// Only root can. A file with a second name is left alone, since it could be any file of the
    /// system.
    fn give(self, file: &File, found: &Metadata) -> bool {
        (found.is_dir() || found.nlink() == 1)
            && fchown(file, Some(self.user), Some(self.group)).is_ok()
    }

    fn share(self, file: &File, found: &Metadata) {
        let is_in_group = fchown(file, None, Some(self.group)).is_ok();
        let mut mode = 0o700;
        if is_in_group && self.mode & 0o020 != 0 {
            mode |= 0o070;
        }
        if self.mode & 0o002 != 0 {
            mode |= 0o077;
        }
        let mode = if found.is_dir() { mode } else { mode & 0o666 };
        _ = file.set_permissions(Permissions::from_mode(mode));
    }
}

fn close_to_others(file: &File, found: &Metadata) {
    if found.mode() & 0o007 != 0 {
        _ = file.set_permissions(Permissions::from_mode(found.mode() & 0o7700));
    }
}
