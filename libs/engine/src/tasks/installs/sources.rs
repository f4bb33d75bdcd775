//! Which manifests each package manager's command line reads.

use super::manifests::{Format, Named};
use crate::judge::paths::normalise;
use crate::list::has;
use crate::tasks::read::formats::{self, strings};
use crate::tasks::read::package::{self, Package};
use crate::tasks::read::words::Words;
use crate::tasks::read::{Plan, composer};
use std::path::{Path, PathBuf};

/// What an install reads.
#[derive(Default)]
pub(super) struct Install {
    pub manifests: Vec<(PathBuf, Format)>,
    /// The subcommand that adds a package by its name.
    pub adds: &'static str,
    /// The project's own packages.
    own: Vec<String>,
}

impl Install {
    /// What a command line that starts in this directory installs from. It may be nothing.
    pub(super) fn of(plan: &mut Plan, words: Words, directory: &Path) -> Self {
        let mut install = Self {
            adds: "add",
            ..Self::default()
        };
        let mut all = words.clone().with_values(
            "-C -c -r --constraint --directory --manifest-path --project --requirement",
        );
        let subcommand = all.operand().unwrap_or_default();
        // What follows `uv run PROGRAM` is the program's.
        if subcommand == "run" {
            all.operand();
        } else {
            all.operands();
        }
        let moves = all.values("-C --directory --project").into_iter();
        let moved = normalise(&moves.fold(directory.to_owned(), |from, to| from.join(to)));
        match (words.program, subcommand) {
            ("bun" | "npm" | "pnpm" | "yarn", _) => install.javascript(plan, words, directory),
            ("pip", "install") | ("uv", "pip") => {
                install.adds = if words.program == "uv" {
                    "pip install"
                } else {
                    "install"
                };
                for name in all.values("-c -r --constraint --requirement") {
                    install.requirements(plan, &normalise(&moved.join(name)));
                }
                if words
                    .rest()
                    .iter()
                    .any(|word| *word == "." || word.starts_with(".["))
                {
                    install.add(&moved, "pyproject.toml", Format::PyProject);
                }
            }
            ("uv", "run") if all.has("--frozen --no-project --no-sync") => {}
            ("uv", "add" | "export" | "lock" | "remove" | "run" | "sync" | "tree")
            | ("pdm" | "poetry", "add" | "install" | "lock" | "sync" | "update") => {
                install.workspace(
                    plan,
                    &moved,
                    "pyproject.toml",
                    "/tool/uv/workspace/members",
                    Format::PyProject,
                );
                for place in plan
                    .upwards(&moved)
                    .into_iter()
                    .filter(|_| words.program == "uv")
                {
                    install.add(place, "uv.toml", Format::Settings);
                    if subcommand == "sync" {
                        install.add(place, "uv.lock", Format::Lock);
                    }
                }
            }
            ("pipenv", "install" | "lock" | "sync" | "update") => {
                install.adds = "install";
                install.add(&moved, "Pipfile", Format::Pipfile);
            }
            ("cargo", _)
                if has(
                    "bench build check clippy doc fetch install nextest run test",
                    words.subcommand,
                ) =>
            {
                let named = all
                    .values("--manifest-path")
                    .pop()
                    .map(|it| normalise(&moved.join(it)));
                let start = named.as_deref().and_then(Path::parent).unwrap_or(&moved);
                install.workspace(
                    plan,
                    start,
                    "Cargo.toml",
                    "/workspace/members",
                    Format::Cargo,
                );
            }
            ("bundle", "" | "install" | "update") => {
                install.manifests.extend(
                    plan.nearest(directory, "Gemfile")
                        .map(|it| (it.0, Format::Gemfile)),
                );
            }
            ("composer", _) => {
                let (subcommand, place, _) = composer::call(words, directory);
                install.adds = "require";
                if has(composer::INSTALLS, subcommand) {
                    install.add(&place, "composer.json", Format::Composer);
                }
            }
            _ => {}
        }
        install
    }

    fn add(&mut self, directory: &Path, name: &str, format: Format) {
        self.manifests.push((directory.join(name), format));
    }

