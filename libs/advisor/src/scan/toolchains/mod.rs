//! The everyday commands that a repository's manifests imply, and those that ship or destroy
//! something.
//!
//! [`detect`] hands each manifest to the function for its stack, which adds to [`Commands`]. Tasks
//! are only gathered there, and sorted at the end, when all that they call is known. `checks` then
//! picks the required checks.

mod checks;
mod compiled;
mod documented;
mod infrastructure;
mod javascript;
mod mobile;
mod native;
mod python;
mod scripting;
mod task_runners;
mod workspaces;

use std::collections::BTreeSet;

use scout_engine::{Definition, TaskFile, mise_task_at};

use super::instructions::Instructions;
use super::tasks::{Runner, Task, Tasks};
use super::tree::{Tree, extension, split};

/// A manifest beneath one of these is test data or someone else's.
const NOT_PROJECTS: [&str; 5] = [
    "fixtures",
    "__fixtures__",
    "testdata",
    "third_party",
    "third-party",
];

/// What the manifests say of a repository's commands.
#[derive(Default)]
pub(crate) struct Commands {
    /// These install, build, test, lint or format.
    pub(crate) listed: BTreeSet<String>,
    /// These publish, deploy or destroy.
    pub(crate) grave: BTreeSet<String>,
    /// Prefixes that only pass a command through.
    pub(crate) wrappers: BTreeSet<String>,
    /// The checks that a change must pass.
    pub(crate) required_checks: BTreeSet<String>,
    /// Whether a tool such as Bazel or Nix stands between the team and each language's commands.
    has_own_way_to_check: bool,
    /// The test and lint commands of each stack at the root.
    toolchain_checks: BTreeSet<String>,
    /// These usually run the toolchain's checks under another name.
    task_checks: BTreeSet<String>,
    /// Files that the listed commands create at the root.
    pub(crate) lock_files: BTreeSet<&'static str>,
    /// The name of each stack that was found.
    pub(crate) stacks: BTreeSet<&'static str>,
    /// The directories that hold a manifest: empty, or ending in a slash.
    pub(crate) project_directories: BTreeSet<String>,
    /// Whether Terraform is what the repository is written in, and not how its product is deployed.
    pub(crate) is_terraform_project: bool,
    /// One for each manifest that could not be understood.
    pub(crate) warnings: Vec<String>,
    tasks: Tasks,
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
        self.listed.extend(spelt(program, arguments));
    }

    fn always_ask(&mut self, program: &str, arguments: &[&str]) {
        self.grave.extend(spelt(program, arguments));
    }

    /// Adds a script or target, which each of `programs` starts by its name.
    fn task(
        &mut self,
        manifest: &Manifest,
        runner: Runner,
        programs: &[&str],
        definition: &Definition,
    ) {
        let name = definition.name.as_str();
        let programs = if is_plain_name(name) { programs } else { &[] };
        let task = Task {
            runner,
            name,
            recipe: &definition.text,
            needs: &definition.needs,
            directory: manifest.directory(),
            spellings: programs
                .iter()
                .map(|program| format!("{program} {name}"))
                .collect(),
        };
        if name == "test" && manifest.is_at_root() && runner != Runner::Of(TaskFile::Package) {
            self.task_checks.extend(task.spellings.first().cloned());
        }
        self.tasks.add(manifest.tree, task);
    }

    /// A package's check is not required, since most changes in a monorepo lie outside that
    /// package.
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

    /// The manifest's JSON, or null and a warning.
    fn json(&mut self, manifest: &Manifest) -> serde_json::Value {
        manifest.tree.json(manifest.path).unwrap_or_else(|fault| {
            self.warn(manifest, &fault);
            serde_json::Value::Null
        })
    }

    fn warn(&mut self, manifest: &Manifest, fault: &str) {
        let path = manifest.path;
        self.warnings.push(format!(
            "`{path}` {fault}, so its scripts and tools were left out"
        ));
    }
}

fn spelt<'a>(program: &'a str, arguments: &'a [&str]) -> impl Iterator<Item = String> + 'a {
    arguments
        .iter()
        .map(move |arguments| format!("{program} {arguments}").trim().to_owned())
}

/// Whether a name can stand in a pattern as it is.
fn is_plain_name(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name
            .chars()
            .all(|it| it.is_ascii_alphanumeric() || "-_:./".contains(it))
}

/// A file that defines how a project is built, with the repository around it.
struct Manifest<'a> {
    tree: &'a Tree,
    instructions: &'a Instructions,
    path: &'a str,
}

