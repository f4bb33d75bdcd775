//! A `package.json`'s scripts and tools, in the spellings of its package manager.

use serde_json::Value;

use super::{Commands, Manifest, is_routine, words};

/// Each package with the command that it provides.
const TOOLS: [(&str, &str); 7] = [
    ("@biomejs/biome", "biome"),
    ("eslint", "eslint"),
    ("jest", "jest"),
    ("mocha", "mocha"),
    ("prettier", "prettier"),
    ("typescript", "tsc"),
    ("vitest", "vitest"),
];

struct Manager {
    name: &'static str,
    lock_files: &'static [&'static str],
    runs_script: &'static [&'static str],
    runs_tool: &'static [&'static str],
}

const NPM: Manager = Manager {
    name: "npm",
    lock_files: &["package-lock.json"],
    runs_script: &["npm run"],
    runs_tool: &["npx"],
};
const OTHER_MANAGERS: [Manager; 3] = [
    Manager {
        name: "pnpm",
        lock_files: &["pnpm-lock.yaml", "pnpm-workspace.yaml"],
        runs_script: &["pnpm", "pnpm run"],
        runs_tool: &["pnpm", "pnpm exec", "npx"],
    },
    Manager {
        name: "yarn",
        lock_files: &["yarn.lock", ".yarnrc.yml"],
        runs_script: &["yarn", "yarn run"],
        runs_tool: &["yarn", "npx"],
    },
    Manager {
        name: "bun",
        lock_files: &["bun.lock", "bun.lockb"],
        runs_script: &["bun run"],
        runs_tool: &["bunx"],
    },
];

pub(super) fn detect(manifest: &Manifest, commands: &mut Commands) {
    let package = manifest.tree.json(manifest.path).unwrap_or_else(|fault| {
        commands.warnings.push(format!(
            "`{}` {fault}, so its scripts and tools were left out",
            manifest.path
        ));
        Value::Null
    });
    let declared = package
        .get("packageManager")
        .and_then(Value::as_str)
        .and_then(|it| it.split('@').next());
    let is_in_use = |it: &&Manager| {
        declared.map_or_else(|| manifest.has_near(it.lock_files), |name| name == it.name)
    };
    let manager = OTHER_MANAGERS.iter().find(is_in_use).unwrap_or(&NPM);

    let depends_on = |name: &str| {
        ["dependencies", "devDependencies"]
            .iter()
            .any(|key| package.get(key).is_some_and(|it| it.get(name).is_some()))
    };

    let scripts = package
        .get("scripts")
        .and_then(Value::as_object)
        .into_iter()
        .flatten();
    let scripts = scripts.filter_map(|(name, body)| Some((name.as_str(), body.as_str()?)));
    for (name, body) in scripts.filter(|(name, body)| is_routine(name) && !ships_something(body)) {
        manager
            .runs_script
            .iter()
            .for_each(|runner| commands.list(runner, &[name]));
        if depends_on("turbo") && body.starts_with("turbo") {
            for runner in manager.runs_tool {
                commands.list(&format!("{runner} turbo"), &[name, &format!("run {name}")]);
            }
        }
        if body.starts_with("node --test") {
            commands.list("node", &["--test"]);
        }
        // `npm init` writes a test script that only fails.
        if name == "test" && !body.contains("no test specified") {
            commands.list(manager.name, &["test"]);
            commands.check(manifest, format!("{} test", manager.name));
        }
    }
    if manager.name == "bun" {
        commands.list("bun", &["test"]);
    }

    for (_, tool) in TOOLS.iter().filter(|(package, _)| depends_on(package)) {
        manager
            .runs_tool
            .iter()
            .for_each(|runner| commands.list(runner, &[tool]));
    }
}

fn ships_something(script: &str) -> bool {
    words(script).any(|word| matches!(word, "deploy" | "publish" | "push"))
}
