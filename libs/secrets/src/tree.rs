//! The secret files under a directory. The tree is walked once, nearest directories first. After
//! that a call looks only at the stamps of the nearest directories and files, where secrets
//! usually are, and the whole is walked again when it is a minute old.

use std::collections::{HashMap, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use scout_repo::Context;
use scout_sys::stamp::Stamp;

use crate::directory::{Directory, Unlisted};
use crate::file::{self, SecretFile};
use crate::git;
use crate::memo::locked;

/// Names that are looked at in one tree.
const MAX_ENTRIES: usize = 100_000;
/// Files whose contents are looked into, in one tree.
const MAX_OPENED: usize = 1000;
const MAX_TREES: usize = 16;
const MAX_AGE: Duration = Duration::from_secs(60);

/// The latest trees, newest last.
static TREES: Mutex<Vec<Tree>> = Mutex::new(Vec::new());

/// How much of what is known of a tree is checked against the disk.
#[derive(Clone, Copy)]
pub(crate) enum Freshness {
    /// For every call.
    Usual,
    /// For a search, which itself costs far more.
    Search,
    Exact,
}

/// The secret files at or under a real path.
pub(crate) fn secret_files(
    context: &Context,
    place: &Path,
    freshness: Freshness,
) -> Vec<SecretFile> {
    let root = &context.checkout.root;
    // Above the home lies the whole system. The user's secrets are not far to seek in that.
    let home = context.home.as_deref().filter(|_| !place.starts_with(root));
    let place = home.filter(|home| home.starts_with(place)).unwrap_or(place);
    let top = if place.starts_with(root) { root } else { place };
    if file::names(file::short(context, place)).any(file::is_foreign_directory) {
        return Vec::new();
    }
    let checked = match freshness {
        Freshness::Usual => 16,
        Freshness::Search => 128,
        Freshness::Exact => usize::MAX,
    };
    let mut trees = locked(&TREES);
    trees.retain(|tree| tree.walked.elapsed() < MAX_AGE);
    let fits = |tree: &Tree| {
        tree.top == top && tree.root == *root && tree.denied_reads == context.denied_reads
    };
    let mut tree = match trees.iter().position(fits) {
        Some(index) => trees.remove(index).refreshed(context, place, checked),
        None => Tree::walk(context, top),
    };
    let files = tree.secret_files(context, place, checked);
    if trees.len() >= MAX_TREES {
        trees.remove(0);
    }
    trees.push(tree);
    files
}

struct Tree {
    top: PathBuf,
    /// What it depends on of the context.
    root: PathBuf,
    denied_reads: Vec<String>,
    walked: Instant,
    /// Nearest first, as are the files.
    directories: Vec<Directory>,
    /// The files that may be secrets, and whether each was one when it was last looked at.
    files: Vec<(PathBuf, Option<bool>)>,
}

impl Tree {
    fn walk(context: &Context, top: &Path) -> Self {
        let checkout = git::checkout_of(top).map(Arc::new);
        if let Some(checkout) = &checkout {
            git::tracked(checkout);
        }
        let start = Unlisted {
            path: top.to_owned(),
            checkout,
            is_ignored: false,
        };
        let tree = Self {
            top: top.to_owned(),
            root: context.checkout.root.clone(),
            denied_reads: context.denied_reads.clone(),
            walked: Instant::now(),
            directories: vec![Directory::list(context, start)],
            files: Vec::new(),
        };
        tree.completed(context)
    }

    /// Lists again those of the nearest directories under `place` that have changed.
    fn refreshed(mut self, context: &Context, place: &Path, checked: usize) -> Self {
        let mut has_changed = false;
        let bears = |it: &&mut Directory| {
            is_within(&it.place.path, place) || is_within(place, &it.place.path)
        };
        for directory in self.directories.iter_mut().filter(bears).take(checked) {
            if directory.stamp.is_none() || directory.stamp != Stamp::at(&directory.place.path) {
                let fresh = Directory::list(context, directory.place.clone());
                has_changed |= fresh.listing != directory.listing;
                *directory = fresh;
            }
        }
        match has_changed {
            true => self.completed(context),
            false => self,
        }
    }

    /// Goes down from the top, and lists only the directories that are new.
    fn completed(mut self, context: &Context) -> Self {
        let start = self.directories.first().map(|top| top.place.clone());
        let mut pending: VecDeque<_> = start.into_iter().collect();
        let by_path = |directory: Directory| (directory.place.path.clone(), directory);
        let mut known: HashMap<_, _> = self.directories.drain(..).map(by_path).collect();
        let looked_at: HashMap<_, _> = self.files.drain(..).collect();
        let (mut entries, mut opened) = (0, 0);
        while let Some(place) = pending.pop_front().filter(|_| entries < MAX_ENTRIES) {
            let kept = known.remove(&place.path).filter(|it| it.place == place);
            let directory = kept.unwrap_or_else(|| Directory::list(context, place));
            let listing = &directory.listing;
            let others = listing.others.iter().take(MAX_OPENED - opened);
            opened += others.len();
            entries += listing.entries;
            let with_state = |it: &PathBuf| (it.clone(), looked_at.get(it).copied().flatten());
            self.files
                .extend(listing.named.iter().chain(others).map(with_state));
            pending.extend(listing.directories.iter().cloned());
            self.directories.push(directory);
        }
        self
    }

    /// Looks at the nearest files under `place`, at the new ones, and at those that were secrets.
    fn secret_files(&mut self, context: &Context, place: &Path, checked: usize) -> Vec<SecretFile> {
        let under = self.files.iter_mut().filter(|it| is_within(&it.0, place));
        (under.enumerate())
            .filter(|(index, (_, was_secret))| *index < checked || *was_secret != Some(false))
            .filter_map(|(_, (path, was_secret))| {
                let found = file::secret_file(context, path);
                *was_secret = Some(found.is_some());
                found
            })
            .collect()
    }
}

/// The same as [`Path::starts_with`] for real paths, and far quicker where the answer is no.
fn is_within(path: &Path, directory: &Path) -> bool {
    let bytes = |path| Path::as_os_str(path).as_encoded_bytes();
    bytes(path).starts_with(bytes(directory)) && path.starts_with(directory)
}
