//! The first policy for a repository, fitted to what a scan found.

use std::collections::{BTreeSet, HashMap};

use scout_policy::{
    EndOfTurn, Gate, LoadedPolicy, PathClass, Policy, PolicyError, allowed_glob_pattern,
};
use scout_proto::layout::EXPORTED_RECEIPTS_DIR;

use crate::scan::tree::{extension, split};
use crate::scan::{Kind, Scan};

#[rustfmt::skip]
const LOCAL_GIT: [&str; 9] = [
    "git add", "git branch", "git checkout -b", "git commit", "git mv", "git restore --staged", "git rm", "git stash",
    "git switch",
];

#[rustfmt::skip]
const BLOCKED: [&str; 23] = [
    "rm -rf", "sudo", "chmod 777", "git push --force", "git push -f", "curl | sh", "curl | bash", "wget | sh",
    "wget | bash", "eval", ":(){", "mkfs", "dd if=", "> /dev/sda",
    // These discard work that no commit holds.
    "git reset --hard", "git clean -f", "git checkout -f", "git checkout --", "git checkout .", "git restore .",
    "git switch --discard-changes", "git stash drop", "git stash clear",
];

/// Protected even where there is none yet, since the agent could add the first.
#[rustfmt::skip]
const PROTECTED: [&str; 17] = [
    "**/.env", "**/.env.*", "**/*.pem", "**/*.key", "**/*.p12", "**/id_rsa", "**/id_ed25519", "**/credentials.json",
    "**/.netrc", "**/.npmrc", "**/.pypirc", "**/secrets/**", ".github/workflows/**", "**/migrations/**", "**/*.tf",
    "**/Dockerfile", "**/docker-compose*.y*ml",
];

/// Other hidden directories configure editors and tools, which run what they say.
const HARMLESS_HIDDEN_DIRECTORIES: [&str; 2] = [".changeset", ".storybook"];
/// These make git or the shell fetch or run something.
const HAZARDOUS_ROOT_FILES: [&str; 3] = [".envrc", ".gitattributes", ".gitmodules"];
/// A fix may well add another root file of these kinds, such as a test.
#[rustfmt::skip]
const SOURCE_EXTENSIONS: [&str; 17] =
    ["c", "cc", "cpp", "cs", "css", "fs", "go", "h", "html", "java", "js", "kt", "md", "py", "rb", "rs", "ts"];
/// More root files than this with one extension share a glob.
const MAX_NAMED: usize = 10;
/// For a repository that has no code yet.
const FIRST_FILES: [&str; 3] = ["src/**", "tests/**", "/*.md"];

const GATES: [Gate; 7] = [
    Gate::Network,
    Gate::Shell,
    Gate::Credential,
    Gate::Write,
    Gate::ProtectedPath,
    Gate::Ci,
    Gate::Deploy,
];

pub fn policy(scan: &Scan, mcp_servers: Vec<String>) -> Result<LoadedPolicy, PolicyError> {
    let commands = &scan.commands;
    let checks = if commands.toolchain_checks.is_empty() {
        &commands.task_checks
    } else {
        &commands.toolchain_checks
    };
    let mut policy = Policy {
        allowed_shell_commands: owned(&LOCAL_GIT)
            .chain(commands.listed.iter().cloned())
            .collect(),
        blocked_shell_commands: owned(&BLOCKED).collect(),
        protected_file_globs: owned(&PROTECTED).collect(),
        mcp_server_allowlist: mcp_servers,
        required_checks: checks.iter().cloned().collect(),
        approval_gates: GATES.to_vec(),
        policy_notes: "After an edit, run `frontier-scout compile` and commit the result."
            .to_owned(),
        end_of_turn: EndOfTurn::Block,
        ..Policy::default()
    };
    policy
        .protected_file_globs
        .extend(further_protected(scan, &load(&policy)?));
    policy.allowed_file_globs = allowed(scan, &load(&policy)?);
    load(&policy)
}

