//! The one-time move from the Python release 2.2.0: `compile` replaces its scripts, hooks and rules,
//! and names the files that its looser reading of globs had in scope.

use std::fs;
use std::path::{Path, PathBuf};

use globset::{Candidate, Glob, GlobSet};
use scout_proto::canonical;
use scout_proto::layout::{LOCK_FILE, POLICY_FILE};
use scout_repo::git::{Git, GitError};
use scout_repo::plan::{Change, Plan, read_if_present};
use serde_json::{Value, json};

use super::rules::{ALLOW, ASK, DENY};
use crate::claude::hooks;
use crate::setup::{Project, SharedJson};

const HOOKS_DIR: &str = ".claude/hooks";
const GUARD_MODULE: &str = "_fs_guard";
const SCRIPTS: [&str; 3] = ["pre_tool_use.py", "post_tool_use.py", "_fs_guard.py"];
const POLICY_VERSIONS_TRIED: &str = "--max-count=20";

/// What 2.2.0 left in a repository. In most there is nothing.
pub(super) struct Leftovers<'a> {
    project: Project<'a>,
    hooks_dir: PathBuf,
    /// The hash in the lock, if 2.2.0 wrote that.
    locked_hash: Option<String>,
    /// Those of its scripts whose name the user has not taken for a script of their own.
    scripts: Vec<&'static str>,
}

impl<'a> Leftovers<'a> {
    pub(super) fn find(project: &Project<'a>) -> Self {
        let lock = json_at(&project.root.join(LOCK_FILE));
        let is_its_lock = is_its_lock(&lock);
        let locked_hash = lock.get("policy_sha256").and_then(Value::as_str);
        let hooks_dir = project.out.join(HOOKS_DIR);
        let has_its_header =
            |line: &str| line.starts_with("\"\"\"") && line.contains("Frontier Scout");
        let is_generated = |name: &&str| {
            let script = read_if_present(&hooks_dir.join(name));
            script.is_ok_and(|script| {
                script.map_or(is_its_lock, |text| text.lines().take(2).any(has_its_header))
            })
        };
        Self {
            project: *project,
            locked_hash: locked_hash.filter(|_| is_its_lock).map(str::to_owned),
            scripts: SCRIPTS.into_iter().filter(is_generated).collect(),
            hooks_dir,
        }
    }

    /// Makes its rules in `settings` ours to replace. The plan says what the user should know.
    pub(super) fn take_over(&self, settings: &mut SharedJson) -> Plan {
        let mut plan = Plan::default();
        let lost_its_hooks =
            self.locked_hash.is_some() && !hooks::gates_every_call(settings.value());
        if !(self.claim_rules(settings) || lost_its_hooks) {
            return plan;
        }
        plan.notices.push(
            "This replaces the hooks and rules of 2.2.0. Restart any running Claude Code.".into(),
        );
        match self.no_longer_in_scope() {
            Ok(paths) if paths.is_empty() => {}
            Ok(paths) => {
                plan.notices.push(
                    "An allowed glob with a slash now starts at the root, and `*` stops at a slash. \
                    That takes these tracked files out of scope:".into(),
                );
                plan.notices
                    .extend(paths.iter().map(|path| format!("  {path}")));
                plan.notices.push(
                    "To keep one in scope, add a glob such as `**/src/**` to `allowed_file_globs`."
                        .into(),
                );
            }
            Err(error) => plan.warnings.push(format!(
                "the files that are no longer in scope cannot be listed: {error}"
            )),
        }
        plan
    }

    /// The tracked files that 2.2.0 took for allowed and that are out of scope now.
    fn no_longer_in_scope(&self) -> Result<Vec<String>, GitError> {
        let Project {
            root,
            is_out_of_scope,
            ..
        } = self.project;
        if !root.join(".git").exists() {
            return Ok(Vec::new());
        }
        let policy = json_at(&root.join(POLICY_FILE));
        let readings = strings(&policy, "allowed_file_globs").flat_map(loose_readings);
        let loosely_allowed =
            GlobSet::new(readings.filter_map(|glob| Glob::new(&glob).ok())).unwrap_or_default();
        let tracked = Git::new(root).run(["ls-files", "-z"])?;
        let lost = tracked
            .split(|byte| *byte == 0)
            .filter(|path| !path.is_empty() && is_out_of_scope(path))
            .filter(|path| loosely_allowed.is_match_candidate(&Candidate::from_bytes(path)));
        Ok(lost
            .map(|path| String::from_utf8_lossy(path).into())
            .collect())
    }

    /// Whether this hook runs one of its scripts.
    pub(super) fn owns_hook(&self, hook: &Value) -> bool {
        let command = hook.get("command").and_then(Value::as_str);
        self.scripts.iter().any(|name| {
            command
                == Some(&format!(
                    "python3 \"$CLAUDE_PROJECT_DIR/{HOOKS_DIR}/{name}\""
                ))
        })
    }

