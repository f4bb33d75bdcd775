//! The secret files under a directory. The tree is walked once, nearest directories first. After
//! that a call looks only at the stamps of the nearest directories and files, where secrets
//! usually are, and at all the stamps once a minute.

use std::collections::{HashMap, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use scout_repo::Context;
use scout_sys::memo::locked;

use crate::directory::{Directory, Unlisted};
use crate::file::{self, SecretFile};
use crate::git;

/// Names that are looked at in one tree.
const MAX_ENTRIES: usize = 100_000;
/// Files whose contents are looked into, in one tree.
const MAX_OPENED: usize = 1000;
const MAX_TREES: usize = 16;
const CHECK_ALL_AFTER: Duration = Duration::from_secs(60);
/// No stamp shows that git has stopped tracking or ignoring a file, so a walk is repeated too.
const WALK_AGAIN_AFTER: Duration = Duration::from_secs(600);

/// The latest trees, newest last.
static TREES: Mutex<Vec<Tree>> = Mutex::new(Vec::new());

/// How much a call may spend on bringing a tree up to date.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Effort {
    /// For every call.
    Usual,
    /// For a search, which itself costs far more.
    Search,
    /// For staging, where git looks at every file too.
    Full,
}

impl Effort {
    /// How many of the nearest directories, and of the nearest files, are checked for changes.
    fn checked(self) -> usize {
        match self {
            Self::Usual => 16,
            Self::Search => 128,
            Self::Full => usize::MAX,
        }
    }

    /// How many new names are taken in. The next call goes on from there.
    fn new_entries(self) -> usize {
        match self {
            Self::Usual => 5000,
            Self::Search | Self::Full => MAX_ENTRIES,
        }
    }
}

/// The secret files at or under a real path.
pub(crate) fn secret_files(context: &Context, place: &Path, effort: Effort) -> Vec<SecretFile> {
    let root = &context.checkout.root;
    if file::names(file::short(context, place)).any(file::is_foreign_directory) {
        return Vec::new();
    }
    let mut trees = locked(&TREES);
    if !place.starts_with(root) {
        // Above the home lies the whole system, and the user's secrets are in the home.
        let home = (context.home.as_deref()).filter(|home| home.starts_with(place));
        let top = home.unwrap_or(place);
        return look(&mut trees, context, top, top, effort);
    }
    let files = look(&mut trees, context, root, place, effort);
    // A part of a tree that is too large gets a walk of its own.
    match trees
        .last()
        .is_some_and(|tree| tree.extent == Extent::TooLarge)
        && place != root
    {
        true => look(&mut trees, context, place, place, effort),
        false => files,
    }
}

/// Finds the secret files under `place` in the tree of `top`, which it leaves last in `trees`.
fn look(
    trees: &mut Vec<Tree>,
    context: &Context,
    top: &Path,
    place: &Path,
    effort: Effort,
) -> Vec<SecretFile> {
    let kept = trees.iter().position(|tree| tree.top == top);
    let still_holds = |tree: &Tree| {
        tree.root == context.checkout.root
            && tree.denied_reads == *context.denied_reads
            && (effort == Effort::Usual || tree.walked.elapsed() < WALK_AGAIN_AFTER)
    };
    let kept = kept.map(|index| trees.remove(index)).filter(still_holds);
    let mut tree = kept.unwrap_or_else(|| Tree::start(context, top));
    let mut has_changed = tree.relist(context, place, effort.checked());
    if tree.all_checked.elapsed() > CHECK_ALL_AFTER {
        tree.all_checked = Instant::now();
        tree.files.iter_mut().for_each(|file| file.1 = None);
        has_changed |= tree.relist(context, top, usize::MAX);
    }
    if has_changed || tree.extent == Extent::Unfinished {
        tree.descend(context, effort.new_entries());
    }
    let files = tree.secret_files(context, place, effort.checked());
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
    all_checked: Instant,
    extent: Extent,
    /// Nearest first, as are the files.
    directories: Vec<Directory>,
    /// The files that may be secrets, and whether each was one when it was last looked at.
    files: Vec<(PathBuf, Option<bool>)>,
}

/// How far a walk has come.
#[derive(PartialEq, Eq)]
enum Extent {
    Unfinished,
    Whole,
    TooLarge,
}

impl Tree {
    fn start(context: &Context, top: &Path) -> Self {
        let checkout = git::checkout_of(top).map(Arc::new);
        if let Some(checkout) = &checkout {
            // The listings go by the index as it was last read.
            git::tracked(checkout);
        }
        let start = Unlisted {
            path: top.to_owned(),
            checkout,
            is_ignored: false,
        };
        Self {
            top: top.to_owned(),
            root: context.checkout.root.clone(),
            denied_reads: context.denied_reads.to_vec(),
            walked: Instant::now(),
            all_checked: Instant::now(),
            extent: Extent::Unfinished,
            directories: vec![Directory::list(context, start)],
            files: Vec::new(),
        }
    }

    /// Checks the nearest directories that lead to `place` or lie in it, and says whether any now
    /// holds something else that matters.
    fn relist(&mut self, context: &Context, place: &Path, checked: usize) -> bool {
        let bears = |it: &&mut Directory| {
            is_within(&it.place.path, place) || is_within(place, &it.place.path)
        };
        let nearest = self.directories.iter_mut().filter(bears).take(checked);
        // Each must be listed again, so `any` will not do.
        let changed = nearest.map(|directory| directory.relist(context));
        changed.filter(|has_changed| *has_changed).count() > 0
    }

    /// Goes down from the top, and lists the directories that are new until `allowance` is spent.
    fn descend(&mut self, context: &Context, mut allowance: usize) {
        let start = self.directories.first().map(|top| top.place.clone());
        let mut pending: VecDeque<_> = start.into_iter().collect();
        let by_path = |directory: Directory| (directory.place.path.clone(), directory);
        let mut known: HashMap<_, _> = self.directories.drain(..).map(by_path).collect();
        let looked_at: HashMap<_, _> = self.files.drain(..).collect();
        let (mut entries, mut opened) = (0, 0);
        self.extent = Extent::Whole;
        while let Some(place) = pending.pop_front() {
            if entries >= MAX_ENTRIES {
                self.extent = Extent::TooLarge;
                return;
            }
            let directory = match known.remove(&place.path).filter(|it| it.place == place) {
                Some(kept) => kept,
                None if allowance == 0 => {
                    self.extent = Extent::Unfinished;
                    continue;
                }
                None => {
                    let listed = Directory::list(context, place);
                    allowance = allowance.saturating_sub(listed.entries);
                    listed
                }
            };
            let listing = &directory.listing;
            let others = listing.others.iter().take(MAX_OPENED - opened);
            opened += others.len();
            entries += directory.entries;
            let with_state = |it: &PathBuf| (it.clone(), looked_at.get(it).copied().flatten());
            (self.files).extend(listing.named.iter().chain(others).map(with_state));
            pending.extend(listing.directories.iter().cloned());
            self.directories.push(directory);
        }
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
