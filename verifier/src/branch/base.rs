//! Turns the name of a base into a commit. Git would let a tag, which anyone may have pushed, outrank the branch.

use crate::finding::{Code, Finding};
use crate::git::{Git, GitError};
use crate::text::shown;

const LIKELY_BASES: [&str; 5] = [
    "refs/remotes/origin/HEAD",
    "refs/remotes/origin/main",
    "refs/remotes/origin/master",
    "refs/heads/main",
    "refs/heads/master",
];

pub(super) fn resolve(git: &Git, base: &str) -> Result<String, Finding> {
    let quoted = shown(base);
    if base.is_empty() || base.starts_with('-') || base.contains(char::is_control) {
        let message = format!("the base `{quoted}` is empty, begins with `-` or holds a control character");
        return Err(Finding::new(Code::BaseInvalid, message));
    }
    let (name, steps) = base.split_at(base.find(['~', '^']).unwrap_or(base.len()));
    let commit = match full_name(git, name)? {
        Name::Exact(name) => commit_of(git, &format!("{name}{steps}"))?,
        Name::Unknown => None,
        Name::Shadowed(tag) => {
            let message = format!(
                "the base `{quoted}` is here only as a tag, which can pose as a branch or commit; {}, or name the tag as `{}`",
                fetch_advice(git, name),
                shown(tag),
            );
            return Err(Finding::new(Code::DiffFailed, message));
        }
    };
    let unknown = || format!("the base `{quoted}` is not in this clone; {}", fetch_advice(git, name));
    commit.ok_or_else(|| Finding::new(Code::DiffFailed, unknown()))
}

enum Name {
    Exact(String),
    Shadowed(String),
    Unknown,
}

fn full_name(git: &Git, name: &str) -> Result<Name, GitError> {
    let is_hex = name.len() >= 4 && name.bytes().all(|byte| byte.is_ascii_hexdigit());
    if matches!(name, "HEAD" | "@") || name.contains("@{") {
        return Ok(Name::Exact(name.to_owned()));
    }
    let trusted = match name.strip_prefix("refs/") {
        Some(_) => vec![name.to_owned()],
        None => ["remotes/", "heads/", ""].map(|kind| format!("refs/{kind}{name}")).into(),
    };
    let (remote_head, tag) = (format!("refs/remotes/{name}/HEAD"), format!("refs/tags/{name}"));
    let on_any_remote = format!("refs/remotes/*/{name}");
    let existing = existing_refs(git, trusted.iter().chain([&remote_head, &tag, &on_any_remote]))?;
    let exists = |name: &String| existing.contains(name);

    // Git itself never lets a ref outrank a whole commit id.
    if is_hex && name.len() >= 40 && (existing.is_empty() || commit_of(git, name)?.as_deref() == Some(name)) {
        return Ok(Name::Exact(name.to_owned()));
    }
    if let Some(found) = trusted.into_iter().chain([remote_head]).find(exists) {
        return Ok(Name::Exact(found));
    }
    let is_pseudo_ref = name.ends_with("_HEAD");
    if exists(&tag) {
        let poses = is_hex && name.len() >= 7
            || is_pseudo_ref
            || name.contains('/')
            || LIKELY_BASES.iter().any(|likely| likely.rsplit('/').next() == Some(name))
            || existing.iter().any(|found| found.starts_with("refs/remotes/"));
        return Ok(if poses { Name::Shadowed(tag) } else { Name::Exact(tag) });
    }
    Ok(if is_hex || is_pseudo_ref { Name::Exact(name.to_owned()) } else { Name::Unknown })
}

fn existing_refs(git: &Git, patterns: impl IntoIterator<Item: AsRef<str>>) -> Result<Vec<String>, GitError> {
    let patterns = patterns.into_iter().map(|pattern| pattern.as_ref().to_owned());
    let options = ["for-each-ref", "--format=%(refname)"].map(str::to_owned);
    Ok(git.text(options.into_iter().chain(patterns))?.lines().map(str::to_owned).collect())
}

/// None if git knows no such commit.
pub(crate) fn commit_of(git: &Git, revision: &str) -> Result<Option<String>, GitError> {
    match git.text(["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{revision}^{{commit}}")]) {
        Ok(id) => Ok(Some(id).filter(|id| !id.is_empty() && id.bytes().all(|byte| byte.is_ascii_hexdigit()))),
        Err(GitError::Failed { code: Some(1), .. }) => Ok(None),
        Err(error) => Err(error),
    }
}

pub(super) fn is_shallow(git: &Git) -> bool {
    git.text(["rev-parse", "--is-shallow-repository"]).map_or(true, |answer| answer != "false")
}

pub(super) fn fetch_advice(git: &Git, base: &str) -> String {
    let branch = base.trim_start_matches("refs/remotes/").strip_prefix("origin/");
    let is_plain = |name: &&str| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_./".contains(&byte));
    let refspec = branch.filter(is_plain).map(|name| shown(format!(" +refs/heads/{name}:refs/remotes/origin/{name}")));
    let refspec = refspec.unwrap_or_default();
    if is_shallow(git) {
        format!("the clone is shallow, so run `git fetch --unshallow origin{refspec}` (in CI, `fetch-depth: 0`)")
    } else {
        format!("check the name, or run `git fetch origin{refspec}`")
    }
}

/// The branch that a pull request from this clone would most likely target.
pub(crate) fn likely(git: &Git) -> Option<String> {
    let existing = existing_refs(git, LIKELY_BASES).ok()?;
    let found = LIKELY_BASES.into_iter().find(|likely| existing.iter().any(|name| name == likely))?;
    let target = git.text(["symbolic-ref", "--quiet", found]).unwrap_or_else(|_| found.to_owned());
    Some(shown(target.splitn(3, '/').last()?))
}
