//! The build, test and lint commands that a repository's manifests imply.

mod compiled;
mod javascript;
mod python;
mod task_runners;

use std::collections::BTreeSet;

use super::tree::{Tree, extension, split};

/// A manifest beneath one of these is test data or someone else's.
const NOT_PROJECTS: [&str; 5] = [
    "fixtures",
    "__fixtures__",
    "testdata",
    "third_party",
    "third-party",
];

/// Words in the name of a script or target that checks or builds, and words that say it does more.
#[rustfmt::skip]
const ROUTINE: [&str; 15] = [
    "build", "check", "clippy", "compile", "coverage", "fmt", "format", "lint", "test", "tests", "tsc", "type",
    "typecheck", "types", "vet",
];
#[rustfmt::skip]
const CONSEQUENTIAL: [&str; 15] = [
    "apply", "delete", "deploy", "destroy", "drop", "install", "migrate", "prod", "production", "publish", "push",
    "release", "reset", "seed", "upload",
];

#[derive(Default)]
pub(crate) struct Commands {
    pub(crate) listed: BTreeSet<String>,
    pub(crate) toolchain_checks: BTreeSet<String>,
    /// These usually run the toolchain's checks under another name.
    pub(crate) task_checks: BTreeSet<String>,
    /// Files that the listed commands create at the root.
    pub(crate) lock_files: BTreeSet<&'static str>,
    /// One for each manifest that could not be understood.
    pub(crate) warnings: Vec<String>,
}

impl Commands {
    pub(super) fn checks(&self) -> Vec<String> {
        self.toolchain_checks
            .iter()
            .chain(&self.task_checks)
            .cloned()
            .collect()
    }

    fn list(&mut self, program: &str, arguments: &[&str]) {
        self.listed.extend(
            arguments
                .iter()
                .map(|arguments| format!("{program} {arguments}").trim().to_owned()),
        );
    }

    /// A package's check is not required, since most changes in a monorepo lie outside that package.
    fn check(&mut self, manifest: &Manifest, command: impl Into<String>) {
        if manifest.is_at_root() {
            self.toolchain_checks.insert(command.into());
        }
    }

    fn may_create(&mut self, manifest: &Manifest, lock_file: &'static str) {
        if manifest.is_at_root() {
            self.lock_files.insert(lock_file);
        }
    }
}

struct Manifest<'a> {
    tree: &'a Tree,
    path: &'a str,
}

impl Manifest<'_> {
    fn is_at_root(&self) -> bool {
        !self.path.contains('/')
    }

    fn text(&self) -> String {
        self.tree.text(self.path)
    }

    /// The nearest directory, from the manifest's own up to the root, that has a file of this name.
    fn directory_with(&self, name: &str) -> Option<&str> {
        let above = self
            .path
            .rmatch_indices('/')
            .map(|(slash, _)| self.path.split_at(slash + 1).0);
        above
            .chain([""])
            .find(|directory| self.tree.files.contains(&format!("{directory}{name}")))
    }

    fn has_near(&self, names: &[&str]) -> bool {
        names.iter().any(|name| self.directory_with(name).is_some())
    }
}

type Detector = fn(&Manifest, &mut Commands);

fn detector(name: &str) -> Option<Detector> {
    Some(match (name, extension(name)) {
        ("Cargo.toml", _) => compiled::rust,
        ("go.mod" | "go.work", _) => compiled::go,
        ("pom.xml", _) => compiled::maven,
        ("build.gradle" | "build.gradle.kts" | "settings.gradle" | "settings.gradle.kts", _) => {
            compiled::gradle
        }
        ("build.sbt", _) => compiled::sbt,
        (_, "sln" | "slnx" | "csproj" | "fsproj" | "vbproj") => compiled::dotnet,
        ("package.json", _) => javascript::detect,
        ("pyproject.toml" | "setup.py" | "setup.cfg" | "pytest.ini" | "tox.ini" | "Pipfile", _) => {
            python::detect
        }
        (_, "txt") if name.starts_with("requirements") => python::detect,
        ("Makefile" | "makefile" | "GNUmakefile", _) => task_runners::make,
        ("justfile" | "Justfile" | ".justfile", _) => task_runners::just,
        _ => return None,
    })
}

pub(super) fn is_manifest(name: &str) -> bool {
    detector(name).is_some()
}

pub(super) fn detect(tree: &Tree) -> Commands {
    let mut commands = Commands::default();
    for path in &tree.files {
        let (directory, name) = split(path);
        if let Some(detect) = detector(name)
            && !scout_engine::is_secret_name(path)
            && !directory
                .split('/')
                .any(|it| it.starts_with('.') || NOT_PROJECTS.contains(&it))
        {
            detect(&Manifest { tree, path }, &mut commands);
        }
    }
    commands
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_ascii_alphanumeric())
}

/// Whether a script or target of this name only checks or builds, such as `test:unit` or `unit-test`, but not `build-and-push`.
fn is_routine(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name
            .chars()
            .all(|it| it.is_ascii_alphanumeric() || "-_:.".contains(it))
        && words(name)
            .take(1)
            .chain(words(name).last())
            .any(|word| ROUTINE.contains(&word))
        && !words(name).any(|word| CONSEQUENTIAL.contains(&word))
}
