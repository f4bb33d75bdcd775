//! The paths that a starter lets the agent change.

use std::collections::{BTreeMap, BTreeSet};

use scout_policy::{LoadedPolicy, allowed_glob_pattern};
use scout_proto::layout::EXPORTED_RECEIPTS_DIR;

use super::{ignored, is_protected, literal};
use crate::scan::tree::{Tree, extension};
use crate::scan::{Scan, words};

/// In scope before they exist.
const USUAL_DIRECTORIES: &[&str] = &["docs", "examples", "scripts", "tests"];

/// Any root file of these kinds is in scope, unless it is hidden or protected.
#[rustfmt::skip]
const ORDINARY_KINDS: [&[&str]; 3] = [
    &["adoc", "gif", "jpg", "md", "mdx", "png", "rst", "svg", "txt"],
    &["cfg", "ini", "json", "jsonc", "lock", "plist", "toml", "xml", "yaml", "yml"],
    &["c", "cc", "cjs", "cpp", "cs", "css", "exs", "fs", "go", "h", "html", "java", "js", "kt", "mjs", "mts", "php",
        "py", "rb", "rs", "sh", "swift", "ts"],
];
/// Other root files that people add, each as a glob. A hidden file that is not here may make a tool
/// run something.
const ORDINARY_FILES: &[&str] = &[
    "/{LICENSE,NOTICE,Makefile}",
    "/.{docker,eslint,git,npm,prettier}ignore",
    "/.{editorconfig,node-version,nvmrc,python-version,ruby-version}",
    "/.{eslintrc,golangci,markdownlint,prettierrc,rubocop,swiftlint}*",
    "/.env*.{defaults,dist,example,sample,schema,template,tmpl,tpl}",
];
/// These make git, the shell or a package manager run something, or keep files from an agent.
const HAZARDOUS_ROOT_FILES: &[&str] = &[
    ".cursorignore",
    ".envrc",
    ".gitattributes",
    ".gitmodules",
    ".pnpmfile.cjs",
];
/// More root files than this with one extension share a glob.
const MAX_NAMED: usize = 10;

/// Hidden directories that hold a project's notes or its product.
const HARMLESS_HIDDEN: &[&str] = &[".changeset", ".claude-plugin", ".planning", ".storybook"];
/// Hidden directories whose files make an editor or a tool run something, however they are named.
#[rustfmt::skip]
const CONTROLLING_HIDDEN: &[&str] = &[
    ".bundle", ".cargo", ".config", ".devcontainer", ".github", ".gitlab", ".idea", ".mvn", ".run", ".vscode", ".yarn",
    ".zed",
];
/// In a path, these words show that a hidden directory configures a tool or instructs an agent.
#[rustfmt::skip]
const CONTROLLING_WORDS: &[&str] = &[
    "agents", "commands", "config", "hooks", "instructions", "mcp", "microagents", "prompts", "rules", "settings",
    "skills", "steering", "workflows",
];
const DOCUMENT_KINDS: &[&str] = &["csv", "gif", "jpg", "md", "pdf", "png", "svg", "txt"];
const DATA_KINDS: &[&str] = &["json", "jsonl", "yaml", "yml"];
/// The part of `.github` that only people read.
const GITHUB_TEXTS: &[&str] = &[
    ".github/{CODE_OF_CONDUCT,CONTRIBUTING,PULL_REQUEST_TEMPLATE,SECURITY,SUPPORT,pull_request_template}.md",
    ".github/{ISSUE,PULL_REQUEST}_TEMPLATE/**",
];

/// The allowed globs, for a policy that already has its protected ones.
pub(super) fn allowed(scan: &Scan, so_far: &LoadedPolicy) -> Vec<String> {
    let mut globs = Vec::from_iter(directories(&scan.tree, so_far));
    globs.extend(ignored::scratch_globs(scan));
    let ordinary = ordinary_root_files();
    let others = other_root_files(scan, so_far, &ordinary);
    globs.extend(ordinary.into_iter().chain(others));
    globs.push(format!("{EXPORTED_RECEIPTS_DIR}/*.json"));
    globs.retain(|glob| allowed_glob_pattern(glob).is_ok());
    globs
}