impl Manifest<'_> {
    fn is_at_root(&self) -> bool {
        !self.path.contains('/')
    }

    fn directory(&self) -> &str {
        split(self.path).0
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

const TERRAFORM: &str = "Terraform";
/// These run the commands of other stacks.
const TASK_RUNNERS: [&str; 4] = ["Make", "Task", "just", "mise"];

/// The stack that a file belongs to, and what reads it.
fn detector(path: &str) -> Option<(&'static str, Detector)> {
    let name = split(path).1;
    Some(match (name, extension(name)) {
        _ if mise_task_at(path).is_some() => ("mise", task_runners::mise_file),
        ("Cargo.toml", _) => ("Rust", compiled::rust),
        ("go.mod" | "go.work", _) => ("Go", compiled::go),
        ("pom.xml", _) => ("Maven", compiled::maven),
        ("build.gradle" | "build.gradle.kts" | "settings.gradle" | "settings.gradle.kts", _) => {
            ("Gradle", compiled::gradle)
        }
        ("build.sbt", _) => ("sbt", compiled::sbt),
        (_, "sln" | "slnx" | "csproj" | "fsproj" | "vbproj") => (".NET", compiled::dotnet),
        ("package.json", _) => ("JavaScript", javascript::detect),
        ("deno.json" | "deno.jsonc", _) => ("Deno", javascript::deno),
        ("pubspec.yaml", _) => ("Dart", mobile::dart),
        ("MODULE.bazel" | "WORKSPACE" | "WORKSPACE.bazel", _) => ("Bazel", workspaces::bazel),
        ("nx.json", _) => ("Nx", workspaces::nx),
        ("flake.nix" | "shell.nix", _) => ("Nix", workspaces::nix),
        ("devenv.nix", _) => ("devenv", workspaces::devenv),
        ("pyproject.toml" | "setup.py" | "setup.cfg" | "pytest.ini" | "tox.ini" | "Pipfile", _) => {
            ("Python", python::detect)
        }
        (_, "txt") if name.starts_with("requirements") => ("Python", python::detect),
        ("environment.yml" | "environment.yaml", _) => ("conda", python::conda),
        ("Gemfile", _) | (_, "gemspec") => ("Ruby", scripting::ruby),
        ("Rakefile", _) | (_, "rake") => ("Ruby", scripting::rake),
        ("composer.json", _) => ("PHP", scripting::php),
        ("mix.exs", _) => ("Elixir", scripting::elixir),
        ("Package.swift", _) => ("Swift", native::swift),
        ("project.pbxproj" | "contents.xcworkspacedata" | "Project.swift", _) => {
            ("Xcode", native::xcode)
        }
        ("project.yml", _) => ("Xcode", native::xcodegen),
        ("CMakeLists.txt", _) => ("CMake", native::cmake),
        (_, "tf") => (TERRAFORM, infrastructure::terraform),
        ("Makefile" | "makefile" | "GNUmakefile", _) | (_, "mk") => ("Make", task_runners::make),
        ("justfile" | "Justfile" | ".justfile", _) => ("just", task_runners::just),
        ("mise.toml" | ".mise.toml", _) => ("mise", task_runners::mise),
        ("Taskfile.yml" | "Taskfile.yaml", _) => ("Task", task_runners::taskfile),
        _ => return None,
    })
}

/// Whether a file of this name defines how a project is built. Some names are too common to tell.
pub(super) fn is_manifest(name: &str) -> bool {
    !matches!(name, "project.yml") && detector(name).is_some()
}

pub(super) fn detect(tree: &Tree) -> Commands {
    let instructions = Instructions::read(tree);
    let mut commands = Commands::default();
    let mut root_stacks = BTreeSet::new();
    for path in &tree.files {
        let Some((stack, detect)) = detector(path).filter(|_| is_the_projects_own(path)) else {
            continue;
        };
        let manifest = Manifest {
            tree,
            instructions: &instructions,
            path,
        };
        if path.ends_with("project.yml") && !native::is_xcodegen_spec(&manifest)
            || mobile::is_in_platform_shell(tree, path)
        {
            continue;
        }
        let stack = match stack {
            "Dart" if mobile::is_flutter(tree, path) => "Flutter",
            "Gradle" if mobile::is_android(&manifest.text()) => "Android",
            _ => stack,
        };
        detect(&manifest, &mut commands);
        commands.stacks.insert(stack);
        commands
            .project_directories
            .insert(manifest.directory().to_owned());
        if manifest.is_at_root() {
            root_stacks.insert(stack);
        }
    }
    commands.is_terraform_project =
        is_only_terraform(&root_stacks) || is_only_terraform(&commands.stacks);
    infrastructure::deployment_tools(tree, &mut commands);
    documented::detect(tree, &instructions, &mut commands);

    let tasks = commands.tasks.sort(&instructions);
    commands.listed.extend(tasks.everyday);
    commands.grave.extend(tasks.grave);
    commands
        .listed
        .retain(|command| !commands.grave.contains(command));
    commands
        .task_checks
        .retain(|check| commands.listed.contains(check));
    commands
        .toolchain_checks
        .retain(|check| !commands.grave.contains(check));
    commands.choose_required_checks(&instructions.with_ci(tree));
    commands
}

fn is_the_projects_own(path: &str) -> bool {
    let is_foreign = |name: &str| {
        name.starts_with('.') && !name.starts_with(".mise") || NOT_PROJECTS.contains(&name)
    };
    !scout_redact::is_secret_name(path) && !split(path).0.split('/').any(is_foreign)
}

fn is_only_terraform(stacks: &BTreeSet<&str>) -> bool {
    let languages = stacks.iter().filter(|stack| !TASK_RUNNERS.contains(stack));
    languages.eq([&TERRAFORM])
}
