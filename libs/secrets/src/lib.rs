//! Which files hold secrets, which of them a call would pass on, and masking their values. It reads
//! the disk and changes nothing. No value leaves this crate.
//!
//! - `file` says whether one file is a secret, by its name or its contents.
//! - `tree` and `directory` keep the list of such files, so that a call need not walk the tree.
//! - `git` knows what git tracks and ignores.
//! - `search` and `pattern` say whether a search would print from one of those files.
//! - `mask` finds their values in a tool's output.

mod directory;
mod file;
mod git;
mod mask;
mod pattern;
mod search;
mod tree;

use std::path::{Path, PathBuf};

pub use file::{holds_secret, is_denied, is_sample, text_of};
pub use git::would_track;
pub use mask::{MASK_START, Masked, Seen, mask};
pub use pattern::{Matching, Syntax};
use scout_repo::{Checkout, Context};
pub use search::{Filter, Search, Sees};
use tree::Effort;

/// The secret files of the context's checkout, by their absolute paths. In a large checkout the
/// first calls give only the nearest.
pub fn files(context: &Context) -> Vec<PathBuf> {
    let root = &context.checkout.root;
    let files = tree::secret_files(context, root, Effort::Usual);
    files.into_iter().map(|file| file.path).collect()
}

/// The secret files that `git add` of this real directory would start to track.
pub fn staged_with(context: &Context, directory: &Path) -> Vec<PathBuf> {
    let checkout_of = |directory: &Path| Checkout::discover(directory).ok();
    let Some(checkout) = checkout_of(directory) else {
        return Vec::new();
    };
    tree::secret_files(context, directory, Effort::Full)
        .into_iter()
        .map(|file| file.path)
        // Git adds none of the files of a checkout within its own.
        .filter(|path| path.parent().and_then(checkout_of).as_ref() == Some(&checkout))
        .filter(|path| !git::is_tracked(&checkout, path) && would_track(context, path))
        .collect()
}
