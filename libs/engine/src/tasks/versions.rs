//! A project's files as they are now, and as the team committed them.

use super::read::Files;
use super::read::formats::plain;
use crate::Cause;
use crate::judge::Judge;
use crate::judge::paths::{Access, Disk, OnDisk};
use scout_proto::layout::POLICY_FILE;
use scout_redact::is_secret_name;
use scout_repo::committed::{MAX_COMPARED_BYTES, Version};
use scout_repo::files::read_limited;
use scout_sys::stamp::Stamp;
use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

/// How a file compares with the team's.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Comparison {
    /// It is the team's, or it is a person's own or an installed package's, which the agent cannot
    /// change unasked.
    Same,
    /// The team's has this text, or there is none.
    Differs(Option<Arc<str>>),
    /// There is no commit to compare it with.
    NoHistory,
    /// The call itself may change it, in a way that is not known.
    Rewritten,
    /// It is too large to read.
    TooLarge,
}

/// What one call has learnt of files. Judging changes none, so each is read and compared once.
#[derive(Default)]
pub(super) struct KnownFiles {
    texts: RefCell<HashMap<PathBuf, Option<Arc<str>>>>,
    comparisons: RefCell<HashMap<PathBuf, Comparison>>,
}

/// The files as they are now. It remembers which were asked for.
pub(super) struct Present<'j, 'a> {
    judge: &'j Judge<'a>,
    asked: RefCell<BTreeSet<PathBuf>>,
}

/// The files as the team committed them.
pub(super) struct Past<'p, 'j, 'a>(pub &'p Present<'j, 'a>);

impl<'j, 'a> Present<'j, 'a> {
    pub(super) fn new(judge: &'j Judge<'a>) -> Self {
        Self {
            judge,
            asked: RefCell::default(),
        }
    }

    /// Those of the files that were asked for which are not the team's.
    pub(super) fn differences(&self) -> Vec<(PathBuf, Comparison)> {
        let asked = Vec::from_iter(self.asked.borrow().iter().cloned());
        let compared = self.compare(&asked);
        let mut differences: Vec<_> = asked.into_iter().zip(compared).collect();
        for (path, comparison) in &mut differences {
            if self.judge.disk.rewrites.has_changed_since(path, 0) || self.judge.may_arrive(path) {
                *comparison = Comparison::Rewritten;
            }
        }
        differences.retain(|(_, comparison)| *comparison != Comparison::Same);
        differences
    }

    /// Asks about all the files at once, since git may have to be started.
    fn compare(&self, paths: &[PathBuf]) -> Vec<Comparison> {
        let known = &self.judge.tasks.files.comparisons;
        let texts: Vec<_> = paths
            .iter()
            .map(|path| (path.as_path(), self.text(path)))
            .collect();
        let new = texts
            .iter()
            .filter(|(path, _)| !known.borrow().contains_key(*path));
        let new: Vec<_> = new.map(|(path, text)| (*path, text.as_deref())).collect();
        let mut known = known.borrow_mut();
        for ((path, _), comparison) in new.iter().zip(self.judge.compare_with_commit(&new)) {
            let is_persons =
                comparison == Comparison::NoHistory && self.judge.predates_policy(path);
            known.insert(
                path.to_path_buf(),
                if is_persons {
                    Comparison::Same
                } else {
                    comparison
                },
            );
        }
        let of = |path| {
            known
                .get(path)
                .cloned()
                .unwrap_or(Comparison::Differs(None))
        };
        paths.iter().map(of).collect()
    }

    fn read(&self, path: &Path) -> Option<Arc<str>> {
        // A disk of its own, so that the team's files do not count towards the call's limit.
        let (real, entry) = Disk::new(self.root()).resolve(None, path)?;
        // Values from a file such as `.env` would show in a reason. Of `.npmrc`, none does.
        let is_secret = || {
            is_secret_name(real.strip_prefix(self.root()).unwrap_or(&real))
                && !real.ends_with(".npmrc")
        };
        (entry == OnDisk::File && !is_secret()).then_some(())?;
        match read_limited(&real, MAX_COMPARED_BYTES) {
            Ok(bytes) => Some(plain(&String::from_utf8_lossy(&bytes))),
            Err(error) => {
                if error.kind() == io::ErrorKind::FileTooLarge {
                    let mut known = self.judge.tasks.files.comparisons.borrow_mut();
                    known.insert(path.to_owned(), Comparison::TooLarge);
                }
                None
            }
        }
    }
}