    /// The removal of its scripts, and of the byte code that Python cached for them.
    pub(super) fn removals(&self) -> Vec<Change> {
        let scripts = self
            .scripts
            .iter()
            .map(|name| self.hooks_dir.join(name))
            .filter(|path| path.exists());
        let cached = fs::read_dir(self.hooks_dir.join("__pycache__"))
            .into_iter()
            .flatten()
            .flatten();
        let cached = cached.filter(|entry| {
            entry
                .file_name()
                .to_string_lossy()
                .starts_with(GUARD_MODULE)
        });
        scripts
            .chain(cached.map(|entry| entry.path()))
            .map(Change::removal)
            .collect()
    }

    /// If it wrote these settings, marks its rules as ours and says so. Any other rule was added by
    /// the user.
    fn claim_rules(&self, settings: &mut SharedJson) -> bool {
        if !settings
            .hooks_of("PreToolUse")
            .any(|hook| self.owns_hook(hook))
        {
            return false;
        }
        let policy = self.compiled_policy();
        let items = |key| strings(&policy, key);
        for (place, key, before, after) in [
            (ALLOW, "allowed_shell_commands", "Bash(", ":*)"),
            (ALLOW, "allowed_file_globs", "Edit(", ")"),
            (ALLOW, "allowed_file_globs", "Write(", ")"),
            (ALLOW, "mcp_server_allowlist", "mcp__", "__*"),
            (ALLOW, "allowed_tools", "", ""),
            (ASK, "protected_file_globs", "Edit(", ")"),
            (ASK, "protected_file_globs", "Write(", ")"),
            (DENY, "blocked_shell_commands", "Bash(", ":*)"),
            (DENY, "blocked_tools", "", ""),
        ] {
            settings.claim(
                place,
                items(key).map(|item| format!("{before}{item}{after}").into()),
            );
        }
        settings.claim(
            ASK,
            items("approval_gates")
                .filter(|gate| *gate == "network")
                .map(|_| "WebFetch".into()),
        );
        true
    }

    /// The policy as it was when 2.2.0 last compiled it. If it has been edited since, git may still
    /// have that.
    fn compiled_policy(&self) -> Value {
        let is_locked = |text: &String| canonical::policy_sha256(text).ok() == self.locked_hash;
        let path = self.project.root.join(POLICY_FILE);
        let committed = || {
            let git = Git::new(self.project.root);
            let commits = git
                .text(["rev-list", POLICY_VERSIONS_TRIED, "HEAD", "--", POLICY_FILE])
                .ok()?;
            let version = |commit| {
                git.text(["cat-file", "blob", &format!("{commit}:{POLICY_FILE}")])
                    .ok()
            };
            commits.lines().filter_map(version).find(is_locked)
        };
        let locked = read_if_present(&path)
            .ok()
            .flatten()
            .filter(is_locked)
            .or_else(committed);
        locked
            .and_then(|text| serde_json::from_str(&text).ok())
            .unwrap_or_else(|| json_at(&path))
    }
}

/// Whether 2.2.0 wrote the lock at this path.
pub fn is_lock_of_python_release(lock: &Path) -> bool {
    is_its_lock(&json_at(lock))
}

fn is_its_lock(lock: &Value) -> bool {
    let version = lock.get("frontier_scout_version").and_then(Value::as_str);
    version.is_some_and(|version| version.starts_with("2."))
}

/// 2.2.0 tried a glob on every tail of a path, let `*` cross `/`, and took braces for text.
fn loose_readings(glob: &str) -> [String; 2] {
    let glob = glob
        .strip_prefix("**/")
        .unwrap_or(glob)
        .replace("**", "*")
        .replace('{', "[{]")
        .replace('}', "[}]");
    [format!("*/{glob}"), glob]
}

fn strings<'a>(policy: &'a Value, key: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    let items = policy.get(key).and_then(Value::as_array);
    items.into_iter().flatten().filter_map(Value::as_str)
}

/// Null when there is none.
fn json_at(path: &Path) -> Value {
    let text = read_if_present(path).ok().flatten().unwrap_or_default();
    serde_json::from_str(scout_repo::files::without_bom(&text)).unwrap_or_default()
}

/// Empties a managed fragment that is just as 2.2.0 wrote it: with no server listed, it would block
/// them all.
pub(super) fn clear_managed(managed: &mut SharedJson) {
    let Some(servers) = managed.value().get("allowedMcpServers") else {
        return;
    };
    let generated = json!({"allowManagedMcpServersOnly": true, "allowedMcpServers": servers, "deniedMcpServers": []});
    if *managed.value() == generated {
        for key in [
            "allowManagedMcpServersOnly",
            "allowedMcpServers",
            "deniedMcpServers",
        ] {
            managed.set(key, None);
        }
    }
}
