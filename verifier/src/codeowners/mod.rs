//! CODEOWNERS, read by GitHub's rules.

mod export;

use std::fmt;
use std::str::FromStr;

use globset::{Candidate, Glob, GlobBuilder, GlobSet};
use scout_proto::layout::CODEOWNERS_FILES;
use scout_repo::files::without_bom;
use scout_repo::git::GitError;

pub use self::export::codeowners_lines;
use crate::branch::Branch;

/// GitHub does not load a larger file.
const MAX_CODEOWNERS_BYTES: u64 = 3_000_000;

/// `@user`, `@org/team` or an email address.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Owner(String);

/// The text is no owner that CODEOWNERS accepts.
#[derive(Debug, thiserror::Error)]
#[error("an owner is `@user`, `@org/team` or an email address")]
pub struct OwnerError;

impl FromStr for Owner {
    type Err = OwnerError;

    fn from_str(text: &str) -> Result<Self, OwnerError> {
        let is_name = |name: &str| {
            !name.is_empty()
                && name
                    .bytes()
                    .all(|byte| byte.is_ascii_alphanumeric() || b"-_.+".contains(&byte))
        };
        let valid = match text.split_once('@').ok_or(OwnerError)? {
            ("", handle) => handle.splitn(2, '/').all(is_name),
            (mailbox, domain) => is_name(mailbox) && is_name(domain) && domain.contains('.'),
        };
        valid.then(|| Self(text.to_owned())).ok_or(OwnerError)
    }
}

impl fmt::Display for Owner {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

pub(crate) struct CodeOwners {
    patterns: GlobSet,
    /// For each pattern, its owners as written; empty where the line clears them.
    owners: Vec<String>,
}

impl CodeOwners {
    pub(crate) fn on_base(branch: &Branch) -> Result<Self, GitError> {
        let entries = branch
            .git
            .entries(&branch.trunk, &CODEOWNERS_FILES.map(str::as_bytes))?;
        let first = CODEOWNERS_FILES
            .iter()
            .find_map(|location| entries.get(location.as_bytes()));
        let blob = first
            .filter(|entry| entry.is_file())
            .map(|entry| branch.git.blob(&entry.id, MAX_CODEOWNERS_BYTES));
        let bytes = blob
            .transpose()?
            .and_then(|blob| blob.bytes())
            .unwrap_or_default();
        Ok(Self::parse(&String::from_utf8_lossy(&bytes)))
    }

    /// A line that GitHub would skip as invalid is skipped.
    fn parse(text: &str) -> Self {
        let (mut globs, mut owners) = (Vec::new(), Vec::new());
        for (line_globs, line_owners) in without_bom(text).lines().filter_map(rule) {
            globs.extend(line_globs);
            owners.resize(globs.len(), line_owners);
        }
        Self {
            patterns: GlobSet::new(globs).unwrap_or_default(),
            owners,
        }
    }

    /// The owners on the last line that matches.
    pub(crate) fn of(&self, path: &[u8]) -> Option<&str> {
        let last = *self
            .patterns
            .matches_candidate(&Candidate::from_bytes(path))
            .last()?;
        self.owners
            .get(last)
            .map(String::as_str)
            .filter(|owners| !owners.is_empty())
    }
}

fn rule(line: &str) -> Option<(Vec<Glob>, String)> {
    let line = line.replace("\\ ", "\0");
    let mut words = line
        .split_ascii_whitespace()
        .take_while(|word| !word.starts_with('#'));
    let pattern = words.next()?.replace('\0', " ");
    let owners: Vec<_> = words.collect();
    let unsupported =
        pattern.starts_with('!') || pattern.starts_with("\\#") || has_character_class(&pattern);
    if unsupported || owners.iter().any(|owner| owner.parse::<Owner>().is_err()) {
        return None;
    }
    Some((globs(&pattern)?, owners.join(" ")))
}

fn has_character_class(pattern: &str) -> bool {
    pattern.replace("\\[", "").contains('[')
}

fn globs(pattern: &str) -> Option<Vec<Glob>> {
    let depth = if pattern.trim_end_matches('/').contains('/') {
        ""
    } else {
        "**/"
    };
    let name = pattern
        .trim_matches('/')
        .replace('{', "[{]")
        .replace('}', "[}]");
    let itself = (!pattern.ends_with('/')).then(|| format!("{depth}{name}"));
    // Unlike in `.gitignore`, `docs/*` does not reach into subdirectories.
    let beneath = (!pattern.ends_with("/*")).then(|| format!("{depth}{name}/**"));
    let build = |glob: String| GlobBuilder::new(&glob).literal_separator(true).build().ok();
    itself.into_iter().chain(beneath).map(build).collect()
}

#[cfg(test)]
mod tests {
    use super::CodeOwners;

    #[test]
    fn patterns_match_as_github_documents_them() {
        for (pattern, owned, unowned) in [
            ("*.js", "a/b.js", "a/b.JS"),
            ("/build/logs/", "build/logs/a/b", "x/build/logs/a"),
            ("docs/*", "docs/a.md", "docs/deep/a.md"),
            ("apps/", "x/apps/a", "x/apps"),
            ("**/logs", "a/logs/b/c", "a/logs2/b"),
            ("src/lib", "src/lib/a", "x/src/lib/a"),
            ("a/**/b", "a/b", "b"),
            ("my\\ docs/", "my docs/a", "my/a"),
            ("{a,b}", "{a,b}", "a"),
            ("/app/\\[id\\]/", "app/[id]/a", "app/i/a"),
        ] {
            let owners =
                CodeOwners::parse(&format!("\u{feff}{pattern}\t@a/b c@d.example # why\r\n"));
            assert_eq!(
                owners.of(owned.as_bytes()),
                Some("@a/b c@d.example"),
                "{pattern}"
            );
            assert_eq!(owners.of(unowned.as_bytes()), None, "{pattern}");
        }
    }

    #[test]
    fn an_invalid_line_owns_nothing() {
        for line in ["!a @x", "[ab] @x", "a x", "a @", "a @x y", "# a @x"] {
            assert_eq!(CodeOwners::parse(line).of(b"a"), None, "{line}");
        }
    }
}
