//! Expands a glob against the file system.

use super::Shell;
use crate::Span;
use crate::judge::limits;
use crate::judge::limits::Limit;
use crate::judge::paths::{Access, Directory, OnDisk, Wildcard};
use crate::values::{Argument, Known, Value};
use std::path::Path;

enum Failure {
    /// The directory or its contents cannot be known in advance.
    Unknown,
    TooMany,
}

struct Search<'s> {
    directory: Option<&'s Directory>,
    allowance: usize,
    span: Span,
}

impl Shell<'_, '_> {
    /// The matches, or the word as it stands when there are none.
    pub(super) fn glob(
        &mut self,
        pattern: &str,
        word: Value,
        directory: Option<&Directory>,
        span: Span,
    ) -> Vec<Argument> {
        let mut search = Search {
            directory,
            allowance: limits::EXPANSION,
            span,
        };
        let is_known = word.known == Known::Exact && self.judge.spend(pattern.len(), span);
        let found = if is_known {
            self.matches(pattern, &mut search)
        } else {
            Err(Failure::Unknown)
        };
        match found {
            Ok(paths) if paths.is_empty() => vec![Argument::new(word, span)],
            Ok(paths) => Argument::matches(paths, span),
            Err(failure) => {
                if matches!(failure, Failure::TooMany) {
                    self.judge.past_limit(Limit::Entries, span);
                }
                vec![Argument::new(word.split_anyhow(), span)]
            }
        }
    }

    fn matches(&mut self, pattern: &str, search: &mut Search) -> Result<Vec<String>, Failure> {
        if pattern.len() > limits::PATH_BYTES {
            return Err(Failure::Unknown);
        }
        let (mut paths, mut has_searched) = (vec![String::new()], false);
        let mut components = pattern.split('/').peekable();
        while let Some(component) = components.next() {
            let separator = if components.peek().is_some() { "/" } else { "" };
            // zsh follows symlinks down any number of levels here.
            if component == "***" && !separator.is_empty() {
                return Err(Failure::Unknown);
            }
            let wildcard = Wildcard::new(component).ok_or(Failure::Unknown)?;
            paths = match wildcard.literal() {
                Some(name) => paths
                    .into_iter()
                    .map(|path| path + &name + separator)
                    .collect(),
                // zsh goes down any number of levels here, and bash exactly one. The matches cover
                // both.
                None if component == "**" && !separator.is_empty() => {
                    self.descendants(paths, &wildcard, search)?
                }
                None => self.children(&paths, &wildcard, separator, search)?,
            };
            has_searched |= wildcard.literal().is_none();
        }
        let disk = &self.judge.disk;
        let mut existing = Vec::new();
        for path in paths.into_iter().filter(|_| has_searched) {
            let real = disk
                .locate(search.directory, Path::new(&path))
                .ok_or(Failure::Unknown)?;
            if disk.changed_to(&real).is_some() {
                return Err(Failure::Unknown);
            }
            existing.extend(Some(path).filter(|_| disk.entry(&real) != OnDisk::Missing));
        }
        existing.sort();
        existing.dedup();
        Ok(existing)
    }

    fn descendants(
        &mut self,
        mut all: Vec<String>,
        any: &Wildcard,
        search: &mut Search,
    ) -> Result<Vec<String>, Failure> {
        let mut level = self.children(&all, any, "/", search)?;
        while !level.is_empty() {
            all.extend_from_slice(&level);
            let disk = &self.judge.disk;
            let is_link = |path: &String| {
                disk.locate(search.directory, Path::new(path))
                    .is_none_or(|real| disk.entry(&real) == OnDisk::Link)
            };
            level.retain(|path| !is_link(path));
            level = self.children(&level, any, "/", search)?;
        }
        Ok(all)
    }

    fn children(
        &mut self,
        parents: &[String],
        wildcard: &Wildcard,
        separator: &str,
        search: &mut Search,
    ) -> Result<Vec<String>, Failure> {
        let mut children = Vec::new();
        for parent in parents {
            let (real, _) = self
                .judge
                .disk
                .resolve(search.directory, Path::new(parent))
                .ok_or(Failure::Unknown)?;
            if !self.judge.places.is_in_repo(&real) {
                self.judge
                    .access(Access::List, None, &real, Some(search.span));
            }
            let disk = &self.judge.disk;
            let first_name = |changed: &Path| {
                changed
                    .iter()
                    .next()
                    .map(|name| name.to_string_lossy().into_owned())
            };
            let is_unsettled = |name: &String| {
                wildcard.matches_entry(name) && disk.changed_to(&real.join(name)).is_some()
            };
            if disk
                .changes_under(&real)
                .filter_map(first_name)
                .any(|name| is_unsettled(&name))
            {
                return Err(Failure::Unknown);
            }
            let mut entries = disk
                .list(&real, &mut search.allowance)
                .ok_or(Failure::TooMany)?;
            // Before version 5.2, bash lets `.*` match the parent directory.
            entries.push(("..".to_owned(), OnDisk::Directory));
            let leads_on = |name: &str| {
                matches!(
                    disk.resolve(None, &real.join(name)),
                    None | Some((_, OnDisk::Directory))
                )
            };
            for (name, entry) in entries
                .iter()
                .filter(|(name, _)| wildcard.matches_entry(name))
            {
                if separator.is_empty()
                    || *entry == OnDisk::Directory
                    || (*entry == OnDisk::Link && leads_on(name))
                {
                    children.push(format!("{parent}{name}{separator}"));
                }
            }
        }
        Ok(children)
    }
}
