//! Files that git brings in earlier in the same call, which are not yet there to be read.

use super::origin::{Difference, Origin};
use crate::judge::{Judge, Ruling};
use crate::list::has;
use crate::programs::{CommandLine, Trust};
use crate::{Cause, Effect, Span};
use std::cell::OnceCell;
use std::path::{Path, PathBuf};

/// How many branches one call is followed to.
const MAX_REVISIONS: usize = 8;

#[derive(Default)]
pub(super) struct Arrivals {
    /// The call fetches a pull request, whose author may be anyone.
    has_fetched_request: bool,
    /// The call puts such a request's files in place.
    has_request: bool,
    /// The branches and commits that the call takes files from, with the paths that each changes.
    revisions: Vec<(String, OnceCell<Vec<PathBuf>>)>,
}

/// Notes what a git command brings in, and objects to a project's program after a pull request.
pub(super) fn check(judge: &mut Judge, line: &CommandLine, span: Span) {
    let arrivals = &mut judge.tasks.arrivals;
    if !has("gh git glab", line.family()) {
        if arrivals.has_request && line.program.trust == Trust::Listed {
            let origin = Origin::new(
                judge,
                &judge.context.checkout.root,
                Difference::PullRequest,
                "",
            );
            let ruling = Ruling::new(Effect::run(&line.name), Cause::Grave);
            judge.record_from(origin, ruling.saying("runs the project's code"), span);
        }
        return;
    }
    let operands = line.arguments().into_iter().map(|word| word.text.as_str());
    let mut words: Vec<_> = line.name.split(' ').chain(operands).collect();
    let names_request = |word: &&str| {
        let start = word.trim_start_matches('+').trim_start_matches("refs/");
        start.starts_with("pull/") || start.starts_with("merge-requests/")
    };
    arrivals.has_fetched_request |= words.iter().any(names_request);
    match words.as_mut_slice() {
        ["gh", "co", ..] | ["gh", "pr", "checkout" | "co", ..] | ["glab", "mr", "checkout", ..] => {
            arrivals.has_request = true;
        }
        ["git", "pull", ..] => arrivals.has_request |= arrivals.has_fetched_request,
        [
            "git",
            "checkout" | "cherry-pick" | "merge" | "rebase" | "reset" | "switch",
            named @ ..,
        ] => {
            arrivals.has_request |= arrivals.has_fetched_request;
            let room = MAX_REVISIONS.saturating_sub(arrivals.revisions.len());
            let named = named.iter().filter(|name| !has("HEAD .", name)).take(room);
            arrivals
                .revisions
                .extend(named.map(|name| ((*name).to_owned(), OnceCell::new())));
        }
        _ => {}
    }
}

impl Judge<'_> {
    /// Whether an earlier part of the call may replace this file with one that is not the team's.
    pub(super) fn may_arrive(&self, path: &Path) -> bool {
        let (checkout, committed) = (&self.context.checkout, &self.context.committed);
        let (Ok(path), Some(committed)) = (path.strip_prefix(&checkout.root), committed) else {
            return false;
        };
        self.tasks
            .arrivals
            .revisions
            .iter()
            .any(|(revision, changed)| {
                let changed = changed.get_or_init(|| committed.changed_on(self.context, revision));
                changed.iter().any(|it| it == path)
            })
    }
}
