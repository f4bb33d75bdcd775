//! The commands that a starter lists, asks about and blocks.

use super::owned;
use crate::scan::Scan;

/// Work that changes nothing outside this clone. Pushing stays unlisted.
#[rustfmt::skip]
const GIT: &[&str] = &[
    "git add", "git branch", "git checkout", "git cherry-pick", "git commit", "git fetch", "git ls-remote",
    "git merge", "git mv", "git pull", "git rebase", "git reset", "git restore", "git revert", "git rm",
    "git stash", "git switch",
];

/// A listed `gh api` covers only GETs and GraphQL queries.
#[rustfmt::skip]
const GITHUB_READS: &[&str] = &[
    "gh api", "gh auth status", "gh issue list", "gh issue status", "gh issue view", "gh label list", "gh pr checkout",
    "gh pr checks", "gh pr diff", "gh pr list", "gh pr status", "gh pr view", "gh project field-list",
    "gh project item-list", "gh project list", "gh project view", "gh release list", "gh release view", "gh repo view",
    "gh run list", "gh run view", "gh run watch", "gh search", "gh workflow list", "gh workflow view",
];

#[rustfmt::skip]
pub(super) const BLOCKED: &[&str] = &[
    "rm -rf", "sudo", "chmod 777", "git push --force", "git push -f", "curl | sh", "curl | bash", "wget | sh",
    "wget | bash", "eval", ":(){", "mkfs", "dd if=", "> /dev/sda",
    // These discard work wholesale. The engine weighs other discards by whose work they take.
    "git reset --hard", "git clean -f", "git stash drop", "git stash clear",
];

#[rustfmt::skip]
const GRAVE_ON_GITHUB: &[&str] = &[
    "gh pr merge", "gh release create", "gh release delete", "gh release upload", "gh repo delete", "gh workflow run",
];

/// The tools of any MCP server that merge, publish, deploy or destroy, going by their names.
pub(super) const GRAVE_TOOLS: &[&str] = &["mcp__*__{delete,deploy,destroy,drop,merge,publish}*"];

pub(super) fn always_asking(scan: &Scan) -> Vec<String> {
    let mut commands = owned(GRAVE_ON_GITHUB);
    commands.extend(scan.commands.grave.iter().cloned());
    commands
}

pub(super) fn listed(scan: &Scan) -> Vec<String> {
    let mut listed = owned(&[GIT, GITHUB_READS].concat());
    listed.extend(scan.commands.listed.iter().cloned());
    listed
}
