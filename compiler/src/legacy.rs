//! What the Python release 2.2.0 left in a repository, so that `compile` can replace it.

use std::fs;
use std::path::{Path, PathBuf};

use scout_proto::policy::{Gate, Policy};
use serde_json::{Value, json};

use crate::plan::read_if_present;
use crate::settings::{ALLOW, ASK, DENY, Settings};

const HOOKS_DIR: &str = ".claude/hooks";
const GUARD_MODULE: &str = "_fs_guard";
const SCRIPTS: [&str; 3] = ["pre_tool_use.py", "post_tool_use.py", "_fs_guard.py"];

pub(crate) struct Legacy {
    hooks_dir: PathBuf,
    /// Those of its scripts whose name the user has not taken for a script of their own.
    scripts: Vec<&'static str>,
}

impl Legacy {
    pub(crate) fn in_directory(root: &Path) -> Self {
        let hooks_dir = root.join(HOOKS_DIR);
        let was_compiled = root.join(scout_proto::layout::LOCK_FILE).exists();
        let is_generated = |name: &&str| match read_if_present(&hooks_dir.join(name)) {
            Ok(Some(script)) => script.lines().take(2).any(|it| it.starts_with("\"\"\"") && it.contains("Frontier Scout")),
            Ok(None) => was_compiled,
            Err(_) => false,
        };
        Self { scripts: SCRIPTS.into_iter().filter(is_generated).collect(), hooks_dir }
    }

    pub(crate) fn owns_hook(&self, hook: &Value) -> bool {
        let command = hook.get("command").and_then(Value::as_str);
        self.scripts.iter().any(|name| command == Some(&format!("python3 \"$CLAUDE_PROJECT_DIR/{HOOKS_DIR}/{name}\"")))
    }

    pub(crate) fn wrote(&self, settings: &Settings) -> bool {
        let groups = settings.value().pointer("/hooks/PreToolUse").and_then(Value::as_array).into_iter().flatten();
        groups.filter_map(|group| group.get("hooks")?.as_array()).flatten().any(|hook| self.owns_hook(hook))
    }

    /// Its scripts, and the byte code that Python cached for them.
    pub(crate) fn files(&self) -> Vec<PathBuf> {
        let scripts = self.scripts.iter().map(|name| self.hooks_dir.join(name)).filter(|path| path.exists());
        let cached = fs::read_dir(self.hooks_dir.join("__pycache__")).into_iter().flatten().flatten();
        let cached = cached.filter(|entry| entry.file_name().to_string_lossy().starts_with(GUARD_MODULE));
        scripts.chain(cached.map(|entry| entry.path())).collect()
    }
}

/// Marks the rules that 2.2.0 wrote for this policy as ours. Any other rule was added by the user.
pub(crate) fn claim_rules(settings: &mut Settings, policy: &Policy) {
    let shell = |commands: &[String]| commands.iter().map(|it| format!("Bash({it}:*)")).collect::<Vec<_>>();
    let files = |globs: &[String]| globs.iter().flat_map(|it| [format!("Edit({it})"), format!("Write({it})")]).collect();
    let servers = policy.mcp_server_allowlist.iter().map(|server| format!("mcp__{server}__*")).collect();
    let network = policy.has_gate(Gate::Network).then(|| "WebFetch".to_owned()).into_iter().collect();
    for (place, rules) in [
        (ALLOW, shell(&policy.allowed_shell_commands)),
        (ALLOW, files(&policy.allowed_file_globs)),
        (ALLOW, servers),
        (ALLOW, policy.allowed_tools.clone()),
        (ASK, files(&policy.protected_file_globs)),
        (ASK, network),
        (DENY, shell(&policy.blocked_shell_commands)),
        (DENY, policy.blocked_tools.clone()),
    ] {
        settings.claim(place, rules.into_iter().map(Value::from));
    }
}

/// Empties a managed fragment that is just as 2.2.0 wrote it: with no server listed, it would block them all.
pub(crate) fn clear_managed(managed: &mut Settings) {
    let Some(servers) = managed.value().get("allowedMcpServers") else { return };
    let generated = json!({"allowManagedMcpServersOnly": true, "allowedMcpServers": servers, "deniedMcpServers": []});
    if *managed.value() == generated {
        for key in ["allowManagedMcpServersOnly", "allowedMcpServers", "deniedMcpServers"] {
            managed.set(key, None);
        }
    }
}
