//! Checks the directories from which Python imports, for files that replace a standard module.

use crate::code::python::{Shadow, shadow_of};
use crate::judge::Judge;
use crate::judge::limits::{self, Limit};
use crate::judge::paths::OnDisk;
use crate::{Cause, Effect, Invocation, Span};
use std::mem;
use std::path::{Path, PathBuf};

impl Judge<'_> {
    /// Notes that Python imports from this real directory.
    pub(crate) fn import_from(&mut self, directory: &Path, span: Span) {
        // A program that is not followed may have made the directory, with anything in it.
        if self.progress.has_run_unproved && self.disk.entry(directory) != OnDisk::Directory {
            self.object_to_module(directory, span);
        }
        self.progress
            .module_directories
            .entry(directory.to_owned())
            .or_insert(span);
    }

    /// Runs at the end of a command, because any part of it may write a module in time.
    pub(crate) fn check_imports(&mut self) {
        for (directory, span) in mem::take(&mut self.progress.module_directories) {
            match self.shadows_in(&directory) {
                Some(shadows) => shadows
                    .iter()
                    .for_each(|shadow| self.object_to_module(shadow, span)),
                None => self.past_limit(Limit::Entries, span),
            }
        }
    }

    /// `None` when there are too many entries to look through.
    fn shadows_in(&self, directory: &Path) -> Option<Vec<PathBuf>> {
        let mut allowance = limits::EXPANSION;
        let mut shadows = Vec::new();
        for name in self.names_in(directory, &mut allowance)? {
            let Some(shadow) = shadow_of(&name) else {
                continue;
            };
            let path = directory.join(name);
            let is_imported = match (shadow, self.disk.resolve(None, &path)) {
                (Shadow::Package, Some((package, _))) => {
                    let names = self.names_in(&package, &mut allowance)?;
                    names.iter().any(|name| Shadow::opens_package(name))
                }
                _ => true,
            };
            if is_imported {
                shadows.push(path);
            }
        }
        Some(shadows)
    }

    /// The names that are in a directory now, and those that the command may add.
    fn names_in(&self, directory: &Path, allowance: &mut usize) -> Option<Vec<String>> {
        let present = self.disk.list(directory, allowance)?;
        let added = self.disk.changes_under(directory);
        let added = added.filter_map(|path| Some(path.iter().next()?.to_str()?.to_owned()));
        let mut names: Vec<_> = added.collect();
        names.dedup();
        names.extend(present.into_iter().map(|(name, _)| name));
        Some(names)
    }

    fn object_to_module(&mut self, path: &Path, span: Span) {
        let invocation = Invocation::with("python", self.location(path).to_string());
        self.note(Effect::Run(invocation), Cause::InlineCode, span);
    }
}
