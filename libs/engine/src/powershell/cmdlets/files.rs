//! Cmdlets that change files. Each is judged as the program that does the same.

use super::listings::Paths;
use super::{Call, Kind};
use crate::judge::paths::{Access, Directory, OnDisk};
use crate::powershell::PowerShell;
use crate::powershell::data::Data;
use crate::powershell::paths::environment_variable;
use crate::values::{Argument, Value};
use std::path::Path;

impl PowerShell<'_, '_> {
    /// The files that a call changes. Where it selects files in a tree, the whole tree stands for them.
    fn changed_files(&mut self, call: &Call, directory: Option<&Directory>) -> Vec<Argument> {
        let unknown = Paths {
            value: Data::Any,
            is_literal: true,
            span: call.span,
        };
        let paths = call.paths().unwrap_or(unknown);
        let (mut files, trees) = self.files(&paths, directory);
        files.extend(
            trees
                .iter()
                .map(|tree| Argument::new(Value::of(&tree.root), paths.span)),
        );
        // As an argument, Windows PowerShell may take a file's object for its bare name.
        let is_object = matches!(paths.value, Data::Files(_)) && call.input.is_none();
        let is_variable = paths
            .value
            .words()
            .iter()
            .any(|path| environment_variable(path).is_some());
        if is_object || (is_variable && call.cmdlet.kind != Kind::Removes) {
            files.push(Argument::new(Value::unknown(), paths.span));
        }
        files
    }

    /// `Set-Content`, `Out-File` and their kin.
    pub(super) fn write(&mut self, call: &Call) -> Data {
        let appends = call.has("Append") || call.cmdlet.name == "Add-Content";
        self.in_each_directory(|shell, directory| {
            let files = shell.changed_files(call, directory);
            shell.run_as(
                if appends { &["tee", "-a"] } else { &["tee"] },
                &files,
                directory,
                call.span,
            );
        });
        call.value("Value")
            .map_or(call.objects(), |value| value.with(&call.objects()))
            .some_items()
    }

    /// `Remove-Item`
    pub(super) fn remove(&mut self, call: &Call) -> Data {
        let flags = [("Recurse", "-r"), ("Force", "-f")]
            .into_iter()
            .filter(|(name, _)| call.has(name));
        let command: Vec<_> = ["rm"]
            .into_iter()
            .chain(flags.map(|(_, flag)| flag))
            .collect();
        let spelt = call
            .paths()
            .map(|paths| paths.value.words())
            .unwrap_or_default();
        for name in spelt.iter().filter_map(environment_variable) {
            if name.is_empty()
                || !name
                    .chars()
                    .all(|next| next.is_ascii_alphanumeric() || next == '_')
            {
                self.unproved("a change to variables that are not named", call.span);
            }
            self.perhaps(|shell| shell.export(name, Value::of(""), call.span));
        }
        self.in_each_directory(|shell, directory| {
            let mut files = shell.changed_files(call, directory);
            // With a filter, a path that is no directory is looked for at every depth beside it.
            if call.has("Recurse")
                && ["Filter", "Include", "Exclude"]
                    .iter()
                    .any(|name| call.has(name))
            {
                files.push(Argument::new(Value::unknown(), call.span));
            }
            shell.run_as(&command, &files, directory, call.span);
        });
        Data::Plain
    }

    /// `New-Item` and `mkdir`.
    pub(super) fn create(&mut self, call: &Call) -> Data {
        let kind = call
            .value("ItemType")
            .map(|kind| kind.exact().unwrap_or_default().to_lowercase());
        let program = match kind.as_deref() {
            _ if call.cmdlet.kind == Kind::CreatesDirectory => &["mkdir", "-p"][..],
            Some("directory" | "dir" | "d") => &["mkdir", "-p"],
            // With `-Force` it empties a file that is there.
            None | Some("file" | "f") if call.has("Force") => &["tee"],
            None | Some("file" | "f") => &["touch"],
            Some(_) => {
                self.unproved("a new link", call.span);
                call.value("Value").into_iter().for_each(|target| {
                    self.use_files(Access::Write, target, call.span_of("Value"))
                });
                &["touch"]
            }
        };
        // An object in the pipeline may supply the name or the type.
        if call
            .input
            .is_some_and(|input| !matches!(input, Data::Text(_)))
        {
            self.unproved("parameters that come from the pipeline", call.span);
        }
        let parents = call.value("Path").map_or(vec![Value::of(".")], Data::words);
        self.in_each_directory(|shell, directory| {
            let mut files = Vec::new();
            for mut path in parents.clone() {
                if let Some(name) = call.value("Name") {
                    path.append(&Value::of("/"));
                    path.append(
                        &name
                            .exact()
                            .filter(|name| !name.starts_with(['/', '\\', '~']))
                            .map_or_else(Value::unknown, Value::of),
                    );
                }
                files.push(Argument::new(
                    shell.resolve(&path, directory),
                    call.span_of("Path"),
                ));
                files.extend(shell.expand(&path, directory, call.span_of("Path")));
            }
            files.dedup_by(|left, right| left.value == right.value);
            shell.run_as(program, &files, directory, call.span);
        });
        Data::Any
    }

    /// `Copy-Item`, `Move-Item` and `Rename-Item`.
    pub(super) fn transfer(&mut self, call: &Call) -> Data {
        let command: &[&str] = match call.cmdlet.kind {
            Kind::Copies if call.has("Recurse") => &["cp", "-r"],
            Kind::Copies => &["cp"],
            _ => &["mv"],
        };
        call.paths()
            .iter()
            .for_each(|paths| _ = self.show_variables(paths));
        self.in_each_directory(|shell, directory| {
            for source in shell.changed_files(call, directory) {
                let destinations = shell.destinations(call, &source, directory);
                let is_directory = matches!(
                    shell.judge.disk.resolve(directory, Path::new(&source.text)),
                    Some((_, OnDisk::Directory))
                );
                // The directory may stand for files in it, which then land side by side.
                let command = if is_directory && call.cmdlet.kind == Kind::Copies {
                    &["cp", "-r"]
                } else {
                    command
                };
                for destination in destinations {
                    let source = Argument {
                        unordered: false,
                        ..source.clone()
                    };
                    shell.run_as(command, &[source, destination], directory, call.span);
                }
            }
        });
        if call.has("PassThru") {
            Data::Any
        } else {
            Data::Plain
        }
    }

    fn destinations(
        &mut self,
        call: &Call,
        source: &Argument,
        directory: Option<&Directory>,
    ) -> Vec<Argument> {
        let span = call.span_of("Destination");
        let path = match (call.value("NewName"), call.value("Destination")) {
            (Some(name), _) => {
                let name = name.exact().filter(|name| {
                    !name.contains(['/', '\\', ':']) && !name.starts_with("..") && *name != "."
                });
                let renamed = name
                    .zip(source.exact())
                    .map(|(name, source)| Path::new(source).with_file_name(name));
                return vec![Argument::new(
                    renamed
                        .as_deref()
                        .and_then(Path::to_str)
                        .map_or_else(Value::unknown, Value::of),
                    call.span_of("NewName"),
                )];
            }
            (None, Some(destination)) => destination.text(),
            (None, None) if call.input.is_none() && call.cmdlet.kind != Kind::Renames => {
                Value::of(".")
            }
            (None, None) => Value::unknown(),
        };
        let mut all = vec![Argument::new(self.resolve(&path, directory), span)];
        all.extend(self.expand(&path, directory, span));
        all.dedup_by(|left, right| left.value == right.value);
        all
    }
}
