//! Finds policy files below the root of a repository, which nothing applies.

use scout_proto::layout::POLICY_FILE;
use scout_redact::shown;
use scout_repo::Checkout;
use scout_repo::git::{Git, GitError};

const MAX_NAMED: usize = 5;

/// What a person should do about a nested policy file.
pub(crate) const FIX: &str = "move its rules into the root's policy, and remove it";

/// A sentence on the nested policy files that git does not ignore, if there are any.
pub(crate) fn fault(checkout: &Checkout) -> Result<Option<String>, GitError> {
    if !checkout.git_dir.exists() {
        return Ok(None);
    }
    let pathspec = format!(":(glob)*/**/{POLICY_FILE}");
    let listing = Git::new(&checkout.root).run([
        "ls-files",
        "-z",
        "--cached",
        "--others",
        "--exclude-standard",
        "--",
        &pathspec,
    ])?;
    let paths = listing.split(|byte| *byte == 0).filter(|it| !it.is_empty());
    let paths: Vec<_> = paths.map(shown).collect();
    let named = paths.get(..MAX_NAMED).unwrap_or(&paths).join(", ");
    let more = match paths.len().saturating_sub(MAX_NAMED) {
        0 => String::new(),
        more => format!(" and {more} more"),
    };
    Ok((!paths.is_empty()).then(|| {
        format!("only the policy at the root applies, so a nested one is ignored: {named}{more}")
    }))
}
