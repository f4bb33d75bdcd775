//! A list of paths that a program such as `find` prints, one to a line.

use super::value::Unknown;
use super::{Known, Value};

impl Value {
    /// Every path must be [listable](Self::is_listable).
    pub(crate) fn listing(paths: &[Self]) -> Self {
        let line_break = Self::of("\n");
        let mut listing = Self::of("");
        for (position, path) in paths.iter().enumerate() {
            if position > 0 {
                listing.push(&line_break);
            }
            listing.push(path);
        }
        listing.known = Known::Listing;
        listing
    }

    /// The paths in a listing.
    pub(crate) fn listed_paths(&self) -> impl Iterator<Item = Self> {
        self.text.lines().map(|line| {
            let mut path = self.part(line);
            path.known = if path.has_gaps() {
                Known::Name
            } else {
                Known::Exact
            };
            path
        })
    }

    /// Whether a path stays one word, unchanged, when a shell or `xargs` reads it from a program's
    /// output.
    pub(crate) fn is_listable(&self) -> bool {
        let is_special = |next: char| next.is_whitespace() || "'\"\\*?[".contains(next);
        !self.text.contains(is_special)
    }

    /// Stands for the files that may appear beneath `root` before a search of it runs.
    pub(crate) fn future_file_in(root: &str) -> Self {
        let mut path = Self::of(format!("{}/", root.trim_end_matches('/')));
        path.push(&Self::name_of_kind(Unknown::FutureFile, "file"));
        path
    }

    /// The directory beneath which this path lies, if it is a [future file](Self::future_file_in).
    pub(crate) fn root_of_future_file(&self) -> Option<&str> {
        let (root, rest) = self.around_first(Unknown::FutureFile)?;
        (self.known == Known::Name && root.ends_with('/') && rest.is_empty()).then_some(root)
    }
}
