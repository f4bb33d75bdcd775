//! Python's tools, run directly or through the project's environment manager.

use std::collections::HashSet;

use super::{Commands, Manifest, words};

const LINTERS: [&str; 7] = [
    "black", "flake8", "isort", "mypy", "pylint", "pyright", "ruff",
];
/// Each manager, with its lock file and its table in `pyproject.toml`.
const MANAGERS: [(&str, &str, &str); 4] = [
    ("uv", "uv.lock", "[tool.uv"),
    ("poetry", "poetry.lock", "[tool.poetry"),
    ("pdm", "pdm.lock", "[tool.pdm"),
    ("pipenv", "Pipfile.lock", "[pipenv]"),
];

pub(super) fn detect(manifest: &Manifest, commands: &mut Commands) {
    let text = manifest.text();
    let mentioned: HashSet<_> = words(&text).collect();
    let is_used = |tool: &&str| {
        let configs = [
            format!("{tool}.toml"),
            format!(".{tool}.toml"),
            format!("{tool}.ini"),
            format!(".{tool}"),
        ];
        mentioned.contains(tool) || manifest.has_near(&configs.each_ref().map(String::as_str))
    };
    let linters: Vec<_> = LINTERS.into_iter().filter(is_used).collect();
    let tools = [&["pytest"], linters.as_slice()].concat();
    let is_django = manifest.has_near(&["manage.py"]);
    let mut python_runs = vec!["-m pytest", "-m unittest"];
    python_runs.extend(is_django.then_some("manage.py test"));

    commands.list("", &tools);
    for python in ["python", "python3"] {
        commands.list(python, &python_runs);
        commands.list(&format!("{python} -m"), &linters);
    }
    let manager = MANAGERS
        .iter()
        .find(|(_, lock, table)| text.contains(table) || manifest.has_near(&[lock]));
    let prefix = manager
        .map(|(manager, ..)| format!("{manager} run "))
        .unwrap_or_default();
    if let Some((_, lock, _)) = manager {
        commands.list(prefix.trim_end(), &tools);
        commands.list(&format!("{prefix}python"), &python_runs);
        commands.may_create(manifest, lock);
    }
    commands
        .listed
        .extend(tools.iter().map(|tool| format!(".venv/bin/{tool}")));
    commands.list(".venv/bin/python", &python_runs);

    let configures_tests =
        matches!(manifest.path, "pyproject.toml" | "pytest.ini" | "tox.ini") && !is_django;
    if configures_tests || mentioned.contains("pytest") {
        commands.check(manifest, format!("{prefix}pytest"));
    }
    if linters.contains(&"ruff") {
        commands.check(manifest, format!("{prefix}ruff check ."));
    }
}
