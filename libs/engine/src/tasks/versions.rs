//! A project's files as they are now, and as the team committed them.

use super::read::Files;
use super::read::formats::plain;
use crate::Cause;
use crate::judge::Judge;
use crate::judge::paths::{Access, Entry};
use scout_proto::layout::POLICY_FILE;
use scout_redact::is_secret_name;
use scout_repo::committed::{MAX_COMPARED_BYTES, Version};
use scout_repo::files::read_limited;
use scout_sys::stamp::Stamp;
use std::cell::RefCell;
use std::collections::BTreeMap;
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
}

/// The files as they are now. It remembers which were asked for.
pub(super) struct Present<'j, 'a> {
    judge: &'j Judge<'a>,
    read: RefCell<BTreeMap<PathBuf, Option<Arc<str>>>>,
    /// The files that are there, but too large to read.
    too_large: RefCell<Vec<PathBuf>>,
}

/// The files as the team committed them.
pub(super) struct Past<'p, 'j, 'a>(pub &'p Present<'j, 'a>);

impl<'j, 'a> Present<'j, 'a> {
    pub(super) fn new(judge: &'j Judge<'a>) -> Self {
        Self {
            judge,
            read: RefCell::default(),
            too_large: RefCell::default(),
        }
    }

    /// Those of the files that were asked for which are not the team's.
    pub(super) fn differences(&self) -> Vec<(PathBuf, Comparison)> {
        let read = self.read.borrow();
        let files: Vec<_> = read
            .iter()
            .map(|(path, text)| (path.as_path(), text.as_deref()))
            .collect();
        let compared = read.keys().cloned().zip(self.judge.compare(&files));
        let unread = self
            .too_large
            .take()
            .into_iter()
            .map(|path| (path, Comparison::Rewritten));
        compared
            .filter(|(path, it)| match it {
                Comparison::NoHistory => !self.judge.predates_policy(path),
                _ => *it != Comparison::Same,
            })
            .chain(unread)
            .collect()
    }
}

impl Files for Present<'_, '_> {
    fn root(&self) -> &Path {
        &self.judge.context.checkout.root
    }

    fn text(&self, path: &Path) -> Option<Arc<str>> {
        let mut read = self.read.borrow_mut();
        let text = read.entry(path.to_owned()).or_insert_with(|| {
            // Values from a file such as `.env` would show in a reason. Of `.npmrc`, none does.
            let is_secret = |path: &Path| is_secret_name(path) && !path.ends_with(".npmrc");
            let (real, entry) = self.judge.disk.resolve(None, path)?;
            (entry == Entry::File && !is_secret(&real)).then_some(())?;
            match read_limited(&real, MAX_COMPARED_BYTES) {
                Ok(bytes) => Some(plain(&String::from_utf8_lossy(&bytes))),
                Err(error) => {
                    if error.kind() == io::ErrorKind::FileTooLarge {
                        self.too_large.borrow_mut().push(path.to_owned());
                    }
                    None
                }
            }
        });
        text.clone()
    }
}

impl Files for Past<'_, '_, '_> {
    fn root(&self) -> &Path {
        self.0.root()
    }

    fn text(&self, path: &Path) -> Option<Arc<str>> {
        let now = self.0.text(path);
        match self
            .0
            .judge
            .compare_with_commit(&[(path, now.as_deref())])
            .pop()?
        {
            Comparison::Same => now,
            Comparison::Differs(then) => then,
            Comparison::NoHistory if self.0.judge.predates_policy(path) => now,
            Comparison::NoHistory | Comparison::Rewritten => None,
        }
    }
}

impl Judge<'_> {
    /// Compares files with the team's. Each comes with its present text, if it has one.
    pub(super) fn compare(&self, files: &[(&Path, Option<&str>)]) -> Vec<Comparison> {
        let is_rewritten =
            |path: &Path| self.disk.rewrites.has_changed_since(path, 0) || self.may_arrive(path);
        let compared = files.iter().zip(self.compare_with_commit(files));
        compared
            .map(|((path, _), it)| {
                if is_rewritten(path) {
                    Comparison::Rewritten
                } else {
                    it
                }
            })
            .collect()
    }

    /// Like [`compare`](Self::compare), whatever the call itself does to the files.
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
            .and_then(|it| it.versions(checkout, &inside))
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
                (Some(Version::Ignored), _) if !is_writable() => Comparison::Same,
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

    /// Git holds a symlink's target as its text, so the team's link is followed.
    fn compare_changed(&self, path: &Path, then: &str, now: Option<&str>) -> Comparison {
        let is_teams_link = fs::read_link(path).is_ok_and(|target| target == Path::new(then));
        match self.disk.resolve(None, path) {
            Some((real, _)) if is_teams_link && real != path => {
                let compared = self.compare_with_commit(&[(&real, now)]).pop();
                compared.unwrap_or(Comparison::Differs(None))
            }
            // A secret is not opened, and no reader gets its committed text either.
            _ if now.is_none() && self.read_ruling(Access::Read, path).cause == Cause::Secret => {
                Comparison::Same
            }
            _ => Comparison::Differs(Some(plain(then))),
        }
    }
}