impl Files for Present<'_, '_> {
    fn root(&self) -> &Path {
        &self.judge.context.checkout.root
    }

    fn text(&self, path: &Path) -> Option<Arc<str>> {
        self.asked.borrow_mut().insert(path.to_owned());
        let mut texts = self.judge.tasks.files.texts.borrow_mut();
        texts
            .entry(path.to_owned())
            .or_insert_with(|| self.read(path))
            .clone()
    }

    fn is_teams(&self, path: &Path) -> bool {
        self.compare(&[path.to_owned()]) == [Comparison::Same]
    }
}

impl Files for Past<'_, '_, '_> {
    fn root(&self) -> &Path {
        self.0.root()
    }

    fn text(&self, path: &Path) -> Option<Arc<str>> {
        match self.0.compare(&[path.to_owned()]).pop()? {
            Comparison::Same => self.0.text(path),
            Comparison::Differs(then) => then,
            Comparison::NoHistory | Comparison::Rewritten | Comparison::TooLarge => None,
        }
    }

    fn is_teams(&self, path: &Path) -> bool {
        self.0.is_teams(path)
    }
}

impl Judge<'_> {
    /// Whether a file is there, is the team's, and stays so during the call.
    pub(crate) fn is_as_committed(&self, path: &Path) -> bool {
        let present = Present::new(self);
        self.context.committed.is_some()
            && present.text(path).is_some()
            && present.differences().is_empty()
    }

    /// Compares files with the team's. Each comes with its present text, if it has one.
    pub(super) fn compare_with_commit(&self, files: &[(&Path, Option<&str>)]) -> Vec<Comparison> {
        let checkout = &self.context.checkout;
        let relative = |path: &&Path| path.strip_prefix(&checkout.root).is_ok();
        let inside = files
            .iter()
            .filter_map(|(path, _)| path.strip_prefix(&checkout.root).ok());
        let inside: Vec<_> = inside.collect();
        let committed = self
            .context
            .committed
            .as_ref()
            .filter(|_| !inside.is_empty());
        let mut versions = committed
            .and_then(|it| it.versions(self.context, &inside))
            .map(Vec::into_iter);
        let compare = |(path, now): &(&Path, Option<&str>)| {
            let version = match relative(path) {
                true => versions.as_mut().and_then(Iterator::next),
                false => Some(Version::Ignored),
            };
            let is_writable = || self.write_ruling(path).cause.allows();
            match (version, *now) {
                (Some(Version::Text(then)), Some(now))
                    if *then == *now || plain(&then) == plain(now) =>
                {
                    Comparison::Same
                }
                (Some(Version::Text(then)), now) => self.compare_changed(path, &then, now),
                (_, None) => Comparison::Same,
                (Some(Version::Ignored), now) if !is_writable() => {
                    self.compare_target(path, now).unwrap_or(Comparison::Same)
                }
                (Some(_), _) => Comparison::Differs(None),
                (None, _) => Comparison::NoHistory,
            }
        };
        files.iter().map(compare).collect()
    }

    /// Whether a file is as it was when the policy was saved. With no commit, that is how a person
    /// saw the tasks that they listed.
    pub(super) fn predates_policy(&self, path: &Path) -> bool {
        let policy = Stamp::at(&self.context.checkout.root.join(POLICY_FILE));
        let stamps = [Stamp::at(path), Stamp::of_entry(path)];
        policy.is_some_and(|policy| {
            stamps
                .iter()
                .all(|it| it.is_some_and(|it| it.changed <= policy.changed))
        })
    }

    /// How the file that a symlink leads to compares. `None` if the path is no symlink.
    fn compare_target(&self, path: &Path, now: Option<&str>) -> Option<Comparison> {
        let (real, _) = self
            .disk
            .resolve(None, path)
            .filter(|(real, _)| real != path)?;
        self.compare_with_commit(&[(&real, now)]).pop()
    }

    /// Git holds a symlink's target as its text, so the team's link is followed.
    fn compare_changed(&self, path: &Path, then: &str, now: Option<&str>) -> Comparison {
        if fs::read_link(path).is_ok_and(|target| target == Path::new(then))
            && let Some(comparison) = self.compare_target(path, now)
        {
            return comparison;
        }
        // A secret is not opened, and no reader gets its committed text either.
        if now.is_none() && self.read_ruling(Access::Read, path).cause == Cause::Secret {
            return Comparison::Same;
        }
        Comparison::Differs(Some(plain(then)))
    }
}