    fn javascript(&mut self, plan: &mut Plan, words: Words, directory: &Path) {
        let program = words.program;
        let call = package::Call::of(words, directory);
        if !call.installs {
            return;
        }
        for package in Package::all_around(plan, &call.directory) {
            self.own.extend(package.name().map(str::to_owned));
            self.manifests.push((package.file, Format::Package));
        }
        let locks = match program {
            "bun" => "bun.lock",
            "pnpm" => "pnpm-lock.yaml",
            "yarn" => "yarn.lock",
            _ => "npm-shrinkwrap.json package-lock.json",
        };
        for place in plan.upwards(&call.directory) {
            locks
                .split(' ')
                .for_each(|name| self.add(place, name, Format::Lock));
            package::settings_files(program)
                .iter()
                .for_each(|name| self.add(place, name, Format::Settings));
        }
    }

    /// The manifests at and above a directory, and those of the members that they list.
    fn workspace(
        &mut self,
        plan: &mut Plan,
        directory: &Path,
        name: &str,
        members: &str,
        format: Format,
    ) {
        for place in plan.upwards(directory) {
            self.add(place, name, format);
            let text = plan
                .first_in(place, name)
                .map(|it| it.1)
                .filter(|it| it.contains("members"));
            let manifest = text
                .and_then(|text| formats::toml(&text).ok())
                .unwrap_or_default();
            for pattern in strings(manifest.pointer(members)) {
                plan.matching(place, pattern)
                    .iter()
                    .for_each(|member| self.add(member, name, format));
            }
        }
    }

    /// A requirements file, and those that it brings in.
    fn requirements(&mut self, plan: &mut Plan, file: &Path) {
        let mut pending = vec![file.to_owned()];
        while let Some(file) = pending.pop() {
            if self.manifests.iter().all(|(known, _)| *known != file) {
                let text = plan.files.text(&file).unwrap_or_default();
                let lines = text
                    .lines()
                    .filter_map(|line| line.trim().split_once([' ', '=']));
                let named = lines.filter(|(flag, _)| has("-c -r --constraint --requirement", flag));
                pending.extend(named.map(|(_, name)| normalise(&file.with_file_name(name.trim()))));
                self.manifests.push((file, Format::Requirements));
            }
        }
    }

    /// Whether a package from the usual registry is the project's own or is installed already, as
    /// it is once a person has approved adding it.
    pub(super) fn has_already(
        &self,
        plan: &mut Plan,
        manifest: &Path,
        format: Format,
        named: &Named,
    ) -> bool {
        let Named::Package { name, source: None } = named else {
            return false;
        };
        let is_plain = |next: char| next.is_ascii_alphanumeric() || "-./@_".contains(next);
        if !name.chars().all(is_plain) || name.contains("..") || name.starts_with('/') {
            return false;
        }
        let is_locked = |place: &Path, lock: &str, line: String| {
            plan.files
                .text(&place.join(lock))
                .is_some_and(|text| text.contains(&line))
        };
        let places = plan.upwards(manifest.parent().unwrap_or(manifest));
        let is_there = |place: &&Path| match format {
            Format::Package => place
                .join("node_modules")
                .join(name)
                .join("package.json")
                .is_file(),
            Format::Composer => place.join("vendor").join(name).is_dir(),
            Format::Cargo => is_locked(place, "Cargo.lock", format!("\nname = \"{name}\"\n")),
            Format::Gemfile => is_locked(place, "Gemfile.lock", format!("\n    {name} (")),
            _ => false,
        };
        let is_python = matches!(
            format,
            Format::Pipfile | Format::PyProject | Format::Requirements
        );
        let record = format!("{}-[0-9]*.dist-info", name.replace('-', "_"));
        self.own.contains(name)
            || places.iter().any(is_there)
            || is_python
                && places.iter().any(|place| {
                    let libraries = [".venv/lib/*", "venv/lib/*", ".venv/Lib", "venv/Lib"];
                    libraries.iter().any(|it| {
                        !plan
                            .matching(place, &format!("{it}/site-packages/{record}"))
                            .is_empty()
                    })
                })
    }
}
