//! Proves that a path may be deleted whole: `disposable_globs` covers it or it is a tool's cache,
//! and nothing tracked, protected or secret lies inside.

use crate::judge::paths::{Directory, OnDisk};
use crate::judge::{Judge, Ruling, limits};
use crate::values::Argument;
use crate::{Cause, Effect, Span};
use scout_policy::Key;
use scout_redact::is_secret_name;
use scout_repo::losses::tool_cache;
use scout_repo::{Checkout, TrackedPaths};
use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

/// What one call has found out about trees to delete.
#[derive(Default)]
pub(crate) struct Disposal {
    /// Whether each tree holds nothing of worth.
    is_worthless: HashMap<PathBuf, bool>,
    /// By the checkout's root. None where its index cannot be read.
    tracked: HashMap<PathBuf, Option<TrackedPaths>>,
    entries_seen: usize,
}

impl<'a> Judge<'a> {
    /// The real path that deleting `path` removes, with the rule that makes it disposable.
    pub(crate) fn disposable(
        &mut self,
        path: &Argument,
        from: Option<&Directory>,
    ) -> Option<(PathBuf, &'a str)> {
        // A command that was judged before this one, and runs beside it, would not expect the tree
        // to go.
        let is_alone = !self.progress.concurrent && !self.progress.pipes.is_downstream;
        if self.policy.disposable_globs.is_empty() || self.only_denials || !is_alone {
            return None;
        }
        let text = path.exact()?;
        let name = text
            .trim_end_matches('/')
            .rsplit(std::path::is_separator)
            .next()?;
        if matches!(name, "" | "." | "..") {
            return None;
        }
        // Only with a slash at its end does a symlink stand for what it leads to.
        let real = if text.ends_with('/') {
            self.disk.resolve(from, Path::new(text))?.0
        } else {
            self.disk.locate(from, Path::new(text))?
        };
        let disposable = self.effective.disposable();
        let rule = match self.places.in_repo(&real) {
            Some(relative) => (disposable.in_repository(relative))
                .or_else(|| relative.iter().find_map(tool_cache))?,
            None if !self.is_sessions_scratch(&real) => return None,
            None => disposable.in_temp(self.places.under_temp(&self.disk, &real)?)?,
        };
        if !self.disposal.is_worthless.contains_key(&real) {
            let is_worthless = self.holds_nothing_of_worth(&real);
            self.disposal
                .is_worthless
                .insert(real.clone(), is_worthless);
        }
        (self.disposal.is_worthless.get(&real) == Some(&true)).then_some((real, rule))
    }

    /// Records the deletion of what `disposable` returned.
    pub(crate) fn dispose(&mut self, real: PathBuf, rule: &str, span: Span) {
        self.check_blocked_write(&real, Some(span));
        self.writes.insert(self.location(&real).to_string());
        let ruling = Ruling::new(Effect::Tree(self.target(&real)), Cause::Disposable);
        let is_listed = self.policy.disposable_globs.iter().any(|it| it == rule);
        let ruling = if is_listed {
            ruling.by(Key::DisposableGlobs, rule)
        } else {
            ruling
        };
        self.record(ruling, span);
        self.disk.remove_tree(real);
    }

    fn holds_nothing_of_worth(&mut self, top: &Path) -> bool {
        let holds_a_home = self.places.holds_private_tree(&self.disk, top)
            || self.places.holds_guard_or_worktree(&self.disk, top);
        if holds_a_home || self.is_of_worth(top) || self.may_hold_tracked_file(top) {
            return false;
        }
        let mut directories = Vec::new();
        if self.disk.entry(top) == OnDisk::Directory {
            directories.push(top.to_owned());
        }
        while let Some(directory) = directories.pop() {
            if is_installed_package(&directory) {
                continue;
            }
            let Ok(entries) = fs::read_dir(&directory) else {
                return false;
            };
            for entry in entries {
                self.disposal.entries_seen += 1;
                let Ok(entry) = entry else { return false };
                let path = entry.path();
                if self.disposal.entries_seen > limits::DISPOSED_ENTRIES
                    || (self.is_of_worth(&path) && !is_installed_package(&path))
                {
                    return false;
                }
                if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    directories.push(path);
                }
            }
        }
        true
    }

    /// Whether the path is protected, secret, or in a place that is not the session's to change.
    fn is_of_worth(&self, path: &Path) -> bool {
        let may_go = matches!(
            self.write_ruling(path).cause,
            Cause::InScope | Cause::OutOfScope | Cause::TempSpace
        );
        !may_go || is_secret_name(self.places.in_repo(path).unwrap_or(path))
    }

    /// Goes by the nearest checkout, which may be a submodule or a clone in temp space.
    fn may_hold_tracked_file(&mut self, path: &Path) -> bool {
        let mut above = path.ancestors().skip(1);
        let Some(parent) = above.find(|parent| self.disk.entry(parent) == OnDisk::Directory) else {
            return true;
        };
        let Ok(checkout) = Checkout::discover(parent) else {
            return true;
        };
        let tracked = self
            .disposal
            .tracked
            .entry(checkout.root.clone())
            .or_insert_with(|| TrackedPaths::read(&checkout).ok());
        match (tracked, path.strip_prefix(&checkout.root)) {
            (Some(tracked), Ok(relative)) => tracked.overlaps(relative),
            _ => true,
        }
    }
}

/// Whether a package manager filled this directory. Published packages hold test keys, `.env` files
/// and workflows, which are not the user's. A clone that someone put in a package's place is.
fn is_installed_package(directory: &Path) -> bool {
    let is_named = |path: Option<&Path>, name: &str| path.is_some_and(|path| path.ends_with(name));
    let mut parent = directory.parent();
    let parent_name = parent.and_then(Path::file_name).unwrap_or_default();
    if parent_name.as_encoded_bytes().starts_with(b"@") {
        parent = parent.and_then(Path::parent);
    }
    let is_package = directory.ends_with("site-packages")
        || (is_named(parent, "node_modules") && directory.join("package.json").is_file());
    is_package && !directory.join(".git").exists()
}
