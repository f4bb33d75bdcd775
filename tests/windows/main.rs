//! The programs on Windows. Nothing here needs git, so that it also runs under Wine.
#![cfg(test)]
#![cfg(windows)]

mod lifecycle;
mod paths;

use std::path::PathBuf;
use std::process::Command;
use std::sync::atomic::{AtomicU32, Ordering};
use std::{env, fs};

use scout_testkit::{JOURNAL_FILE, POLICY_FILE, Ran, binaries, run};
use serde_json::{Value, json};
use tempfile::TempDir;

/// A profile that holds one compiled repository. Dropping it stops the daemon.
struct Profile {
    home: PathBuf,
    /// As Windows writes it, with `\`.
    repo: PathBuf,
    _scratch: TempDir,
}

impl Profile {
    fn new() -> Self {
        let scratch = TempDir::new().unwrap();
        let home = scout_sys::files::canonical(scratch.path()).unwrap();
        let home = PathBuf::from(home.to_str().unwrap().replace('/', "\\"));
        let profile = Self {
            repo: home.join("café app"),
            home,
            _scratch: scratch,
        };
        let policy = json!({
            "allowed_file_globs": ["src/**"],
            "protected_file_globs": ["infrastructure/**"],
            "blocked_shell_commands": ["rm -rf"],
            "approval_gates": ["credential"],
        });
        profile.write(".git/HEAD", "ref: refs/heads/topic\n");
        profile.write(POLICY_FILE, &policy.to_string());
        for file in [
            ".env",
            "src/app.py",
            "infrastructure/main.tf",
            "../AppData/Local/Temp/a",
        ] {
            profile.write(file, "text\r\n");
        }
        profile.scout(&["compile"]).ok();
        profile
    }

    fn write(&self, relative: &str, contents: &str) {
        let file = self.repo.join(relative);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, contents).unwrap();
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(binaries().join(program));
        command
            .current_dir(&self.repo)
            .env_clear()
            .env("SystemRoot", env::var_os("SystemRoot").unwrap())
            .env("PATH", binaries())
            .env("USERPROFILE", &self.home)
            .env("USERNAME", "dev")
            .envs(["TEMP", "TMP"].map(|name| (name, self.home.join(r"AppData\Local\Temp"))))
            .env("CLAUDE_PROJECT_DIR", &self.repo);
        command
    }

    fn scout(&self, arguments: &[&str]) -> Ran {
        run(self.command("frontier-scout.exe").args(arguments), "")
    }

    fn call(&self, tool: &str, input: &Value) -> Ran {
        static CALLS: AtomicU32 = AtomicU32::new(0);
        let event = json!({
            "hook_event_name": "PreToolUse",
            "session_id": "session-1",
            "cwd": self.repo,
            "permission_mode": "default",
            "tool_use_id": format!("toolu_{}", CALLS.fetch_add(1, Ordering::Relaxed)),
            "tool_name": tool,
            "tool_input": input,
        });
        run(
            &mut self.command("frontier-scout-hook.exe"),
            event.to_string(),
        )
        .ok()
    }

    fn receipts(&self) -> Vec<Value> {
        let journal = fs::read_to_string(self.repo.join(JOURNAL_FILE)).unwrap();
        let lines = journal.lines();
        lines
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    /// The decision on a call, and the rule that its receipt gives for it.
    fn ruling(&self, tool: &str, input: &Value) -> String {
        let decision = self.call(tool, input).decision();
        let receipt = self.receipts().pop().unwrap();
        format!(
            "{decision} {}",
            receipt["reasons"][0]["rule_id"].as_str().unwrap()
        )
    }
}

impl Drop for Profile {
    fn drop(&mut self) {
        self.scout(&["daemon", "stop"]);
    }
}
