//! The files that a cmdlet is given, and the cmdlets that find files.

use super::{Call, Kind};
use crate::Span;
use crate::judge::paths::{Directory, OnDisk, normalise};
use crate::powershell::PowerShell;
use crate::powershell::data::{Data, Reach, Selection};
use crate::powershell::paths::{environment_variable, has_wildcard};
use crate::values::{Argument, Value};
use std::path::Path;

/// The paths that a call works on.
pub(super) struct Paths {
    pub value: Data,
    /// Its wildcards stand for themselves.
    pub is_literal: bool,
    pub span: Span,
}

impl Call<'_> {
    /// The paths that it is given by a parameter, or else by the pipeline.
    pub(super) fn paths(&self) -> Option<Paths> {
        let named = ["LiteralPath", "Path", "FilePath"]
            .into_iter()
            .find_map(|name| self.get(name));
        match named {
            Some(given) => Some(Paths {
                value: given.value.clone(),
                is_literal: given.name == "LiteralPath",
                span: self.span_of(given.name),
            }),
            None => self.input.map(|input| Paths {
                value: input.clone(),
                is_literal: false,
                span: self.span,
            }),
        }
    }
}

impl PowerShell<'_, '_> {
    /// The files that the paths stand for, and the trees in which files are selected. A path on the
    /// `env:` drive is left out.
    pub(super) fn files(
        &mut self,
        paths: &Paths,
        directory: Option<&Directory>,
    ) -> (Vec<Argument>, Vec<Selection>) {
        let (mut files, mut trees) = (Vec::new(), Vec::new());
        if let Data::Files(selections) | Data::PathsOf(selections) = &paths.value {
            for selection in selections.iter() {
                match selection.reach {
                    Reach::Descendants => trees.push(selection.clone()),
                    _ => files.extend(self.selected(selection, paths.span)),
                }
            }
            return (files, trees);
        }
        for path in paths
            .value
            .words()
            .iter()
            .filter(|path| environment_variable(path).is_none())
        {
            if paths.is_literal {
                files.push(Argument::new(self.resolve(path, directory), paths.span));
            } else {
                files.extend(self.expand(path, directory, paths.span));
            }
        }
        (files, trees)
    }

    /// Judges showing the variables among the paths, and says whether there are any.
    pub(super) fn show_variables(&mut self, paths: &Paths) -> bool {
        let words = paths.value.words();
        let names: Vec<_> = words.iter().filter_map(environment_variable).collect();
        names
            .iter()
            .for_each(|name| self.show_environment(Some(name), paths.span));
        !names.is_empty()
    }

    /// Judges a cmdlet as a run of the program that does the same, with these flags, on these files.
    pub(super) fn run_as(
        &mut self,
        command: &[&str],
        files: &[Argument],
        directory: Option<&Directory>,
        span: Span,
    ) {
        if !files.is_empty() {
            // A cmdlet takes no path for a flag, or for its standard input.
            let as_path = |file: &Argument| {
                if file.text.starts_with('-') {
                    file.with_text(format!("./{}", file.text))
                } else {
                    file.clone()
                }
            };
            let command = command
                .iter()
                .map(|word| Argument::new(Value::of(*word), span));
            let words: Vec<_> = command.chain(files.iter().map(as_path)).collect();
            self.invoke(&words, directory, &Value::unknown(), span);
        }
    }

    /// `Get-ChildItem`, `Get-Item`, `Test-Path` and their kin.
    pub(super) fn list(&mut self, call: &Call) -> Data {
        let paths = call.paths().unwrap_or(Paths {
            value: Data::Text(Value::of(".")),
            is_literal: true,
            span: call.span,
        });
        let gives_objects = call.cmdlet.kind != Kind::TestsPath && !call.has("Name");
        let has_variables = gives_objects && self.show_variables(&paths);
        let mut selections = Some(Vec::new());
        self.in_each_directory(|shell, directory| {
            let (mut files, trees) = shell.files(&paths, directory);
            files.extend(
                trees
                    .iter()
                    .map(|tree| Argument::new(Value::of(&tree.root), paths.span)),
            );
            shell.run_as(&["ls"], &files, directory, call.span);
            let found = gives_objects
                .then(|| shell.selections(call, &paths, &files, directory))
                .flatten()
                .filter(|_| trees.is_empty());
            selections = selections
                .take()
                .zip(found)
                .map(|(all, found)| [all, found].concat());
        });
        match selections {
            _ if !gives_objects => Data::Plain,
            Some(selections) if selections.is_empty() && has_variables => Data::Plain,
            Some(selections) if !call.has("FollowSymlink") => Data::Files(selections.into()),
            _ => Data::Any,
        }
    }

