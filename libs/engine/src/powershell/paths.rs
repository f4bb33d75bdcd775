//! Paths as PowerShell's cmdlets read them: with either separator, `~`, drives and wildcards.

use super::PowerShell;
use super::data::{Data, Reach, Selection};
use crate::Span;
use crate::judge::limits::{self, Limit};
use crate::judge::paths::{Access, Directory, OnDisk, Wildcard, normalise};
use crate::values::{Argument, Known, Value};
use std::path::Path;

pub(super) fn has_wildcard(text: &str) -> bool {
    text.contains(['*', '?', '[', '`'])
}

/// Whether a name may match a wildcard, in any case. Brackets are taken to match more than they do.
pub(super) fn may_match(wildcard: &str, name: &str) -> bool {
    let start = wildcard
        .find(['[', '`'])
        .and_then(|end| wildcard.get(..end));
    let wildcard = start.map_or(wildcard.to_owned(), |start| format!("{start}*"));
    Wildcard::new(&wildcard.to_lowercase())
        .is_none_or(|wildcard| wildcard.matches(&name.to_lowercase()))
}

/// The variable that a path on the `env:` drive names. It is empty for the whole drive.
pub(super) fn environment_variable(path: &Value) -> Option<&str> {
    let (drive, name) = path.text.split_once(':')?;
    let name = if path.exact().is_some() {
        name.trim_start_matches(['/', '\\'])
    } else {
        "*"
    };
    drive.eq_ignore_ascii_case("env").then_some(name)
}

impl PowerShell<'_, '_> {
    /// Runs `step` for each directory where the command may be.
    pub(super) fn in_each_directory(
        &mut self,
        mut step: impl FnMut(&mut Self, Option<&Directory>),
    ) {
        for directory in self.scope.process.directories.clone().iter() {
            step(self, directory.as_ref());
        }
    }

    /// Judges one use of each file that a value names.
    pub(super) fn use_files(&mut self, access: Access, paths: &Data, span: Span) {
        self.in_each_directory(|shell, directory| {
            for path in paths.words() {
                for file in shell.expand(&path, directory, span) {
                    shell.judge.path(access, &file, directory);
                }
            }
        });
    }

    /// The path in the system's terms. It is unknown if it is not on the file system.
    pub(super) fn resolve(&self, path: &Value, directory: Option<&Directory>) -> Value {
        let Some(text) = path.exact() else {
            return Value::unknown();
        };
        let text = text.replace('\\', "/");
        let past_drive = match text.as_bytes() {
            [letter, b':', b'/', ..] if self.is_on_windows && letter.is_ascii_alphabetic() => {
                text.get(2..)
            }
            _ => Some(text.as_str()),
        };
        if past_drive.is_none_or(|rest| rest.is_empty() || rest.contains(':')) {
            return Value::unknown();
        }
        let full = match (text.strip_prefix('~'), &self.judge.context.home) {
            (Some(rest), Some(home)) if rest.is_empty() || rest.starts_with('/') => {
                Some(home.join(rest.trim_start_matches('/')))
            }
            (Some(_), _) => None,
            // PowerShell drops `..` from the text, before the system follows any symlink.
            (None, _) if text.split('/').any(|name| name == "..") => {
                directory.map(|from| from.logical.join(&text))
            }
            (None, _) => {
                return Value::of(if text.len() > 1 {
                    text.strip_suffix('/')
                        .filter(|rest| !rest.ends_with(':'))
                        .unwrap_or(&text)
                } else {
                    &text
                });
            }
        };
        full.and_then(|full| normalise(&full).to_str().map(Value::of))
            .unwrap_or_else(Value::unknown)
    }

    /// The paths that a path with wildcards may stand for.
    pub(super) fn expand(
        &mut self,
        path: &Value,
        directory: Option<&Directory>,
        span: Span,
    ) -> Vec<Argument> {
        let path = self.resolve(path, directory);
        self.matches(path, directory, span)
    }

    /// The matches of a path whose separator is `/`, hidden ones too, or else the path as it is.
    pub(super) fn matches(
        &mut self,
        path: Value,
        directory: Option<&Directory>,
        span: Span,
    ) -> Vec<Argument> {
        let Some(pattern) = path.exact().filter(|text| has_wildcard(text)) else {
            return vec![Argument::new(path, span)];
        };
        let Some(mut found) = self.search(pattern, directory, span) else {
            return vec![Argument::new(path.split_anyhow(), span)];
        };
        // An escape may make the wildcard stand for itself, and a new file may be given its name.
        if found.is_empty() || pattern.contains(['[', '`']) {
            found.extend([pattern.to_owned(), pattern.replace('`', "")]);
            found.dedup();
        }
        Argument::matches(found, span)
    }

    fn search(
        &mut self,
        pattern: &str,
        directory: Option<&Directory>,
        span: Span,
    ) -> Option<Vec<String>> {
        let mut paths = vec![String::new()];
        let mut allowance = limits::EXPANSION;
        for piece in pattern.split_inclusive('/') {
            let name = piece.trim_end_matches('/');
            if !self.judge.spend(paths.len() * pattern.len(), span) {
                return None;
            }
            if !has_wildcard(name) {
                paths.iter_mut().for_each(|path| path.push_str(piece));
                continue;
            }
            let mut next = Vec::new();
            for parent in paths {
                let (real, _) = self.judge.disk.resolve(directory, Path::new(&parent))?;
                for (child, entry) in self.children(&real, &mut allowance, span)? {
                    if may_match(name, &child) && (piece == name || entry != OnDisk::File) {
                        next.push(format!("{parent}{child}{}", piece.strip_prefix(name)?));
                    }
                }
            }
            paths = next;
        }
        Some(paths)
    }

    /// What a directory holds, or may hold after the command's changes so far.
    pub(super) fn children(
        &mut self,
        real: &Path,
        allowance: &mut usize,
        span: Span,
    ) -> Option<Vec<(String, OnDisk)>> {
        if !self.judge.places.is_in_repo(real) {
            self.judge.access(Access::List, None, real, Some(span));
        }
        let Some(mut entries) = self.judge.disk.list(real, allowance) else {
            self.judge.past_limit(Limit::Entries, span);
            return None;
        };
        let changed = self
            .judge
            .disk
            .changes_under(real)
            .filter_map(|path| path.iter().next()?.to_str());
        entries.extend(changed.map(|name| (name.to_owned(), OnDisk::Missing)));
        entries.sort_by(|left, right| left.0.cmp(&right.0));
        entries.dedup_by(|later, earlier| later.0 == earlier.0);
        Some(entries)
    }

    /// The paths of the selected files. All that lies beneath a directory is given as that directory.
    pub(super) fn selected(&mut self, selection: &Selection, span: Span) -> Vec<Argument> {
        let root = Argument::new(Value::of(&selection.root), span);
        let real = match (
            selection.reach,
            self.judge.disk.resolve(None, Path::new(&selection.root)),
        ) {
            (Reach::Children, Some((real, _))) => real,
            _ => return vec![root],
        };
        let Some(children) = self.children(&real, &mut { limits::EXPANSION }, span) else {
            return vec![Argument::new(Value::some(Known::Words), span)];
        };
        let chosen = children
            .into_iter()
            .filter(|(name, _)| selection.may_take(name));
        chosen
            .map(|(name, _)| Argument::new(Value::of(format!("{}/{name}", selection.root)), span))
            .collect()
    }
}

impl Selection {
    /// Whether a file of this name may be among the selected.
    pub(super) fn may_take(&self, name: &str) -> bool {
        self.names.is_empty() || self.names.iter().any(|wildcard| may_match(wildcard, name))
    }
}
