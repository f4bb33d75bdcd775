//! The targets of a Makefile and the recipes of a justfile.

use super::{Commands, Manifest, is_routine};

pub(super) fn make(manifest: &Manifest, commands: &mut Commands) {
    list(
        manifest,
        commands,
        "make",
        headers(&manifest.text()).flat_map(str::split_whitespace),
    );
}

/// A recipe's name is followed by its parameters.
pub(super) fn just(manifest: &Manifest, commands: &mut Commands) {
    let text = manifest.text();
    let recipes = headers(&text)
        .filter_map(|header| header.trim_start_matches('@').split_whitespace().next());
    list(manifest, commands, "just", recipes);
}

/// What stands before the colon of each rule.
fn headers(text: &str) -> impl Iterator<Item = &str> {
    let rules = text
        .lines()
        .filter(|line| !line.starts_with([' ', '\t', '#']))
        .filter_map(|line| line.split_once(':'));
    let is_assignment = |header: &str, rest: &str| {
        rest.trim_start_matches(':').starts_with('=')
            || header
                .split_whitespace()
                .take(2)
                .any(|word| word.contains('=') && !word.contains(['"', '\'']))
    };
    rules
        .filter(move |(header, rest)| !is_assignment(header, rest))
        .map(|(header, _)| header)
}

fn list<'a>(
    manifest: &Manifest,
    commands: &mut Commands,
    runner: &str,
    tasks: impl Iterator<Item = &'a str>,
) {
    // A target with a dot in it is a file.
    for task in tasks.filter(|task| is_routine(task) && !task.contains('.')) {
        commands.list(runner, &[task]);
        if task == "test" && manifest.is_at_root() {
            commands.task_checks.insert(format!("{runner} test"));
        }
    }
}