    /// What a listing of these files selects, where that can be known.
    fn selections(
        &mut self,
        call: &Call,
        paths: &Paths,
        files: &[Argument],
        directory: Option<&Directory>,
    ) -> Option<Vec<Selection>> {
        let absolute = |path: &str| {
            Some(
                normalise(&directory?.logical.join(path))
                    .to_str()?
                    .to_owned(),
            )
        };
        // Windows PowerShell ignores `-Include` beside `-LiteralPath`.
        let filter = call
            .value("Filter")
            .or(call.value("Include").filter(|_| !call.has("LiteralPath")));
        let is_simple = |name: &&str| {
            !name.is_empty()
                && *name != "*.*"
                && !name.contains(['/', '\\', '[', '`', '<', '>', '"'])
                && !name.ends_with(['.', '?'])
                && !name.ends_with(".*")
        };
        let simple = |name: &Value| name.exact().filter(is_simple).map(str::to_owned);
        let names: Vec<_> = filter
            .and_then(|filter| filter.words().iter().map(simple).collect())
            .unwrap_or_default();
        if call
            .value("Filter")
            .is_some_and(|filter| filter.exact().is_none_or(|text| text.contains(['/', '\\'])))
        {
            return None;
        }
        let descends = call.has("Recurse") || call.has("Depth");
        let mut selections = Vec::new();
        for file in files {
            let root = absolute(file.exact()?)?;
            let (real, entry) = self.judge.disk.resolve(None, Path::new(&root))?;
            let may_be_directory = entry == OnDisk::Directory
                || self.judge.disk.changed_to(&real) == Some(OnDisk::Directory);
            if call.cmdlet.kind == Kind::ListsChildren && may_be_directory {
                let reach = if descends {
                    Reach::Descendants
                } else {
                    Reach::Children
                };
                selections.push(Selection {
                    root: root.clone(),
                    reach,
                    names: names.clone(),
                });
            }
            let is_matched = paths
                .value
                .words()
                .iter()
                .any(|path| has_wildcard(&path.text));
            if call.cmdlet.kind == Kind::ListsItems || entry != OnDisk::Directory || is_matched {
                selections.push(Selection {
                    root,
                    reach: Reach::Itself,
                    names: Vec::new(),
                });
            }
        }
        // Unless a path is a directory, its last name is looked for at every depth beside it.
        let spelt = if matches!(paths.value, Data::Files(_) | Data::PathsOf(_)) {
            files.iter().map(|file| file.value.clone()).collect()
        } else {
            paths.value.words()
        };
        for path in spelt
            .iter()
            .filter(|path| descends && environment_variable(path).is_none())
        {
            let path = absolute(self.resolve(path, directory).exact()?)?;
            if self.judge.disk.resolve(None, Path::new(&path))?.1 != OnDisk::Directory {
                let (parent, name) = (
                    Path::new(&path).parent()?.to_str()?,
                    Path::new(&path).file_name()?.to_str()?,
                );
                let names = if names.is_empty() {
                    Vec::from_iter(simple(&Value::of(name)))
                } else {
                    names.clone()
                };
                for root in self.matches(Value::of(parent), None, paths.span) {
                    selections.push(Selection {
                        root: root.exact()?.to_owned(),
                        reach: Reach::Descendants,
                        names: names.clone(),
                    });
                }
            }
        }
        Some(selections)
    }
}
