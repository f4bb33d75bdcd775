//! Tells work that has gone from work that was only edited or moved, and from a tool's output.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use scout_redact::is_secret_name;
use scout_repo::losses::{Authorship, Fate};

use crate::history::History;
use crate::listing::{self, Listed};
use crate::log::stamp_of_file;
use crate::losses::Replaced;
use crate::store::present_contents;

/// Where a working tree's uncommitted contents are now. Each part is worked out on first use.
pub(crate) struct Whereabouts<'h> {
    root: &'h Path,
    history: &'h History,
    listed: OnceCell<Vec<Listed>>,
    by_size: OnceCell<HashMap<u64, Vec<PathBuf>>>,
    /// For each copy, its last sighting's place in the history, and its path there.
    last_sighted: OnceCell<HashMap<&'h str, (usize, &'h Path)>>,
}

impl<'h> Whereabouts<'h> {
    pub(crate) fn new(root: &'h Path, history: &'h History) -> Self {
        Self {
            root,
            history,
            listed: OnceCell::new(),
            by_size: OnceCell::new(),
            last_sighted: OnceCell::new(),
        }
    }

    /// Whether the work in a version has gone, given its contents and the committed `base`.
    pub(crate) fn has_gone(&self, replaced: &Replaced, contents: &[u8], base: &[u8]) -> bool {
        has_lost_its_work(replaced, contents, base)
            && !self.was_sighted_elsewhere(replaced)
            && !self.has_twin(contents)
            && !self.is_rewritten_output(replaced)
    }

    fn listed(&self) -> &[Listed] {
        (self.listed).get_or_init(|| listing::working_tree(self.root).unwrap_or_default())
    }

    /// Whether the same contents turned up under another name after the call.
    fn was_sighted_elsewhere(&self, replaced: &Replaced) -> bool {
        let last_sighted = self.last_sighted.get_or_init(|| {
            let calls = self.history.calls.iter().enumerate();
            let sightings = calls.flat_map(|(index, call)| {
                call.sightings.iter().filter_map(move |it| {
                    Some((
                        it.version.as_ref()?.copy.as_deref()?,
                        (index, it.path.as_path()),
                    ))
                })
            });
            sightings.collect()
        });
        let last = (replaced.version.copy.as_deref()).and_then(|copy| last_sighted.get(copy));
        last.is_some_and(|(index, path)| *index > replaced.by.0 && *path != replaced.path)
    }

    /// Whether a changed or untracked file has these contents now.
    fn has_twin(&self, contents: &[u8]) -> bool {
        let by_size = self.by_size.get_or_init(|| {
            let mut by_size: HashMap<_, Vec<_>> = HashMap::new();
            for Listed { path, .. } in self.listed() {
                if let Some(stamp) = stamp_of_file(path) {
                    by_size.entry(stamp.size).or_default().push(path.clone());
                }
            }
            by_size
        });
        let mut alike = by_size.get(&(contents.len() as u64)).into_iter().flatten();
        alike.any(|path| present_contents(path).is_some_and(|now| now == contents))
    }

    /// Whether it is an ignored file that no call named and that is still there, as a log is.
    fn is_rewritten_output(&self, replaced: &Replaced) -> bool {
        let Replaced { path, seen, .. } = replaced;
        let mut ignored = self.listed().iter().filter(|it| it.is_ignored());
        seen.fate.is_none()
            && !is_secret_name(path.strip_prefix(self.root).unwrap_or(path))
            && path.exists()
            && ignored.any(|it| path.starts_with(&it.path))
    }
}

/// Whether the file now lacks what `contents` added to the committed `base`. An edit has to take
/// all of it; anything else, more than half of its lines or, in a binary file, of its bytes.
fn has_lost_its_work(replaced: &Replaced, contents: &[u8], base: &[u8]) -> bool {
    let Some(now) = present_contents(replaced.path) else {
        return !contents.is_empty() && replaced.path.symlink_metadata().is_err();
    };
    if now == base || now.is_empty() {
        return now != contents;
    }
    let is_named_edit =
        replaced.by.0 == replaced.seen.index && replaced.seen.fate == Some(Fate::Edited);
    if is_named_edit || replaced.by.1.authorship == Authorship::AllChanges {
        return false;
    }
    if contents.contains(&0) {
        // A database is changed in place, and is mostly zeros while it is small.
        let used = contents.iter().filter(|byte| **byte != 0).count();
        let pairs = contents.iter().zip(&now);
        return 2 * pairs.filter(|(was, is)| **was != 0 && was == is).count() < used;
    }
    let added = &lines(contents) - &lines(base);
    2 * added.intersection(&lines(&now)).count() < added.len()
}

/// The lines without spaces and punctuation, so that formatting changes none.
fn lines(text: &[u8]) -> HashSet<Vec<u8>> {
    let is_kept = |byte: &u8| !byte.is_ascii_whitespace() && !byte.is_ascii_punctuation();
    let lines = text.split(|byte| *byte == b'\n');
    let lines = lines.map(|line| line.iter().copied().filter(is_kept).collect::<Vec<_>>());
    lines.filter(|line| !line.is_empty()).collect()
}
