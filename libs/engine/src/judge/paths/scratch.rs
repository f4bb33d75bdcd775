//! Tells what the session made in temp space from what other programs and earlier sessions keep
//! there.

use std::io::ErrorKind;
use std::path::Path;

use crate::judge::Judge;

impl Judge<'_> {
    /// Whether this real path lies in temp space, and nothing is there that is older than the
    /// session.
    pub(crate) fn is_sessions_scratch(&self, path: &Path) -> bool {
        if !self.places.is_temp(&self.disk, path) {
            return false;
        }
        match path.symlink_metadata() {
            Ok(found) => {
                // Not every file system knows when a file was made.
                let made = found.created().or_else(|_| found.modified()).ok();
                let times = made.zip(self.context.session_start);
                times.is_some_and(|(made, start)| made >= start)
            }
            Err(error) => error.kind() == ErrorKind::NotFound,
        }
    }
}
