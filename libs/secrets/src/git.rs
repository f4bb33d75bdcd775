//! What git tracks and ignores, read from its files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use scout_repo::{Checkout, Context, GitConfig, TrackedPaths};
use scout_sys::memo::Memo;

use crate::file::text_of;

static INDEXES: Memo<TrackedPaths> = Memo::new();
static IGNORE_FILES: Memo<Gitignore> = Memo::new();

/// The ignore file that git reads in each directory.
pub(crate) const GITS_FILES: &[&str] = &[".gitignore"];

/// What a checkout tracks now. An index that cannot be read tracks nothing.
pub(crate) fn tracked(checkout: &Checkout) -> Arc<TrackedPaths> {
    let read = || TrackedPaths::read(checkout).unwrap_or_default();
    let index = checkout.git_dir.join("index");
    INDEXES.get(&index, read).unwrap_or_default()
}

/// What it tracked when that was last needed. Git rewrites a large index far too often to follow.
pub(crate) fn tracked_lately(checkout: &Checkout) -> Arc<TrackedPaths> {
    let last = INDEXES.last(&checkout.git_dir.join("index"));
    last.unwrap_or_else(|| tracked(checkout))
}

pub(crate) fn is_tracked(checkout: &Checkout, file: &Path) -> bool {
    (file.strip_prefix(&checkout.root)).is_ok_and(|relative| tracked(checkout).overlaps(relative))
}

/// The git checkout that holds a path, which need not exist.
pub(crate) fn checkout_of(path: &Path) -> Option<Checkout> {
    let found = path.ancestors().find_map(|it| Checkout::discover(it).ok());
    found.filter(|checkout| checkout.git_dir.exists())
}

/// Whether a file at this real path is in a checkout that tracks it, or would once it is added.
pub fn would_track(context: &Context, file: &Path) -> bool {
    let (Some(checkout), Some(directory)) = (checkout_of(file), file.parent()) else {
        return false;
    };
    let is_ignored = || {
        let rules = IgnoreRules::in_force(context, &checkout, directory, GITS_FILES);
        let mut inside = file.ancestors().take_while(|path| *path != checkout.root);
        inside.any(|path| rules.matched(path, path != file).is_ignore())
    };
    !file.starts_with(&checkout.common_dir) && (is_tracked(&checkout, file) || !is_ignored())
}

/// The ignore files that bear on one directory, the strongest first, each with the directory that
/// its patterns start from.
pub(crate) struct IgnoreRules(Vec<(PathBuf, Arc<Gitignore>)>);

impl IgnoreRules {
    /// Reads the files of these `names` from `directory` up to the checkout's root, and then git's
    /// own lists.
    pub(crate) fn in_force(
        context: &Context,
        checkout: &Checkout,
        directory: &Path,
        names: &[&str],
    ) -> Self {
        let root = checkout.root.as_path();
        let in_tree = names.iter().flat_map(|name| {
            let inside = directory.ancestors().take_while(|it| it.starts_with(root));
            inside.map(move |base| (base, base.join(name)))
        });
        let of_git = [checkout.common_dir.join("info/exclude")]
            .into_iter()
            .chain(users_ignore_file(context, checkout));
        let files = in_tree.chain(of_git.map(|file| (root, file)));
        let read = |(base, file): (&Path, PathBuf)| {
            Some((base.to_owned(), IGNORE_FILES.get(&file, || parse(&file))?))
        };
        Self(files.filter_map(read).collect())
    }

    /// What the rules say of this path itself, whatever they say of the directories above it.
    pub(crate) fn matched(&self, path: &Path, is_directory: bool) -> Match<()> {
        let of_file = |(base, rules): &(PathBuf, Arc<Gitignore>)| {
            let relative = path.strip_prefix(base).ok().filter(|_| path != base)?;
            Some(rules.matched(relative, is_directory).map(|_| ())).filter(|it| !it.is_none())
        };
        self.0.iter().find_map(of_file).unwrap_or(Match::None)
    }
}

fn parse(file: &Path) -> Gitignore {
    let mut builder = GitignoreBuilder::new(".");
    for line in text_of(file).unwrap_or_default().lines() {
        // Git too goes on after a line that it cannot use.
        _ = builder.add_line(None, line);
    }
    builder.build().unwrap_or_else(|_| Gitignore::empty())
}

/// The list of what the user ignores in every repository.
fn users_ignore_file(context: &Context, checkout: &Checkout) -> Option<PathBuf> {
    static SETTINGS: Memo<Option<String>> = Memo::new();
    let home = context.home.as_ref()?;
    let named = SETTINGS.get(&home.join(".gitconfig"), || {
        let config = GitConfig::read(checkout, Some(home)).ok()?;
        Some((*config.possible_values("core.excludesfile").first()?).to_owned())
    });
    let named = named.as_deref().and_then(Option::as_deref);
    let path = named.unwrap_or(".config/git/ignore");
    Some(home.join(path.trim_start_matches("~/")))
}
