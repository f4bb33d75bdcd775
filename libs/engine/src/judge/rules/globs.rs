//! The policy's globs for places outside the repository.

use crate::judge::paths::normalise;
use scout_policy::GlobList;
use std::path::Path;

/// Each is absolute or starts with `~/`.
#[derive(Debug)]
pub(crate) struct ReadableGlobs(pub GlobList);

impl ReadableGlobs {
    pub(crate) fn find(&self, path: &Path, under_home: Option<&Path>) -> Option<&str> {
        self.0
            .find(path)
            .or_else(|| self.0.find(normalise(&Path::new("~").join(under_home?))))
    }
}
