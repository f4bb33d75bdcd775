//! Turns the name of a base into a commit. Git would let a tag, which anyone may have pushed,
//! outrank the branch.

use scout_redact::shown;
use scout_repo::git::{Git, GitError};

use crate::finding::{Code, Finding};

/// The fewest hex digits that git prints for a commit, and the fewest that make a whole id.
const SHORT_ID: usize = 7;
const WHOLE_ID: usize = 40;

const LIKELY_BASES: [&str; 5] = [
    "refs/remotes/origin/HEAD",
    "refs/remotes/origin/main",
    "refs/remotes/origin/master",
    "refs/heads/main",
    "refs/heads/master",
];

pub(crate) fn resolve(git: &Git, base: &str) -> Result<String, Finding> {
    let quoted = shown(base);
    if base.is_empty() || base.starts_with('-') || base.contains(char::is_control) {
        let message =
            format!("the base `{quoted}` is empty, begins with `-` or holds a control character");
        return Err(Finding::new(Code::BaseInvalid, message));
    }
    let (name, steps) = base.split_at(base.find(['~', '^']).unwrap_or(base.len()));
    let commit = match full_name(git, name)? {
        Name::Exact(name) => commit_of(git, &format!("{name}{steps}"))?,
        Name::Unknown => None,
        Name::Posing(other) => {
            let (other, advice) = (shown(other), fetch_advice(git, name));
            let message = format!(
                "the base `{quoted}` would be taken for `{other}`, which anyone can have made; \
                {advice}, or name that ref in full"
            );
            return Err(Finding::new(Code::DiffFailed, message));
        }
    };
    let unknown = || {
        format!(
            "the base `{quoted}` is not in this clone; {}",
            fetch_advice(git, name)
        )
    };
    commit.ok_or_else(|| Finding::new(Code::DiffFailed, unknown()))
}

enum Name {
    Exact(String),
    /// The only ref of that name is not of the kind that the name suggests.
    Posing(String),
    Unknown,
}

fn full_name(git: &Git, name: &str) -> Result<Name, GitError> {
    let as_given = Name::Exact(name.to_owned());
    if matches!(name, "HEAD" | "@") || name.contains("@{") {
        return Ok(as_given);
    }
    let [remote, local, tag] =
        ["remotes", "heads", "tags"].map(|kind| format!("refs/{kind}/{name}"));
    let candidates = match name.split_once('/') {
        Some(("refs", _)) => vec![name.to_owned()],
        Some(("heads" | "remotes" | "tags", _)) => vec![format!("refs/{name}")],
        Some(("origin" | "upstream", _)) => vec![remote],
        _ => vec![
            remote.clone(),
            local.clone(),
            format!("{remote}/HEAD"),
            format!("refs/{name}"),
        ],
    };
    let existing = existing_refs(
        git,
        candidates
            .iter()
            .chain([&local, &tag, &format!("refs/remotes/*/{name}")]),
    )?;
    let found = candidates
        .into_iter()
        .find(|candidate| existing.contains(candidate));
    let other = [local, tag]
        .into_iter()
        .find(|other| existing.contains(other));

    let is_hex = name.bytes().all(|byte| byte.is_ascii_hexdigit());
    let is_id = is_hex && name.len() >= SHORT_ID;
    let is_not_a_ref = name.ends_with("_HEAD")
        || is_id
            && !git
                .text(["rev-parse", &format!("--disambiguate={name}")])?
                .is_empty();
    let names_a_branch = name.contains('/')
        || LIKELY_BASES
            .iter()
            .any(|likely| likely.ends_with(&format!("/{name}")))
        || existing
            .iter()
            .any(|found| found.starts_with("refs/remotes/"));
    Ok(match (found, other) {
        // Git itself never lets a ref outrank a whole commit id that it has.
        _ if is_id && name.len() >= WHOLE_ID && commit_of(git, name)?.as_deref() == Some(name) => {
            as_given
        }
        (Some(posing), _) | (None, Some(posing))
            if is_not_a_ref || is_id && name.len() >= WHOLE_ID =>
        {
            Name::Posing(posing)
        }
        (Some(found), _) => Name::Exact(found),
        (None, Some(posing)) if names_a_branch || is_id => Name::Posing(posing),
        (None, Some(tag)) => Name::Exact(tag),
        (None, None) if is_not_a_ref || is_hex => as_given,
        (None, None) => Name::Unknown,
    })
}

fn existing_refs(
    git: &Git,
    patterns: impl IntoIterator<Item: AsRef<str>>,
) -> Result<Vec<String>, GitError> {
    let patterns = patterns
        .into_iter()
        .map(|pattern| pattern.as_ref().to_owned());
    let options = ["for-each-ref", "--format=%(refname)"].map(str::to_owned);
    Ok(git
        .text(options.into_iter().chain(patterns))?
        .lines()
        .map(str::to_owned)
        .collect())
}

/// None if git knows no such commit.
pub(crate) fn commit_of(git: &Git, revision: &str) -> Result<Option<String>, GitError> {
    match git.text([
        "rev-parse",
        "--verify",
        "--quiet",
        "--end-of-options",
        &format!("{revision}^{{commit}}"),
    ]) {
        Ok(id) => {
            Ok(Some(id)
                .filter(|id| !id.is_empty() && id.bytes().all(|byte| byte.is_ascii_hexdigit())))
        }
        Err(GitError::Failed { code: Some(1), .. }) => Ok(None),
        Err(error) => Err(error),
    }
}

pub(super) fn is_shallow(git: &Git) -> bool {
    git.text(["rev-parse", "--is-shallow-repository"])
        .map_or(true, |answer| answer != "false")
}

pub(super) fn fetch_advice(git: &Git, base: &str) -> String {
    let branch = base
        .trim_start_matches("refs/remotes/")
        .strip_prefix("origin/");
    let is_plain = |name: &&str| {
        name.bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"-_./".contains(&byte))
    };
    let refspec = branch
        .filter(is_plain)
        .map(|name| shown(format!(" +refs/heads/{name}:refs/remotes/origin/{name}")));
    let refspec = refspec.unwrap_or_default();
    if is_shallow(git) {
        format!(
            "the clone is shallow, so run `git fetch --unshallow origin{refspec}` (in CI, \
            `fetch-depth: 0`)"
        )
    } else {
        format!("check the name, or run `git fetch origin{refspec}`")
    }
}

/// The branch that a pull request from this clone would most likely target.
pub(crate) fn likely(git: &Git) -> Option<String> {
    let existing = existing_refs(git, LIKELY_BASES).ok()?;
    let found = LIKELY_BASES
        .into_iter()
        .find(|likely| existing.iter().any(|name| name == likely))?;
    let target = git
        .text(["symbolic-ref", "--quiet", found])
        .unwrap_or_else(|_| found.to_owned());
    Some(shown(target.splitn(3, '/').last()?))
}
