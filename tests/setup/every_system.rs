//! One committed entry serves a POSIX shell and PowerShell alike.

use std::env;
use std::path::PathBuf;

use scout_testkit::{Ran, Sandbox, run};
use serde_json::{Value, json};

const HINT: &str = r#"run "just tools" $(exit 9)"#;

/// Each agent's file, with the places in it of a gating line and of one that never blocks.
#[rustfmt::skip]
const ENTRIES: [(&str, &str, &str); 5] = [
    (".claude/settings.json", "/hooks/PreToolUse/0/hooks/0/command", "/hooks/Stop/0/hooks/0/command"),
    (".codex/hooks.json", "/hooks/PreToolUse/0/hooks/0/command", "/hooks/Stop/0/hooks/0/command"),
    (".github/copilot/settings.json", "/hooks/PreToolUse/0/command", "/hooks/Stop/0/command"),
    (".cursor/hooks.json", "/hooks/preToolUse/0/command", "/hooks/stop/0/command"),
    (".gemini/settings.json", "/hooks/BeforeTool/0/hooks/0/command", "/hooks/AfterAgent/0/hooks/0/command"),
];

/// A shell, with the words that make it run a line.
struct Shell(PathBuf, &'static [&'static str]);

impl Shell {
    fn find(name: &str, flags: &'static [&'static str]) -> Self {
        let path = env::var_os("PATH").unwrap();
        let mut places = env::split_paths(&path).map(|directory| directory.join(name));
        Self(places.find(|file| file.exists()).expect(name), flags)
    }

    /// Runs a line in a subdirectory, on a blocked command, with or without our programs in reach.
    fn run(&self, sandbox: &Sandbox, line: &Value, is_installed: bool) -> Ran {
        let mut command = sandbox.command(&self.0);
        if !is_installed {
            command.env("PATH", "/usr/bin:/bin");
        }
        command
            .args(self.1)
            .arg(line.as_str().unwrap())
            .current_dir(sandbox.path("src"))
            .env("TMPDIR", &sandbox.home)
            .env("POWERSHELL_TELEMETRY_OPTOUT", "1")
            .env("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1");
        let event = sandbox.pre_tool_use("Bash", &json!({"command": "sudo é"}));
        run(&mut command, event.to_string())
    }

    fn serves_every_agent(&self) {
        let repository = |mode| {
            let sandbox = Sandbox::guarded(&json!({
                "agents": ["claude", "codex", "copilot", "cursor", "gemini"],
                "blocked_shell_commands": ["sudo"],
                "install_hint": HINT,
                "mode": mode,
            }));
            sandbox.write("src/a.rs", "");
            sandbox
        };
        let (enforced, observed) = (repository("enforce"), repository("observe"));
        for (file, gating, never_blocking) in ENTRIES {
            let settings = enforced.read_json(file);
            let gate = settings.pointer(gating).expect(file);
            let blocked = self.run(&enforced, gate, false).exits(2);
            assert_eq!(blocked.stderr.lines().next(), Some(HINT), "{file}");
            assert!(blocked.stdout.is_empty() || blocked.json().is_object());
            self.run(&observed, gate, false).ok();
            self.run(&enforced, settings.pointer(never_blocking).unwrap(), false)
                .ok();
        }
        let [(file, gating, _), ..] = ENTRIES;
        let settings = enforced.read_json(file);
        let answered = self
            .run(&enforced, settings.pointer(gating).unwrap(), true)
            .ok();
        assert_eq!(
            (answered.decision().as_str(), answered.stderr.as_str()),
            ("deny", "")
        );
        assert_eq!(enforced.receipts().len(), 1);
    }
}

#[test]
fn the_entries_work_in_sh_and_bash() {
    Shell::find("sh", &["-c"]).serves_every_agent();
    Shell::find("bash", &["-c"]).serves_every_agent();
}

#[test]
#[ignore = "needs zsh"]
fn the_entries_work_in_zsh() {
    Shell::find("zsh", &["-c"]).serves_every_agent();
}

#[test]
#[ignore = "needs pwsh"]
fn the_entries_work_in_powershell() {
    Shell::find("pwsh", &["-NoProfile", "-Command"]).serves_every_agent();
}
