//! The files as the team committed them: at the merge base of `HEAD` and the default branch.
//!
//! With no remote, the agent can commit to that branch itself. So a local one counts as it was when
//! the session began.

use std::collections::HashMap;
use std::fmt::Debug;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use scout_sys::memo::locked;
use scout_sys::stamp::Stamp;

use crate::git::{Git, GitError};
use crate::objects::Blob;
use crate::{Checkout, Context};

/// The largest file that is compared with its committed text. A lock file can come near it.
pub const MAX_COMPARED_BYTES: u64 = 16 << 20;
/// A call waits for git, so git must answer well before the agent gives up on the hook.
const TIMEOUT: Duration = Duration::from_secs(10);
/// How many checkouts, and how many bytes of each, are remembered.
const KEPT_CHECKOUTS: usize = 32;
const KEPT_BYTES: usize = 64 << 20;
/// The refs that may be the default branch, the most trusted first.
const DEFAULT_BRANCHES: [&str; 12] = [
    "refs/remotes/origin/HEAD",
    "refs/remotes/origin/main",
    "refs/remotes/origin/master",
    "refs/remotes/origin/trunk",
    "refs/remotes/origin/develop",
    "refs/remotes/upstream/HEAD",
    "refs/remotes/upstream/main",
    "refs/remotes/upstream/master",
    "refs/heads/main",
    "refs/heads/master",
    "refs/heads/trunk",
    "refs/heads/develop",
];

/// What the team committed at one path.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Version {
    /// A file with this text, or a symlink with this target.
    Text(Arc<str>),
    /// Nothing, or nothing that could be read.
    Absent,
    /// Nothing, and git ignores the file that is there now.
    Ignored,
}

/// A source of committed text, which the engine's caller hands to it.
pub trait Committed: Debug + Send + Sync {
    /// One version for each path, which is relative to the checkout's root. `None` where there is
    /// no commit to compare with.
    fn versions(&self, context: &Context, paths: &[&Path]) -> Option<Vec<Version>>;

    /// The paths that a branch or commit has changed since it left the default branch.
    fn changed_on(&self, context: &Context, revision: &str) -> Vec<PathBuf>;
}

/// Asks git, and remembers its answers until a ref moves.
#[derive(Debug, Default)]
pub struct MergeBase(Mutex<HashMap<PathBuf, Known>>);

/// What is remembered of one checkout.
#[derive(Debug, Default)]
struct Known {
    /// The files whose change could move the base.
    refs: Vec<(PathBuf, Option<Stamp>)>,
    /// The default branch's commit.
    tip: Option<String>,
    base: Option<String>,
    /// Whether that branch is local, and so the base holds for one session's start only.
    is_local: bool,
    session_start: Option<SystemTime>,
    /// `None` is a path that the base lacks, and about which git has not been asked further.
    files: HashMap<PathBuf, Option<Version>>,
    bytes: usize,
}

impl MergeBase {
    /// The one that the whole process shares, so that git is asked once for all sessions.
    pub fn shared() -> Arc<dyn Committed> {
        static SHARED: LazyLock<Arc<MergeBase>> = LazyLock::new(Arc::default);
        SHARED.clone()
    }

    fn with_known<T>(
        &self,
        context: &Context,
        read: impl FnOnce(&mut Known, &Git) -> Result<T, GitError>,
    ) -> Result<T, GitError> {
        let checkout = &context.checkout;
        let mut all = locked(&self.0);
        if all.len() > KEPT_CHECKOUTS {
            all.clear();
        }
        let git = Git::new(&checkout.root).with_timeout(TIMEOUT);
        let known = all.entry(checkout.git_dir.clone()).or_default();
        let is_current = |(file, then): &(PathBuf, Option<Stamp>)| Stamp::at(file) == *then;
        let is_of_another_session = known.is_local && known.session_start != context.session_start;
        if known.refs.is_empty() || !known.refs.iter().all(is_current) || is_of_another_session {
            known.find_base(context, &git)?;
        }
        read(known, &git)
    }
}

impl Committed for MergeBase {
    fn versions(&self, context: &Context, paths: &[&Path]) -> Option<Vec<Version>> {
        let checkout = &context.checkout;
        let found = self.with_known(context, |known, git| known.versions(checkout, git, paths));
        // What git cannot vouch for counts as new.
        let mut versions = found.unwrap_or_else(|_| Some(vec![Version::Absent; paths.len()]))?;
        for (path, version) in paths.iter().zip(&mut versions) {
            if *version == Version::Absent
                && let Some((submodule, inside)) = in_submodule(checkout, path)
            {
                let found = self.versions(&Context::bare(submodule), &[&inside]);
                *version = found
                    .and_then(|mut one| one.pop())
                    .unwrap_or(Version::Absent);
            }
        }
        Some(versions)
    }

    fn changed_on(&self, context: &Context, revision: &str) -> Vec<PathBuf> {
        let names = self.with_known(context, |known, git| {
            let Some(tip) = &known.tip else {
                return Ok(Vec::new());
            };
            let since_tip = |revision: &str| {
                let range = format!("{tip}...{revision}");
                git.run(["diff", "--name-only", "--no-renames", "-z", &range, "--"])
            };
            // A switch makes a local branch of a remote one.
            since_tip(revision).or_else(|_| since_tip(&format!("origin/{revision}")))
        });
        String::from_utf8_lossy(&names.unwrap_or_default())
            .split_terminator('\0')
            .map(PathBuf::from)
            .collect()
    }
}

