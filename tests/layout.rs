//! The rules of `docs/internals/architecture.md` on what each crate may import, and on where an agent or a
//! system may be named.
#![cfg(test)]

use std::fs;
use std::path::{Path, PathBuf};

/// Each crate's directory, with the crates of ours that it may import. Any may import `sys`.
#[rustfmt::skip]
const IMPORTS: &[(&str, &[&str])] = &[
    ("libs/sys", &[]),
    ("proto", &[]),
    ("libs/redact", &[]),
    ("libs/repo", &["redact"]),
    ("libs/secrets", &["redact", "repo"]),
    ("libs/agents", &["proto", "repo"]),
    ("libs/policy", &["proto", "redact", "repo", "agents"]),
    ("libs/engine", &["proto", "redact", "repo", "secrets", "policy"]),
    ("libs/receipts", &["proto", "redact", "repo", "agents", "policy"]),
    ("libs/decide", &["proto", "redact", "agents", "policy", "engine", "receipts"]),
    ("libs/undo", &["proto", "redact", "repo", "policy"]),
    ("libs/advisor", &["proto", "redact", "repo", "agents", "policy", "engine", "receipts", "decide"]),
    ("hook-shim", &["proto", "redact", "repo", "agents", "policy"]),
    ("verifier", &["proto", "redact", "repo", "agents", "policy", "receipts"]),
    ("daemon", &["proto", "redact", "repo", "secrets", "agents", "policy", "engine", "receipts", "decide", "undo"]),
    ("compiler", &["proto", "redact", "repo", "agents", "policy", "engine", "receipts"]),
    ("cli", &[
        "proto", "redact", "repo", "agents", "policy", "engine", "receipts", "advisor", "hook-shim", "verifier",
        "compiler", "decide", "undo",
    ]),
];

/// Parts of agents' names, paths and variables, in lower case. `cursor` alone is an ordinary word.
const AGENT_WORDS: [&str; 10] = [
    "anthropic",
    "claude",
    "codex",
    "copilot",
    ".cursor",
    "agent::cursor",
    "cursor_project",
    "gemini",
    "opencode",
    "pretooluse",
];

/// The code outside `libs/agents` that may name an agent, and why.
#[rustfmt::skip]
const EXCEPTIONS: [(&str, &str); 6] = [
    ("proto/src/agent.rs", "it is the list of agents"),
    ("cli/src/commands/export.rs", "`export claude` is a command of release 2.2.0"),
    ("libs/engine/src/programs/", "an agent is also a program that a command can start"),
    ("libs/redact/src/", "agents' files and keys are among the secrets"),
    ("libs/advisor/src/scan/", "the scan knows many tools' files by name, guarded or not"),
    ("libs/advisor/src/starter/", "so does the starter"),
];

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn source_files(directory: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(directory).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            files.extend(source_files(&path));
        } else if path.extension().is_some_and(|it| it == "rs") && !path.ends_with("tests.rs") {
            files.push(path);
        }
    }
    files
}

/// The lines of code that name an agent. Comments may, and so may the unit tests at a file's end.
fn lines_that_name_an_agent(file: &Path) -> Vec<String> {
    let text = fs::read_to_string(file).unwrap();
    let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let names_one = |line: &&str| {
        let line = line.trim_start().to_lowercase();
        !line.starts_with("//") && AGENT_WORDS.iter().any(|word| line.contains(word))
    };
    code.lines().filter(names_one).map(str::to_owned).collect()
}

#[test]
fn each_crate_imports_only_what_it_may() {
    for (directory, allowed) in IMPORTS {
        let manifest = fs::read_to_string(root().join(directory).join("Cargo.toml")).unwrap();
        let mut is_for_tests = false;
        for line in manifest.lines() {
            if line.starts_with('[') {
                is_for_tests = line.contains("dev-dependencies");
            } else if let Some(rest) = line.strip_prefix("scout-") {
                let name = rest.split(['.', ' ']).next().unwrap();
                assert!(
                    is_for_tests || name == "sys" || allowed.contains(&name),
                    "{directory} imports {name}"
                );
            }
        }
    }
}

#[test]
fn every_library_has_a_rule() {
    for entry in fs::read_dir(root().join("libs")).unwrap() {
        let library = entry.unwrap().path();
        let has_rule = IMPORTS
            .iter()
            .any(|(directory, _)| library.ends_with(directory));
        assert!(has_rule || library.is_file(), "{}", library.display());
    }
}

#[test]
fn only_sys_uses_a_systems_own_interfaces() {
    let interfaces = [
        "os::unix",
        "os::fd",
        "os::windows",
        "rustix",
        "libc::",
        "windows_sys",
        "signal::unix",
        ".canonicalize()",
        "fs::canonicalize",
    ];
    let mut strays = Vec::new();
    for (directory, _) in IMPORTS.iter().filter(|(it, _)| *it != "libs/sys") {
        for file in source_files(&root().join(directory).join("src")) {
            let text = fs::read_to_string(&file).unwrap();
            let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
            let used = interfaces.iter().filter(|name| code.contains(**name));
            strays.extend(used.map(|name| format!("{}: {name}", file.display())));
        }
    }
    assert!(strays.is_empty(), "use libs/sys:\n{}", strays.join("\n"));
}

#[test]
fn no_agent_is_named_outside_its_adapter() {
    let mut strays = Vec::new();
    let mut unused = Vec::from(EXCEPTIONS.map(|(start, _)| start));
    for (directory, _) in IMPORTS
        .iter()
        .filter(|(directory, _)| *directory != "libs/agents")
    {
        for file in source_files(&root().join(directory).join("src")) {
            let name = file.strip_prefix(root()).unwrap().to_str().unwrap();
            for line in lines_that_name_an_agent(&file) {
                unused.retain(|start| !name.starts_with(start));
                if !EXCEPTIONS.iter().any(|(start, _)| name.starts_with(start)) {
                    strays.push(format!("{name}: {}", line.trim()));
                }
            }
        }
    }
    assert!(strays.is_empty(), "\n{}", strays.join("\n"));
    assert!(unused.is_empty(), "these need no exception: {unused:?}");
}