fn directories(tree: &Tree, so_far: &LoadedPolicy) -> BTreeSet<String> {
    let at_root = tree.directories.iter().filter(|path| !path.contains('/'));
    let mut names: BTreeSet<_> = at_root.map(String::as_str).collect();
    if names.iter().all(|name| name.starts_with('.')) {
        names.insert("src");
    }
    names.extend(USUAL_DIRECTORIES);
    names.retain(|name| {
        !name.starts_with("frontier-scout-") && !is_protected(so_far, &format!("{name}/file"))
    });

    let mut globs = BTreeSet::new();
    for name in names {
        if !name.starts_with('.') || HARMLESS_HIDDEN.contains(&name) {
            globs.insert(format!("{}/**", literal(name)));
        } else if name == ".github" {
            globs.extend(super::owned(GITHUB_TEXTS));
        } else {
            globs.extend(documents_in(tree, name));
        }
    }
    globs
}

/// A glob for the kinds of file in a hidden directory, if it holds documents and nothing that could
/// control a tool.
fn documents_in(tree: &Tree, directory: &str) -> Option<String> {
    if CONTROLLING_HIDDEN.contains(&directory) {
        return None;
    }
    let mut kinds = BTreeSet::new();
    for path in tree.files_under(directory) {
        let kind = extension(path);
        let is_document = DOCUMENT_KINDS.contains(&kind);
        // A document may be about settings. Only the directory that it lies in tells.
        let telling = if is_document {
            crate::scan::tree::split(path).0
        } else {
            path
        };
        if words(telling).any(|word| CONTROLLING_WORDS.iter().any(|it| word.ends_with(it))) {
            return None;
        }
        if is_document || DATA_KINDS.contains(&kind) {
            kinds.insert(kind);
        } else if !path.ends_with("/.gitignore") && !path.ends_with("/.gitkeep") {
            return None;
        }
    }
    let has_documents = kinds.iter().any(|kind| DOCUMENT_KINDS.contains(kind));
    has_documents.then(|| {
        format!(
            "{}/**/*.{}",
            literal(directory),
            any_of(&Vec::from_iter(kinds))
        )
    })
}

fn ordinary_root_files() -> Vec<String> {
    let by_kind = ORDINARY_KINDS
        .iter()
        .map(|kinds| format!("/[!.]*.{}", any_of(kinds)));
    by_kind.chain(super::owned(ORDINARY_FILES)).collect()
}

/// The root files that exist, or that a listed command creates, and that no ordinary glob covers.
fn other_root_files(scan: &Scan, so_far: &LoadedPolicy, ordinary: &[String]) -> BTreeSet<String> {
    let mut covered = globset::GlobSetBuilder::new();
    for glob in ordinary
        .iter()
        .flat_map(|glob| globset::Glob::new(glob.trim_start_matches('/')))
    {
        covered.add(glob);
    }
    let covered = covered.build().unwrap_or_default();

    let at_root = scan
        .tree
        .files
        .iter()
        .map(String::as_str)
        .filter(|path| !path.contains('/'));
    let mut by_kind = BTreeMap::<_, Vec<_>>::new();
    for name in at_root.chain(scan.commands.lock_files.iter().copied()) {
        if !HAZARDOUS_ROOT_FILES.contains(&name)
            && !is_protected(so_far, name)
            && !covered.is_match(name)
        {
            let kind = if name.starts_with('.') {
                ""
            } else {
                extension(name)
            };
            by_kind.entry(kind).or_default().push(name);
        }
    }
    let mut globs = BTreeSet::new();
    for (kind, names) in by_kind {
        if kind == "tf" || !kind.is_empty() && names.len() > MAX_NAMED {
            globs.insert(format!("/*.{}", literal(kind)));
        } else {
            globs.extend(names.iter().map(|name| format!("/{}", literal(name))));
        }
    }
    globs
}

fn any_of(choices: &[&str]) -> String {
    match choices {
        [only] => (*only).to_owned(),
        _ => format!("{{{}}}", choices.join(",")),
    }
}