impl Known {
    fn find_base(&mut self, context: &Context, git: &Git) -> Result<(), GitError> {
        let checkout = &context.checkout;
        let shared = |name: &str| checkout.common_dir.join(name);
        let stamped = |file: PathBuf| (file.clone(), Stamp::at(&file));
        // The stamps come first, so that a ref that moves meanwhile shows as a change. Git renames
        // a ref into place, which stamps its directory.
        let mut refs = vec![stamped(checkout.git_dir.join("HEAD"))];
        let head = checkout.head();
        let own = head.branch.map(|name| format!("refs/heads/{name}"));
        let others = ["packed-refs", "reftable", "refs/remotes/origin"];
        refs.extend((own.as_deref().into_iter().chain(others)).map(|name| stamped(shared(name))));
        if checkout.git_dir != checkout.common_dir {
            refs.push(stamped(checkout.git_dir.join("reftable")));
        }
        let (mut tip, mut base, mut is_local) = (None, None, false);
        if shared("refs").is_dir() {
            let format = [
                "for-each-ref",
                "--format=%(refname) %(objectname) %(symref)",
            ];
            let listed = git.text(format.iter().chain(&DEFAULT_BRANCHES))?;
            let default = DEFAULT_BRANCHES.iter().find_map(|name| {
                let rest =
                    (listed.lines()).find_map(|it| it.strip_prefix(name)?.strip_prefix(' '))?;
                let (commit, target) = rest.split_once(' ').unwrap_or((rest, ""));
                Some((commit, if target.is_empty() { *name } else { target }))
            });
            base = head.commit.clone();
            if let Some((commit, name)) = default {
                refs.push(stamped(shared(name)));
                is_local = name.starts_with("refs/heads/");
                let began = context.session_start.filter(|_| is_local);
                let earlier = began.and_then(|time| commit_at(git, name, time));
                let commit = earlier.as_deref().unwrap_or(commit);
                // A shallow clone or an orphan branch has no merge base.
                let merge_base = match &head.commit {
                    Some(head) => git.text_if_found(["merge-base", head, commit])?,
                    None => None,
                };
                base = merge_base.or_else(|| Some(commit.to_owned()));
                tip = Some(commit.to_owned());
            }
        }
        if base != self.base {
            *self = Self::default();
        }
        (self.refs, self.tip, self.base) = (refs, tip, base);
        (self.is_local, self.session_start) = (is_local, context.session_start);
        Ok(())
    }

    fn versions(
        &mut self,
        checkout: &Checkout,
        git: &Git,
        paths: &[&Path],
    ) -> Result<Option<Vec<Version>>, GitError> {
        let Some(base) = &self.base else {
            return Ok(None);
        };
        if self.bytes > KEPT_BYTES {
            (self.files, self.bytes) = (HashMap::new(), 0);
        }
        let new = paths.iter().filter(|path| !self.files.contains_key(**path));
        let new: Vec<_> = new
            .filter_map(|path| Some((*path, in_git(path)?)))
            .collect();
        let names: Vec<_> = new
            .iter()
            .map(|(_, name)| format!("{base}:{name}"))
            .collect();
        let names: Vec<_> = names.iter().map(String::as_str).collect();
        for ((path, _), blob) in new.iter().zip(git.blobs(&names, MAX_COMPARED_BYTES)?) {
            let version = match blob {
                Blob::Bytes(bytes) => {
                    self.bytes += bytes.len();
                    Some(Version::Text(String::from_utf8_lossy(&bytes).into()))
                }
                Blob::TooLarge | Blob::Missing => None,
            };
            self.bytes += path.as_os_str().len();
            self.files.insert(path.to_path_buf(), version);
        }
        let mut version_of = |path: &Path| match self.files.get_mut(path) {
            Some(Some(version)) => version.clone(),
            Some(unasked) if checkout.root.join(path).symlink_metadata().is_ok() => {
                let ignores = git.run([Path::new("check-ignore"), &Path::new(".").join(path)]);
                let version = ignores.map_or(Version::Absent, |_| Version::Ignored);
                unasked.insert(version).clone()
            }
            _ => Version::Absent,
        };
        Ok(Some(paths.iter().map(|path| version_of(path)).collect()))
    }
}

/// Where a branch was at a time, to the second. None if git keeps no log of it.
fn commit_at(git: &Git, branch: &str, time: SystemTime) -> Option<String> {
    let seconds = time.duration_since(UNIX_EPOCH).ok()?.as_secs();
    git.resolve(&format!("{branch}@{{{seconds}}}")).ok()?
}

/// A path as `git cat-file` takes it, one to a line.
fn in_git(path: &Path) -> Option<String> {
    let names: Option<Vec<_>> = path.iter().map(|name| name.to_str()).collect();
    Some(names?.join("/")).filter(|name| !name.contains(['\n', '\r']))
}

/// The submodule that holds a file which is there, and the file's path in it.
fn in_submodule(checkout: &Checkout, path: &Path) -> Option<(Checkout, PathBuf)> {
    let directory = path.parent().filter(|it| !it.as_os_str().is_empty())?;
    let file = Some(checkout.root.join(path)).filter(|file| file.exists())?;
    let inner = Checkout::discover(&checkout.root.join(directory)).ok()?;
    let inside = file.strip_prefix(&inner.root).ok()?.to_owned();
    let is_submodule = inner.git_dir.starts_with(checkout.git_dir.join("modules"));
    is_submodule.then_some((inner, inside))
}
