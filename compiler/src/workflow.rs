//! The generated GitHub workflow: its text, and whose an existing one is.

use std::fmt;
use std::str::FromStr;

const MARK: &str = "# Written by `frontier-scout compile`.";
const PYTHON_PROJECT: &str = "ajaysurya1221/frontier-scout";

/// Why a text cannot name the Action that a workflow runs.
#[derive(Debug, thiserror::Error)]
pub enum ActionRefError {
    /// It is not of the form `OWNER/REPO@SHA`.
    #[error(
        "write it as OWNER/REPO@SHA, with the full commit id, since a tag or a branch can be moved"
    )]
    Malformed,
    /// It names the Python project, whose Action is another.
    #[error(
        "that is the Python project's Action; name the repository that holds this program's source"
    )]
    PythonProject,
}

/// Where this program's Action lives, pinned by commit: `OWNER/REPO@SHA`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ActionRef(String);

impl ActionRef {
    /// The one that a release build was given.
    pub fn embedded() -> Option<Self> {
        option_env!("FRONTIER_SCOUT_ACTION_REF")?.parse().ok()
    }
}

impl FromStr for ActionRef {
    type Err = ActionRefError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (repository, commit) = text.split_once('@').ok_or(ActionRefError::Malformed)?;
        let is_name = |name: &str| {
            name.contains(|it: char| it.is_ascii_alphanumeric())
                && name
                    .bytes()
                    .all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
        };
        let is_commit = commit.len() == 40 && commit.bytes().all(|byte| byte.is_ascii_hexdigit());
        if !(is_commit && repository.contains('/') && repository.split('/').all(is_name)) {
            return Err(ActionRefError::Malformed);
        }
        if repository.eq_ignore_ascii_case(PYTHON_PROJECT) {
            return Err(ActionRefError::PythonProject);
        }
        Ok(Self(text.to_owned()))
    }
}

impl fmt::Display for ActionRef {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// Who wrote the file that lies at the workflow's path.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Origin {
    /// We did, though the team may have edited it since: see [`repin`].
    Ours(ActionRef),
    /// frontier-scout 2.2.0, or another release of the Python project.
    Python,
    /// Someone else did.
    Foreign,
}

/// Tells from a workflow's text who wrote it.
pub fn origin(text: &str) -> Origin {
    let mut steps = text.split("- ");
    let our_step = steps.find(|step| step.lines().any(|line| line.trim() == "id: frontier-scout"));
    let action = our_step.and_then(|step| step.split_once("uses:")?.1.split_whitespace().next());
    match action.and_then(|action| action.trim_matches(['"', '\'']).parse().ok()) {
        Some(action) if text.contains(MARK) => Origin::Ours(action),
        _ if text.contains("frontier-scout==") || text.contains(PYTHON_PROJECT) => Origin::Python,
        _ => Origin::Foreign,
    }
}

/// Our workflow with another pin, and with the team's edits (such as `advisory: "false"`) kept.
pub fn repin(text: &str, from: &ActionRef, to: &ActionRef) -> String {
    text.replace(&from.0, &to.0)
}

/// What the owner of an older or edited workflow must add, for reviews and a `Scope:` line to
/// count.
pub fn missing_for_reviews(text: &str) -> Vec<&'static str> {
    let without_comments = text.lines().filter_map(|line| line.split('#').next());
    let is_separator =
        |character: char| character.is_whitespace() || ":,[]{}\"'".contains(character);
    let words: Vec<_> = without_comments
        .flat_map(|line| line.split(is_separator))
        .filter(|word| !word.is_empty())
        .collect();
    let may_read_reviews = words.contains(&"read-all")
        || words
            .windows(2)
            .any(|pair| matches!(pair, ["pull-requests", "read" | "write"]));

    let mut missing = Vec::new();
    if !words.contains(&"pull_request_review") {
        missing.push("under `on`, add `pull_request_review: {types: [submitted, dismissed]}`");
    }
    if !may_read_reviews {
        missing.push("under the job's `permissions`, add `pull-requests: read`");
    }
    if !missing.is_empty() && !words.contains(&"edited") {
        missing.push("under `pull_request`, add `types: [opened, synchronize, reopened, edited]`");
    }
    missing
}

/// The text of a new workflow that runs this Action.
pub fn render(action: &ActionRef) -> String {
    format!(
        r#"{MARK} Your edits are kept; `--action-ref` moves the pin.
# It is advisory, because a pull request can edit this file. To make it a gate, require it in a ruleset
# and set `advisory` to "false". The pull request that first adds the policy reports POLICY_LOCK_MISSING.
name: Frontier Scout verify

on:
  pull_request:
    types: [opened, synchronize, reopened, edited]
  pull_request_review:
    types: [submitted, dismissed]
  merge_group:

permissions: {{}}

jobs:
  verify:
    name: verify
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: read
      pull-requests: read
    # Add no step that runs the pull request's code: it could tamper with the verifier.
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: {action}
        id: frontier-scout
        with:
          advisory: "true"
          evidence-artifact: frontier-scout-evidence
"#
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pinned(digit: &str) -> ActionRef {
        format!("acme/scout@{}", digit.repeat(40)).parse().unwrap()
    }

    #[test]
    fn an_edited_workflow_is_still_ours_and_keeps_its_edits() {
        let edit = |text: String| {
            text.replace(r#"advisory: "true""#, r#"advisory: "false""#)
                .replace('\n', "\r\n")
        };
        let edited = edit(render(&pinned("a")));
        assert_eq!(origin(&edited), Origin::Ours(pinned("a")));
        assert_eq!(
            repin(&edited, &pinned("a"), &pinned("b")),
            edit(render(&pinned("b")))
        );
    }

    #[test]
    fn other_workflows_are_not_ours() {
        assert_eq!(
            origin("steps:\n  - run: pip install \"frontier-scout==2.2.0\"\n"),
            Origin::Python
        );
        assert_eq!(
            origin(&render(&pinned("a")).replace(MARK, "#")),
            Origin::Foreign
        );
    }

    #[test]
    fn only_a_commit_of_a_named_repository_is_a_ref() {
        let commit = "a".repeat(40);
        for repository in [
            "scout",
            "../x",
            "a/b c",
            "a/b\nrun: x",
            "a/${{x}}",
            "a/",
            PYTHON_PROJECT,
        ] {
            assert!(
                format!("{repository}@{commit}")
                    .parse::<ActionRef>()
                    .is_err(),
                "{repository}"
            );
        }
        assert!("acme/scout@v3".parse::<ActionRef>().is_err());
    }
}
