//! A `package.json`'s scripts and tools, in the spellings of its package manager, and Deno's.

use scout_engine::{Definition, TaskFile};
use serde_json::Value;

use super::{Commands, Manifest};
use crate::scan::tasks::{Runner, Task, is_routine};

/// Each package with the commands of its own that only check, build or generate.
const TOOLS: [(&str, &[&str]); 18] = [
    ("@biomejs/biome", &["biome"]),
    ("@changesets/cli", &["changeset status"]),
    ("@playwright/test", &["playwright test"]),
    ("astro", &["astro build", "astro check"]),
    ("eslint", &["eslint"]),
    ("jest", &["jest"]),
    ("knip", &["knip"]),
    ("mocha", &["mocha"]),
    ("next", &["next build"]),
    ("oxlint", &["oxlint"]),
    ("prettier", &["prettier"]),
    ("prisma", &["prisma generate"]),
    ("stylelint", &["stylelint"]),
    ("svelte-check", &["svelte-check"]),
    ("typescript", &["tsc"]),
    ("vite", &["vite build"]),
    ("vitest", &["vitest"]),
    ("vue-tsc", &["vue-tsc"]),
];

struct Manager {
    name: &'static str,
    lock_files: &'static [&'static str],
    /// Its subcommands that install what the manifest names, check that, or look a package up.
    everyday: &'static [&'static str],
    runs_script: &'static [&'static str],
    runs_tool: &'static [&'static str],
}

const NPM: Manager = Manager {
    name: "npm",
    lock_files: &["package-lock.json"],
    everyday: &["audit", "ci", "i", "info", "install", "outdated", "view"],
    runs_script: &["npm run"],
    runs_tool: &["npx"],
};
const OTHER_MANAGERS: [Manager; 3] = [
    Manager {
        name: "pnpm",
        lock_files: &["pnpm-lock.yaml", "pnpm-workspace.yaml"],
        everyday: &[
            "audit", "dedupe", "i", "info", "install", "outdated", "view",
        ],
        runs_script: &["pnpm", "pnpm run"],
        runs_tool: &["pnpm", "pnpm exec", "npx"],
    },
    Manager {
        name: "yarn",
        lock_files: &["yarn.lock", ".yarnrc.yml"],
        everyday: &["info", "install", "npm info", "outdated"],
        runs_script: &["yarn", "yarn run"],
        runs_tool: &["yarn", "npx"],
    },
    Manager {
        name: "bun",
        lock_files: &["bun.lock", "bun.lockb"],
        everyday: &["info", "install", "outdated", "pm view", "test"],
        runs_script: &["bun", "bun run"],
        runs_tool: &["bunx", "npx"],
    },
];

pub(super) fn detect(manifest: &Manifest, commands: &mut Commands) {
    let package = commands.json(manifest);
    let manager = manager_of(manifest, &package);
    commands.list(manager.name, manager.everyday);
    // Agents look packages up with npm, whichever manager installs them.
    commands.list("npm", &["view"]);
    commands.always_ask("npm", &["publish", "unpublish"]);
    commands.always_ask(manager.name, &["publish"]);

    for (_, uses) in TOOLS.iter().filter(|(name, _)| depends_on(&package, name)) {
        for runner in manager.runs_tool {
            commands.list(runner, uses);
        }
    }
    let found = TaskFile::Package.definitions(&manifest.text());
    // `npm init` writes a test script that only fails.
    for task in found.unwrap_or_default().tasks {
        if !task.text.contains("no test specified") {
            script(manifest, commands, manager, &task);
        }
    }
}

fn script(manifest: &Manifest, commands: &mut Commands, manager: &Manager, task: &Definition) {
    let (name, body) = (task.name.as_str(), task.text.as_str());
    commands.task(
        manifest,
        Runner::Of(TaskFile::Package),
        manager.runs_script,
        task,
    );

    let mut other_spellings = Vec::new();
    if name == "test" {
        other_spellings.push(format!("{} test", manager.name));
        // `bun test` starts Bun's own test runner, and not the script.
        let run = if manager.name == "bun" && body != "bun test" {
            " run"
        } else {
            ""
        };
        commands.check(manifest, format!("{}{run} test", manager.name));
    }
    if is_routine(name) && super::is_plain_name(name) && body.split(' ').any(|word| word == "turbo")
    {
        for runner in manager.runs_tool {
            other_spellings.push(format!("{runner} turbo {name}"));
            other_spellings.push(format!("{runner} turbo run {name}"));
        }
    }
    if body.starts_with("node --test") {
        commands.list("node", &["--test"]);
    }
    let task = Task {
        runner: Runner::Of(TaskFile::Package),
        name,
        recipe: "",
        needs: &[],
        directory: manifest.directory(),
        spellings: other_spellings,
    };
    commands.tasks.add(manifest.tree, task);
}

pub(super) fn deno(manifest: &Manifest, commands: &mut Commands) {
    let uses = [
        "bench", "check", "coverage", "doc", "fmt", "info", "lint", "outdated", "test",
    ];
    commands.list("deno", &uses);
    commands.always_ask("deno", &["deploy", "publish"]);
    let found = commands.definitions(manifest, TaskFile::Deno);
    // A test task usually adds the permissions that the tests need.
    if found.tasks.iter().all(|task| task.name != "test") {
        commands.check(manifest, "deno test");
    }
    commands.defined(manifest, found, Runner::Of(TaskFile::Deno), &["deno task"]);
    commands.may_create(manifest, "deno.lock");
}

/// The commands that start an installed tool in the project beside this manifest.
pub(super) fn tool_runners(manifest: &Manifest) -> &'static [&'static str] {
    let package = manifest
        .tree
        .json(&format!("{}package.json", manifest.directory()));
    manager_of(manifest, &package.unwrap_or_default()).runs_tool
}

fn manager_of(manifest: &Manifest, package: &Value) -> &'static Manager {
    let declared = package.get("packageManager").and_then(Value::as_str);
    let is_in_use = |manager: &&Manager| match declared {
        Some(declared) => declared.split('@').next() == Some(manager.name),
        None => manifest.has_near(manager.lock_files),
    };
    OTHER_MANAGERS.iter().find(is_in_use).unwrap_or(&NPM)
}

fn depends_on(package: &Value, name: &str) -> bool {
    ["dependencies", "devDependencies"]
        .iter()
        .any(|key| package.get(key).is_some_and(|it| it.get(name).is_some()))
}
