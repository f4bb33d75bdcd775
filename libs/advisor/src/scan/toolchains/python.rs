//! Python's tools, run directly or through the project's environment manager.

use std::collections::HashSet;

use super::{Commands, Manifest};
use crate::scan::words;

#[rustfmt::skip]
const LINTERS: [&str; 9] = [
    "bandit", "basedpyright", "black", "flake8", "isort", "mypy", "pylint", "pyright", "ruff",
];

struct Manager {
    name: &'static str,
    lock_file: &'static str,
    /// What shows in a manifest that it is in use.
    marks: &'static [&'static str],
    /// Its subcommands that install from the lock file, or refresh it.
    installs: &'static [&'static str],
}

const UV: Manager = Manager {
    name: "uv",
    lock_file: "uv.lock",
    marks: &["[tool.uv", "uv_build"],
    installs: &["lock", "sync", "tree"],
};
const MANAGERS: [Manager; 4] = [
    UV,
    Manager {
        name: "poetry",
        lock_file: "poetry.lock",
        marks: &["[tool.poetry"],
        installs: &["check", "install", "show"],
    },
    Manager {
        name: "pdm",
        lock_file: "pdm.lock",
        marks: &["[tool.pdm"],
        installs: &["install", "sync"],
    },
    Manager {
        name: "pipenv",
        lock_file: "Pipfile.lock",
        marks: &["[pipenv]", "[[source]]"],
        installs: &["sync"],
    },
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
    let mut tools = [&["pytest"], linters.as_slice()].concat();
    tools.extend(manifest.has_near(&["mkdocs.yml"]).then_some("mkdocs build"));
    let is_django = manifest.has_near(&["manage.py"]);
    let mut python_runs = vec!["-m pytest", "-m unittest"];
    if is_django {
        python_runs.extend(["manage.py check", "manage.py test"]);
    }

    commands.list("", &tools);
    for python in ["python", "python3", ".venv/bin/python"] {
        commands.list(python, &python_runs);
        commands.list(&format!("{python} -m"), &linters);
    }
    commands
        .listed
        .extend(tools.iter().map(|tool| format!(".venv/bin/{tool}")));
    commands.list("pip", &["index versions"]);
    commands.always_ask("twine", &["upload"]);

    let manager = manager_of(manifest, &text);
    // uv runs any project that has a `pyproject.toml`, and leaves no sign until its lock file is
    // committed.
    let usable = manager.or(manifest.path.ends_with("pyproject.toml").then_some(&UV));
    if let Some(Manager {
        name,
        lock_file,
        installs,
        ..
    }) = usable
    {
        commands.list(name, installs);
        commands.list(&format!("{name} run"), &tools);
        commands.list(&format!("{name} run python"), &python_runs);
        commands.always_ask(name, &["publish"]);
        commands.may_create(manifest, lock_file);
    }

    let prefix = manager
        .map(|it| format!("{} run ", it.name))
        .unwrap_or_default();
    let configures_tests =
        matches!(manifest.path, "pyproject.toml" | "pytest.ini" | "tox.ini") && !is_django;
    if configures_tests || mentioned.contains("pytest") {
        commands.check(manifest, format!("{prefix}pytest"));
    }
    if linters.contains(&"ruff") {
        commands.check(manifest, format!("{prefix}ruff check ."));
    }
}

/// The engine sees through `conda run`, so the tools need no spelling of their own.
pub(super) fn conda(manifest: &Manifest, commands: &mut Commands) {
    commands.list("conda", &["env list", "info", "list"]);
    commands.always_ask("conda", &["env remove"]);
    detect(manifest, commands);
}

fn manager_of(manifest: &Manifest, text: &str) -> Option<&'static Manager> {
    let is_in_use = |manager: &&Manager| {
        manager.marks.iter().any(|mark| text.contains(mark))
            || manifest.has_near(&[manager.lock_file])
    };
    let is_documented = |manager: &&Manager| {
        manifest
            .instructions
            .shows(&format!("{} run", manager.name))
    };
    MANAGERS
        .iter()
        .find(is_in_use)
        .or_else(|| MANAGERS.iter().find(is_documented))
}
