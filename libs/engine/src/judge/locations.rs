//! Variables that only name a directory, and Python's environments.

use crate::judge::Judge;
use crate::judge::paths::{Directory, OnDisk};
use crate::list::has;
use crate::values::Value;
use crate::{Cause, Effect, Span};
use std::path::Path;

const MODULE_PATH: &str = "PYTHONPATH";
/// A build tool fills the directory that one of these names.
const BUILD_DIRECTORIES: &str =
    "CARGO_TARGET_DIR GOCACHE GOLANGCI_LINT_CACHE GOTMPDIR UV_CACHE_DIR";
/// Stands for the modules that every Python of a virtual environment runs as it starts.
const START_UP_MODULE: &str = "lib/python/site-packages/sitecustomize.py";

impl Judge<'_> {
    /// Takes note of a variable that names directories, and returns whether it may be harmless.
    ///
    /// Where a relative path leads is only known when a program starts: see `check_locations`.
    pub(crate) fn accept_location(&mut self, name: &str, value: &Value, span: Span) -> bool {
        if name == "GOPATH" {
            return value.is_go_path();
        }
        let directories: Vec<_> = match value.exact() {
            Some(value) if value.contains("..") || value.contains('~') => return false,
            Some(value) if name == MODULE_PATH => value.split(':').collect(),
            Some(value) if has(BUILD_DIRECTORIES, name) => vec![value],
            _ => return false,
        };
        for directory in directories {
            if directory.starts_with('/') {
                self.check_location(name, directory, None, span);
            }
            self.progress
                .locations
                .insert((name.to_owned(), directory.to_owned()));
        }
        true
    }

    /// Whether the command has told Python where to find modules.
    pub(crate) fn has_module_path(&self) -> bool {
        self.progress
            .locations
            .iter()
            .any(|(name, _)| name == MODULE_PATH)
    }

    /// Judges the directories that the command has named so far, for a program that starts in
    /// `from`.
    pub(crate) fn check_locations(&mut self, from: Option<&Directory>, span: Span) {
        for (name, directory) in self.progress.locations.clone() {
            self.check_location(&name, &directory, from, span);
        }
    }

    fn check_location(
        &mut self,
        name: &str,
        directory: &str,
        from: Option<&Directory>,
        span: Span,
    ) {
        if self.only_denials || !self.spend(directory.len() + 64, span) {
            return;
        }
        let is_harmless = self
            .disk
            .resolve(from, Path::new(directory))
            .is_some_and(|(real, _)| {
                let cause = self.write_inside_ruling(&real).cause;
                if name == MODULE_PATH {
                    self.import_from(&real, span);
                    cause == Cause::TempSpace || self.places.is_in_repo(&real)
                } else {
                    matches!(cause, Cause::TempSpace | Cause::InScope | Cause::OutOfScope)
                }
            });
        if !is_harmless {
            self.note(Effect::Set(name.to_owned()), Cause::Environment, span);
        }
    }

    /// Whether this is a program of an installed conda environment, which `conda run -n` would
    /// start too.
    pub(crate) fn is_in_conda_environment(&self, file: &str) -> bool {
        let path = Path::new(file);
        let mut above = path.ancestors();
        let has_layout = path.is_absolute()
            && !file.contains("..")
            && above.nth(1).is_some_and(|it| it.ends_with("bin"))
            && above.nth(1).is_some_and(|it| it.ends_with("envs"));
        has_layout
            && (self.disk.locate(None, path)).is_some_and(|it| self.is_others_code(&it))
            && (self.disk.resolve(None, path)).is_some_and(|(real, _)| self.is_others_code(&real))
    }

    /// Whether this is a file in the `bin` of a virtual environment in the repository, to which the
    /// agent cannot add code unasked.
    pub(crate) fn is_in_virtual_environment(&self, from: Option<&Directory>, file: &str) -> bool {
        if !file.contains("/bin/") {
            return false;
        }
        let Some(located) = self.disk.locate(from, Path::new(file)) else {
            return false;
        };
        let Some(root) = located
            .parent()
            .filter(|bin| bin.ends_with("bin"))
            .and_then(Path::parent)
        else {
            return false;
        };
        // The file may be a link, as `python` is.
        let Some((real, OnDisk::File)) = self.disk.resolve(None, &located) else {
            return false;
        };
        let code = [&located, &real, &root.join(START_UP_MODULE)];
        self.places.is_in_repo(root)
            && self.disk.entry(&root.join("pyvenv.cfg")) == OnDisk::File
            && !code
                .iter()
                .any(|path| self.write_ruling(path).cause.allows())
    }
}
