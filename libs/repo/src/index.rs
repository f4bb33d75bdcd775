//! The paths that git tracks, read from its index file.

use std::collections::BTreeSet;
use std::io;
use std::path::Path;

use gix_index::hash::Kind;
use scout_redact::folded;

use crate::{Checkout, GitConfig};

/// The paths in a checkout's index. They are compared as on a file system that ignores case.
#[derive(Debug, Default)]
pub struct TrackedPaths(BTreeSet<String>);

impl TrackedPaths {
    /// Reads the index. A checkout with none tracks nothing.
    pub fn read(checkout: &Checkout) -> io::Result<Self> {
        let names = Self::names(checkout)?;
        let paths = names.iter().map(|name| folded(name.trim_end_matches('/')));
        Ok(Self(paths.collect()))
    }

    /// The paths as git spells them. That of a sparse directory ends in a slash.
    pub fn names(checkout: &Checkout) -> io::Result<Vec<String>> {
        let config = GitConfig::read(checkout, None)?;
        let hash = match config.possible_values("extensions.objectformat")[..] {
            ["sha256"] => Kind::Sha256,
            _ => Kind::Sha1,
        };
        let (file, skips_checksum) = (checkout.git_dir.join("index"), true);
        let index = gix_index::File::at_or_default(file, hash, skips_checksum, Default::default())
            .map_err(|error| io::Error::other(error.to_string()))?;
        let entries = index.entries().iter();
        Ok(entries.map(|it| it.path(&index).to_string()).collect())
    }

    /// Whether this path from the checkout's root is tracked, holds a tracked file, or lies in a
    /// submodule or a sparse directory.
    pub fn overlaps(&self, relative: &Path) -> bool {
        let path = folded(&relative.to_string_lossy());
        let inside = format!("{path}/");
        let first_inside = self.0.range(inside.clone()..).next();
        let mut above = Path::new(&path).ancestors().filter_map(Path::to_str);
        first_inside.is_some_and(|tracked| tracked.starts_with(&inside))
            || above.any(|path| self.0.contains(path))
    }
}
