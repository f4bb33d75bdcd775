//! What the Python release 2.2.0 left in a repository, so that `compile` can replace it.

use std::fs;
use std::path::{Path, PathBuf};

use scout_proto::canonical;
use scout_proto::layout::{LOCK_FILE, POLICY_FILE};
use scout_repo::git::Git;
use scout_repo::plan::read_if_present;
use serde_json::{Value, json};

use super::rules::{ALLOW, ASK, DENY};
use crate::setup::SharedJson;

const HOOKS_DIR: &str = ".claude/hooks";
const GUARD_MODULE: &str = "_fs_guard";
const SCRIPTS: [&str; 3] = ["pre_tool_use.py", "post_tool_use.py", "_fs_guard.py"];
const POLICY_VERSIONS_TRIED: &str = "--max-count=20";

pub(super) struct Legacy {
    root: PathBuf,
    hooks_dir: PathBuf,
    /// The hash in the lock, if 2.2.0 wrote that.
    locked_hash: Option<String>,
    /// Those of its scripts whose name the user has not taken for a script of their own.
    scripts: Vec<&'static str>,
}

impl Legacy {
    /// `out` is the directory that it compiled into.
    pub(super) fn find(root: &Path, out: &Path) -> Self {
        let lock = json_at(&root.join(LOCK_FILE));
        let field = |name| lock.get(name).and_then(Value::as_str);
        let is_its_lock =
            field("frontier_scout_version").is_some_and(|version| version.starts_with("2."));
        let hooks_dir = out.join(HOOKS_DIR);
        let has_its_header =
            |line: &str| line.starts_with("\"\"\"") && line.contains("Frontier Scout");
        let is_generated = |name: &&str| {
            let script = read_if_present(&hooks_dir.join(name));
            script.is_ok_and(|script| {
                script.map_or(is_its_lock, |text| text.lines().take(2).any(has_its_header))
            })
        };
        Self {
            root: root.to_owned(),
            locked_hash: field("policy_sha256")
                .filter(|_| is_its_lock)
                .map(str::to_owned),
            scripts: SCRIPTS.into_iter().filter(is_generated).collect(),
            hooks_dir,
        }
    }

    pub(super) fn wrote_the_lock(&self) -> bool {
        self.locked_hash.is_some()
    }

    pub(super) fn owns_hook(&self, hook: &Value) -> bool {
        let command = hook.get("command").and_then(Value::as_str);
        self.scripts.iter().any(|name| {
            command
                == Some(&format!(
                    "python3 \"$CLAUDE_PROJECT_DIR/{HOOKS_DIR}/{name}\""
                ))
        })
    }

    /// Its scripts, and the byte code that Python cached for them.
    pub(super) fn files(&self) -> Vec<PathBuf> {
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
        scripts.chain(cached.map(|entry| entry.path())).collect()
    }

    /// If it wrote these settings, marks its rules as ours and says so. Any other rule was added by
    /// the user.
    pub(super) fn hand_over(&self, settings: &mut SharedJson) -> bool {
        if !settings
            .hooks_of("PreToolUse")
            .any(|hook| self.owns_hook(hook))
        {
            return false;
        }
        let policy = self.compiled_policy();
        let items = |key: &str| {
            policy
                .get(key)
                .and_then(Value::as_array)
                .into_iter()
                .flatten()
                .flat_map(Value::as_str)
        };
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
        let path = self.root.join(POLICY_FILE);
        let committed = || {
            let git = Git::new(&self.root);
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
