//! Whether a search of a directory would print from a secret file.

use std::cell::LazyCell;
use std::path::{Path, PathBuf};

use globset::Glob;
use ignore::Match;
use ignore::overrides::{Override, OverrideBuilder};
use ignore::types::{Types, TypesBuilder};
use scout_repo::Context;

use crate::file::text_of;
use crate::git::{self, IgnoreRules};
use crate::pattern::Matching;
use crate::tree::{self, Effort};

/// The ignore files that ripgrep reads in each directory, the strongest first.
const RIPGREPS_FILES: &[&str] = &[".rgignore", ".ignore", ".gitignore"];

/// A search that prints lines of files. By default it prints every line of every file.
#[derive(Debug, Clone, Default)]
pub struct Search {
    /// What it looks for. None if any line may be printed.
    pub matching: Option<Matching>,
    /// Which files it opens of its own accord.
    pub sees: Sees,
    /// What narrows that, in the order given.
    pub filters: Vec<Filter>,
}

/// Which files a searcher opens.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Sees {
    /// All of them, as `grep -r` does.
    #[default]
    All,
    /// Those that git tracks, as `git grep` does.
    Tracked,
    /// Those that ripgrep picks.
    AsRipgrep {
        /// Whether it opens files whose names begin with a dot.
        hidden: bool,
        /// Whether it opens files that an ignore file lists.
        ignored: bool,
    },
}

/// A flag that picks files.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Filter {
    /// grep's `--include`.
    Include(String),
    /// grep's `--exclude`.
    Exclude(String),
    /// grep's `--exclude-dir`.
    ExcludeDirectory(String),
    /// ripgrep's `--glob`, which outranks its ignore files.
    Glob(String),
    /// ripgrep's `--type`.
    Type(String),
}

impl Search {
    /// The first secret file under the real directory `top` that may be printed from. Globs start
    /// from `cwd`.
    pub fn first_secret(&self, context: &Context, top: &Path, cwd: &Path) -> Option<PathBuf> {
        let regex = LazyCell::new(|| self.matching.as_ref()?.widened());
        let globs = LazyCell::new(|| self.globs(cwd));
        let types = LazyCell::new(|| self.types());
        let may_match = |file: &Path| match (&self.matching, &*regex) {
            (Some(matching), Some(regex)) => {
                text_of(file).is_none_or(|text| matching.finds(regex, &text))
            }
            _ => true,
        };
        let opens = |file: &Path| match self.sees {
            Sees::All => true,
            Sees::Tracked => git::checkout_of(top).is_some_and(|it| git::is_tracked(&it, file)),
            Sees::AsRipgrep { hidden, ignored } => {
                // It walks down to the file, and the first of its rules with an opinion decides.
                steps(top, file).all(|(path, is_directory)| {
                    let by_glob = globs.matched(path, is_directory);
                    if !by_glob.is_none() {
                        return by_glob.is_whitelist();
                    }
                    let by_file = match ignored {
                        true => Match::None,
                        false => by_ignore_files(context, path, is_directory),
                    };
                    let by_type = types.matched(path, is_directory);
                    let is_picked = by_file.is_whitelist() || by_type.is_whitelist();
                    !by_file.is_ignore()
                        && !by_type.is_ignore()
                        && (is_picked || hidden || !name(path).starts_with('.'))
                })
            }
        };
        tree::secret_files(context, top, Effort::Search)
            .into_iter()
            .map(|file| file.path)
            .find(|file| self.grep_includes(top, file) && may_match(file) && opens(file))
    }

    /// The last `--include` or `--exclude` that matches decides, and otherwise the first one does.
    fn grep_includes(&self, top: &Path, file: &Path) -> bool {
        let matches = |glob: &str, path: &Path| {
            let glob = Glob::new(glob.trim_end_matches('/'))
                .ok()?
                .compile_matcher();
            Some(glob.is_match(name(path)))
        };
        // GNU grep takes braces as they are.
        let excludes = |glob: &str, path| !glob.contains('{') && matches(glob, path) == Some(true);
        let mut included = None;
        for filter in &self.filters {
            match filter {
                Filter::Include(glob) => {
                    let is_named = glob.contains('/') || matches(glob, file) != Some(false);
                    included = Some(is_named || included == Some(true));
                }
                Filter::Exclude(glob) => {
                    included = Some(included != Some(false) && !excludes(glob, file));
                }
                Filter::ExcludeDirectory(glob) => {
                    if steps(top, file).skip(1).any(|it| excludes(glob, it.0)) {
                        return false;
                    }
                }
                Filter::Glob(_) | Filter::Type(_) => {}
            }
        }
        included != Some(false)
    }

    fn globs(&self, cwd: &Path) -> Override {
        let mut globs = OverrideBuilder::new(cwd);
        for filter in &self.filters {
            if let Filter::Glob(glob) = filter
                && globs.add(glob).is_err()
            {
                return Override::empty();
            }
        }
        globs.build().unwrap_or_else(|_| Override::empty())
    }

    fn types(&self) -> Types {
        let mut types = TypesBuilder::new();
        if self.filters.iter().any(|it| matches!(it, Filter::Type(_))) {
            types.add_defaults();
        }
        for filter in &self.filters {
            if let Filter::Type(name) = filter {
                types.select(name);
            }
        }
        types.build().unwrap_or_else(|_| Types::empty())
    }
}

/// Outside a git checkout, nothing is taken to be ignored.
fn by_ignore_files(context: &Context, path: &Path, is_directory: bool) -> Match<()> {
    let place = path
        .parent()
        .and_then(|it| Some((git::checkout_of(it)?, it)));
    place.map_or(Match::None, |(checkout, directory)| {
        IgnoreRules::in_force(context, &checkout, directory, RIPGREPS_FILES)
            .matched(path, is_directory)
    })
}

/// The file and then the directories between it and `top`, each with whether it is a directory.
fn steps<'p>(top: &'p Path, file: &'p Path) -> impl Iterator<Item = (&'p Path, bool)> {
    let below_top = file.ancestors().take_while(move |path| *path != top);
    below_top.map(move |path| (path, path != file))
}

fn name(path: &Path) -> &str {
    path.file_name().and_then(|it| it.to_str()).unwrap_or("")
}
