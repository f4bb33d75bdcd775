//! Tells what was committed during a turn from what a switch, a pull, a merge or a reset only
//! brought in.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

use scout_repo::git::{Git, GitError};
use scout_sys::OsBytes;
use serde::{Deserialize, Serialize};

use super::edits::{Edits, versions_in};
use super::name::name_of;
use super::reflog::{self, Kind, Step};
use super::{merging, stash};

const MAX_STEPS: usize = 1000;

#[derive(Serialize, Deserialize)]
pub(super) struct Position {
    /// None before the first commit.
    pub(super) commit: Option<String>,
    /// The hash of the newest line of `HEAD`'s reflog.
    last_step: Option<String>,
    #[serde(default)]
    pub(super) stashes: Vec<String>,
}

/// What became of `HEAD` during a turn.
#[derive(Default)]
pub(super) struct History {
    /// The name and path of each file that the turn's own commits changed.
    pub(super) committed: BTreeMap<String, PathBuf>,
    /// Commits from before the turn that a reset took back, whose contents may have stayed in the
    /// working tree.
    pub(super) taken_back: Vec<String>,
}

impl Position {
    pub(super) fn of(root: &Path) -> Result<Self, GitError> {
        let git = Git::new(root);
        let commit = git.resolve("HEAD")?;
        // A branch with no commit has no reflog.
        let last_step = match commit {
            Some(_) => reflog::read(&git, 1)?.pop(),
            None => None,
        };
        Ok(Self {
            commit,
            last_step: last_step.map(|step| step.id),
            stashes: stash::list(&git)?,
        })
    }

    pub(super) fn history_since(&self, before: &Self, git: &Git) -> io::Result<History> {
        let has_moved = self.commit != before.commit || self.last_step != before.last_step;
        let Some(commit) = self.commit.as_deref().filter(|_| has_moved) else {
            return Ok(History::default());
        };
        let log = reflog::read(git, MAX_STEPS).map_err(io::Error::other)?;
        let is_old = |step: &Step| Some(&step.id) == before.last_step.as_ref();
        let (steps, older) = log.split_at(log.iter().position(is_old).unwrap_or(log.len()));
        let own_steps = steps.iter().filter(|step| step.kind.makes_a_commit());
        let mut walk = Walk {
            git,
            own_commits: own_steps.map(|step| step.commit.as_str()).collect(),
            merged_onto: git.resolve("ORIG_HEAD").map_err(io::Error::other)?,
            rebase: reflog::unfinished_rebase(older),
            history: History::default(),
        };
        let mut previous = before.commit.as_deref();
        if steps.is_empty() {
            // Git keeps no reflog here.
            walk.own_commits.push(commit);
            walk.add_commit(commit, previous, Kind::Commit)?;
        }
        // One comparison for a run of commits lets a change and its undoing cancel out.
        let runs =
            steps.chunk_by(|one, next| one.kind == Kind::Commit && next.kind == Kind::Commit);
        for step in runs.rev().filter_map(<[Step]>::first) {
            walk.follow(step, previous)?;
            previous = Some(&step.commit);
        }
        Ok(walk.history)
    }
}

/// Goes through a turn's steps, oldest first.
struct Walk<'a> {
    git: &'a Git,
    own_commits: Vec<&'a str>,
    /// Where `HEAD` was at the last merge, squash or reset.
    merged_onto: Option<String>,
    /// The old tip and the new base of the rebase that is under way.
    rebase: Option<(&'a str, &'a str)>,
    history: History,
}

impl<'a> Walk<'a> {
    fn follow(&mut self, step: &'a Step, previous: Option<&'a str>) -> io::Result<()> {
        match step.kind {
            Kind::Commit | Kind::MergeCommit | Kind::RebaseCommit => {
                self.add_commit(&step.commit, previous, step.kind)?
            }
            Kind::RebaseStart => self.rebase = previous.map(|tip| (tip, step.commit.as_str())),
            Kind::RebaseEnd => self.rebase = None,
            Kind::Reset => {
                let left = previous
                    .filter(|left| *left != step.commit && !self.own_commits.contains(left));
                self.history.taken_back.extend(left.map(str::to_owned));
            }
            Kind::Move => {}
        }
        Ok(())
    }

    fn add_commit(&mut self, commit: &str, previous: Option<&str>, kind: Kind) -> io::Result<()> {
        let git = self.git;
        let Some(previous) = previous else {
            let listing = git
                .run(["ls-tree", "-r", "-z", "--name-only", commit])
                .map_err(io::Error::other)?;
            let paths = listing
                .split(|byte| *byte == 0)
                .filter(|path| !path.is_empty());
            let named = paths.map(|path| (name_of(path), OsStr::from_bytes(path).into()));
            self.history.committed.extend(named);
            return Ok(());
        };
        let mut edits = Edits::of(git, &format!("{commit} {previous}\n"))?;
        if kind == Kind::MergeCommit {
            let parents = git
                .text(["rev-parse", &format!("{commit}^@")])
                .map_err(io::Error::other)?;
            for theirs in parents.lines().skip(1) {
                edits.drop_repeats_of(&Edits::since_parting(git, previous, theirs)?, git);
            }
        } else if let Some((tip, onto)) = self.rebase {
            edits.drop_repeats_of(&merging::replayed(git, tip, onto)?, git);
        } else if let Some(onto) = self.merged_onto.as_deref()
            && (onto == previous || self.own_commits.contains(&onto))
        {
            let incoming = merging::squashed(git, onto, &edits, &self.own_commits)?;
            edits.drop_repeats_of(&incoming, git);
        }
        for old_commit in &self.history.taken_back {
            let names: Vec<_> = edits.0.keys().map(String::as_str).collect();
            let old = versions_in(git, old_commit, &names)?;
            edits.retain(|edit| old.get(&edit.name) != Some(&edit.new));
        }
        let left = edits.0.into_values().flatten();
        self.history
            .committed
            .extend(left.map(|edit| (edit.name, edit.path)));
        Ok(())
    }
}
