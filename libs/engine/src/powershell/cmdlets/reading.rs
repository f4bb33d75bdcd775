//! Cmdlets that read and search files.

use super::listings::Paths;
use super::{Call, Kind};
use crate::Span;
use crate::judge::limits::Limit;
use crate::judge::paths::{Access, OnDisk};
use crate::powershell::PowerShell;
use crate::powershell::data::{Data, Selection};
use crate::values::{Argument, Value};
use std::path::Path;
use std::slice;

/// How many entries of a tree are looked at for symlinks.
const TREE_ENTRIES: usize = 80_000;

impl PowerShell<'_, '_> {
    /// `Get-Content`, `Select-String` and their kin.
    pub(super) fn read_files(&mut self, call: &Call) -> Data {
        let is_search = call.cmdlet.kind == Kind::Searches;
        let is_named = call.has("Path") || call.has("LiteralPath");
        // Of what `Select-String` is piped, it opens the files' objects and searches the rest as text.
        let piped = Some(call.objects())
            .filter(|objects| !objects.is_plain() && !matches!(objects, Data::Location(_)));
        let paths = if is_search && !is_named {
            piped.map(|value| Paths {
                value,
                is_literal: true,
                span: call.span,
            })
        } else {
            call.paths()
        };
        let Some(paths) = paths else {
            return self.compute(call);
        };
        self.show_variables(&paths);
        let grep = grep_for(call);
        let program: &[&str] = match call.cmdlet.kind {
            Kind::Hashes => &["sha256sum"],
            Kind::Reads => &["cat"],
            _ => &grep,
        };
        self.in_each_directory(|shell, directory| {
            let (mut files, trees) = shell.files(&paths, directory);
            for tree in trees {
                let filters: Vec<_> = tree
                    .names
                    .iter()
                    .flat_map(|name| [name.clone(), name.to_lowercase()])
                    .map(|name| format!("--include={name}"))
                    .collect();
                let search: Vec<_> = grep
                    .iter()
                    .copied()
                    .chain(["-r"])
                    .chain(filters.iter().map(String::as_str))
                    .collect();
                let mut roots = shell.links_in(&tree, paths.span);
                roots.push(Argument::new(Value::of(&tree.root), paths.span));
                shell.run_as(&search, &roots, directory, call.span);
            }
            // None of these cmdlets looks into a directory.
            let is_directory = |file: &Argument| {
                matches!(
                    file.exact()
                        .and_then(|path| shell.judge.disk.resolve(directory, Path::new(path))),
                    Some((_, OnDisk::Directory))
                )
            };
            let directories: Vec<_> = files.extract_if(.., |file| is_directory(file)).collect();
            directories
                .iter()
                .for_each(|path| shell.judge.path(Access::List, path, directory));
            shell.run_as(program, &files, directory, call.span);
        });
        Data::Plain
    }

    /// The symlinks in a tree that lead to a selected file, or to a directory elsewhere. `grep -r`
    /// would pass over them, and PowerShell does not.
    fn links_in(&mut self, tree: &Selection, span: Span) -> Vec<Argument> {
        let Some((top, _)) = self.judge.disk.resolve(None, Path::new(&tree.root)) else {
            return Vec::new();
        };
        // A search outside these places asks in any case.
        if self.judge.only_denials || !self.judge.read_ruling(Access::Search, &top).cause.allows() {
            return Vec::new();
        }
        let (mut links, mut pending, mut allowance) = (Vec::new(), vec![top.clone()], TREE_ENTRIES);
        while let Some(directory) = pending.pop() {
            let Some(entries) = self
                .judge
                .disk
                .list(&directory, &mut allowance)
                .filter(|_| self.judge.has_room())
            else {
                self.judge.past_limit(Limit::Work, span);
                break;
            };
            for (name, entry) in entries {
                let counts = |path: &Path| match self.judge.disk.resolve(None, path) {
                    Some((real, OnDisk::Directory)) => !real.starts_with(&top),
                    _ => tree.may_take(&name),
                };
                match entry {
                    OnDisk::Directory => pending.push(directory.join(&name)),
                    OnDisk::Link if counts(&directory.join(&name)) => {
                        links.push(Argument::new(
                            directory
                                .join(&name)
                                .to_str()
                                .map_or_else(Value::unknown, Value::of),
                            span,
                        ));
                    }
                    _ => {}
                }
            }
        }
        links
    }
}

/// The `grep` that prints at least the lines that this call shows.
fn grep_for<'c>(call: &'c Call) -> Vec<&'c str> {
    let is_fixed = call.has("SimpleMatch");
    let patterns = match call.value("Pattern").filter(|_| !call.has("NotMatch")) {
        Some(Data::Text(pattern)) => slice::from_ref(pattern),
        Some(Data::Texts(patterns)) => patterns,
        _ => &[],
    };
    let usable = |pattern: &'c Value| {
        pattern
            .exact()
            .filter(|text| text.is_ascii() && (is_fixed || is_portable(text)))
    };
    let patterns = patterns
        .iter()
        .map(usable)
        .collect::<Option<Vec<_>>>()
        .filter(|all| !all.is_empty());
    let mut grep = vec!["grep", "-i", if is_fixed { "-F" } else { "-P" }];
    grep.extend(call.has("Context").then_some("--context=9999"));
    // The empty pattern matches any line.
    grep.extend(
        patterns
            .unwrap_or(vec![""])
            .into_iter()
            .flat_map(|pattern| ["-e", pattern]),
    );
    grep
}

/// Whether a regular expression means the same in .NET as it does to `grep -P`.
fn is_portable(pattern: &str) -> bool {
    let mut characters = pattern.chars();
    while let Some(next) = characters.next() {
        let is_same = match next {
            '\\' => characters
                .next()
                .is_some_and(|escaped| "bdsw$()*+-./?[\\]^{|}".contains(escaped)),
            '(' => !characters.as_str().starts_with('?'),
            _ => !"$[{".contains(next),
        };
        if !is_same {
            return false;
        }
    }
    true
}