fn load(policy: &Policy) -> Result<LoadedPolicy, PolicyError> {
    LoadedPolicy::parse(format!("{:#}\n", serde_json::json!(policy)).as_bytes())
}

fn owned(texts: &[&str]) -> impl Iterator<Item = String> {
    texts.iter().map(|text| (*text).to_owned())
}

fn is_protected(policy: &LoadedPolicy, path: &str) -> bool {
    matches!(policy.scope().classify(path), PathClass::Protected(_))
}

fn further_protected(scan: &Scan, so_far: &LoadedPolicy) -> BTreeSet<String> {
    let risky = |kind| {
        matches!(
            kind,
            Kind::Secret | Kind::Ci | Kind::Deploy | Kind::Migrations
        )
    };
    let globs = scan
        .surfaces
        .iter()
        .filter(|surface| risky(surface.class))
        .filter_map(|surface| {
            let path = &surface.path;
            // Rooted, because elsewhere the name of a directory or a secret may be that of ordinary code.
            let (sample, glob) = match surface.class {
                _ if scan.tree.directories.contains(path) => {
                    (format!("{path}/file"), format!("/{}/**", literal(path)))
                }
                Kind::Secret => (path.clone(), format!("/{}", literal(path))),
                _ => (path.clone(), format!("**/{}", literal(split(path).1))),
            };
            (!is_protected(so_far, &sample)).then_some(glob)
        });
    globs
        .filter(|glob| allowed_glob_pattern(glob).is_ok())
        .collect()
}

fn allowed(scan: &Scan, so_far: &LoadedPolicy) -> Vec<String> {
    let at_root = |path: &&String| !path.contains('/');
    let directories: Vec<_> = (scan.tree.directories.iter().filter(at_root))
        .filter(|name| {
            !name.starts_with('.') || HARMLESS_HIDDEN_DIRECTORIES.contains(&name.as_str())
        })
        .filter(|name| {
            !name.starts_with("frontier-scout-") && !is_protected(so_far, &format!("{name}/file"))
        })
        .map(|name| format!("{}/**", literal(name)))
        .collect();
    let mut per_extension = HashMap::<_, usize>::new();
    scan.tree
        .files
        .iter()
        .filter(at_root)
        .for_each(|name| *per_extension.entry(extension(name)).or_default() += 1);
    let is_common = |kind: &str| {
        !kind.is_empty()
            && per_extension
                .get(kind)
                .is_some_and(|files| *files > MAX_NAMED)
    };
    let mut files: BTreeSet<_> = (scan.tree.files.iter().filter(at_root).map(String::as_str))
        .chain(scan.commands.lock_files.iter().copied())
        .filter(|name| !HAZARDOUS_ROOT_FILES.contains(name) && !is_protected(so_far, name))
        .map(|name| match extension(name) {
            kind if SOURCE_EXTENSIONS.contains(&kind) || is_common(kind) => {
                format!("/*.{}", literal(kind))
            }
            _ => format!("/{}", literal(name)),
        })
        .collect();
    if directories.is_empty()
        && !files
            .iter()
            .any(|glob| glob.starts_with("/*") && glob != "/*.md")
    {
        files.extend(owned(&FIRST_FILES));
    }
    let globs = directories
        .into_iter()
        .chain(files)
        .filter(|glob| allowed_glob_pattern(glob).is_ok());
    globs
        .chain([format!("{EXPORTED_RECEIPTS_DIR}/*.json")])
        .collect()
}

/// A glob for just this path, or as near as globs can come.
fn literal(path: &str) -> String {
    let escaped = |(at, character): (usize, char)| match character {
        '*' | '?' | '[' | ']' | '{' | '}' => format!("[{character}]"),
        '!' | ' ' if at == 0 => "?".to_owned(),
        _ if character == '\\' || character.is_control() => "?".to_owned(),
        _ => character.to_string(),
    };
    path.char_indices().map(escaped).collect()
}
