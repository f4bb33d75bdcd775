//! Programs other than package managers that run the scripts of `package.json`.

use super::Plan;
use super::formats::{self, entries, strings};
use super::package::Package;
use super::words::Words;
use std::collections::BTreeSet;
use std::path::Path;

/// `run-s lint 'test:* -- --watch'` and `concurrently npm:lint`.
pub(super) fn plan_in_package(plan: &mut Plan, mut words: Words, directory: &Path) {
    let Some(package) = Package::nearest(plan, directory) else {
        return;
    };
    let takes_commands = words.program == "concurrently";
    for operand in words.operands() {
        let operand = match operand.split_once(':') {
            Some(("bun" | "npm" | "pnpm" | "yarn", script)) => script,
            _ if takes_commands => continue,
            _ => operand,
        };
        let mut parts = operand.split_whitespace().filter(|part| *part != "--");
        if let Some(script) = parts.next() {
            package.run(plan, script, &parts.collect::<Vec<_>>());
        }
    }
}

/// `node --run test`.
pub(super) fn plan_for_node(plan: &mut Plan, words: Words, directory: &Path) {
    let mut words = words.with_values("--run");
    let arguments = words.operands();
    if let Some(script) = words.values("--run").pop()
        && let Some(package) = Package::nearest(plan, directory)
    {
        package.run(plan, script, &arguments);
    }
}

/// Turborepo, Nx and Lerna run a script in any package, after those that it depends on.
pub(super) fn plan_in_workspace(plan: &mut Plan, words: Words, directory: &Path) {
    let mut words = words.with_values("-t --target --targets");
    let mut named = words.operands();
    named.extend(words.values("-t --target --targets"));
    // A word may be `test`, `lint,test`, `web#test` or `web:test`.
    let named = named.iter().flat_map(|word| word.split([',', '#']));
    let named = named.flat_map(|word| [word, word.split_once(':').map_or(word, |it| it.1)]);
    let mut pending: Vec<_> = named.map(str::to_owned).collect();
    let config = plan.nearest(directory, "turbo.json turbo.jsonc nx.json");
    let config = config.and_then(|(_, text)| formats::jsonc(&text).ok());
    let config = config.unwrap_or_default();
    let script_of = |task: &str| task.rsplit(['#', '^']).next().unwrap_or(task).to_owned();
    let mut scripts = BTreeSet::new();
    while let Some(script) = pending.pop() {
        if !scripts.insert(script.clone()) {
            continue;
        }
        let tables = ["tasks", "pipeline", "targetDefaults"].map(|key| entries(config.get(key)));
        for (_, task) in tables
            .into_iter()
            .flatten()
            .filter(|it| script_of(it.0) == script)
        {
            pending.extend(strings(task.get("dependsOn")).map(script_of));
        }
    }
    for package in Package::all_around(plan, directory) {
        for script in &scripts {
            package.run(plan, script, &[]);
        }
    }
}
