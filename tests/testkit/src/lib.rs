//! Throwaway homes and repositories for the black-box tests.
#![expect(
    clippy::unwrap_used,
    clippy::panic,
    clippy::indexing_slicing,
    reason = "a failed step fails the test"
)]

pub mod dialect;
mod ran;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::ffi::OsStr;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

pub use ran::Ran;
use serde_json::{Value, json};
use tempfile::TempDir;

/// The policy, from the root of the repository.
pub const POLICY_FILE: &str = "frontier-scout.policy.json";
/// The journal's current file, likewise.
pub const JOURNAL_FILE: &str = ".frontier-scout/receipts/receipts.jsonl";

/// A home directory that holds one git repository, with a socket directory of its own.
/// Dropping it stops the daemons that it started.
pub struct Sandbox {
    /// The throwaway `HOME`.
    pub home: PathBuf,
    /// The root of the repository.
    pub repo: PathBuf,
    /// The directory of the daemons' sockets.
    pub sockets: PathBuf,
    dialect: Option<&'static dyn dialect::Dialect>,
    _scratch: TempDir,
}

impl Default for Sandbox {
    fn default() -> Self {
        Self::new()
    }
}

impl Sandbox {
    /// An empty repository on branch `main`, with no commit.
    pub fn new() -> Self {
        Self::with_repo_at("app")
    }

    /// An empty repository at this path in the home.
    pub fn with_repo_at(relative_to_home: &str) -> Self {
        let scratch = system::scratch();
        let base = system::spelling(scratch.path());
        let home = base.join("home");
        let repo = home.join(relative_to_home);
        fs::create_dir_all(&repo).unwrap();
        let sandbox = Self {
            repo: system::spelling(&repo),
            home,
            sockets: base.join("run"),
            dialect: dialect::selected(),
            _scratch: scratch,
        };
        system::set_up(&sandbox);
        sandbox
    }

    /// A repository with this policy, compiled but not committed.
    pub fn guarded(policy: &Value) -> Self {
        let sandbox = Self::new();
        sandbox.write_policy(policy);
        sandbox.scout(&["compile"]).ok();
        sandbox
    }

    /// The absolute form of a path in the repository.
    pub fn path(&self, relative: impl AsRef<Path>) -> PathBuf {
        self.repo.join(relative)
    }

    /// Where the programs keep their state.
    pub fn state(&self) -> PathBuf {
        let base = match env::consts::OS {
            "macos" => "Library/Application Support",
            "windows" => "AppData/Local",
            _ => ".local/state",
        };
        self.home.join(base).join("frontier-scout")
    }

    /// Writes a file, and any directories above it.
    pub fn write(&self, relative: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    /// Writes the policy without compiling it.
    pub fn write_policy(&self, policy: &Value) {
        self.write(POLICY_FILE, format!("{policy:#}\n"));
    }

    /// The text of a file.
    pub fn read(&self, relative: impl AsRef<Path>) -> String {
        fs::read_to_string(self.path(relative)).unwrap()
    }

    /// The JSON in a file.
    pub fn read_json(&self, relative: impl AsRef<Path>) -> Value {
        serde_json::from_str(&self.read(relative)).unwrap()
    }

    /// A program set to run in the repository, with nothing of the real environment but the
    /// system's own tools.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        system::set_environment(command.env_clear(), self);
        command
            .current_dir(&self.repo)
            .env("CLAUDE_PROJECT_DIR", &self.repo)
            .env("FRONTIER_SCOUT_SOCKET_DIR", &self.sockets)
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .envs(["GIT_AUTHOR_NAME", "GIT_COMMITTER_NAME"].map(|name| (name, "test")))
            .envs(
                ["GIT_AUTHOR_EMAIL", "GIT_COMMITTER_EMAIL"]
                    .map(|name| (name, "test@example.invalid")),
            );
        command
    }

    /// Has every later command use the program of this name that the tests' own `PATH` finds.
    pub fn use_callers(&self, program: &str) {
        let path = env::var_os("PATH").unwrap();
        let mut places = env::split_paths(&path).map(|directory| directory.join(program));
        let found = places.find(|file| file.is_file());
        let found = found.unwrap_or_else(|| panic!("this test needs {program}"));
        fs::create_dir_all(self.tools()).unwrap();
        scout_sys::files::symlink(&found, self.tools().join(program)).unwrap();
    }

    fn tools(&self) -> PathBuf {
        self.sockets.with_file_name("tools")
    }

    /// Runs git, which must succeed, and gives its trimmed output.
    #[track_caller]
    pub fn git(&self, args: &[&str]) -> String {
        run(self.command("git").args(args), "")
            .ok()
            .stdout
            .trim_end()
            .to_owned()
    }

    /// Commits everything, and gives the commit's id.
    #[track_caller]
    pub fn commit(&self, message: &str) -> String {
        self.git(&["add", "-A"]);
        self.git(&["commit", "-q", "--allow-empty", "-m", message]);
        self.git(&["rev-parse", "HEAD"])
    }

    /// Runs `frontier-scout` in the repository.
    pub fn scout(&self, args: &[&str]) -> Ran {
        run(self.command("frontier-scout").args(args), "")
    }

    /// An event as Claude Code sends it, with a new `tool_use_id`. `fields` add to it or override
    /// it.
    pub fn event(&self, name: &str, fields: &Value) -> Value {
        static CALLS: AtomicU64 = AtomicU64::new(0);
        let mut event = json!({
            "session_id": "session-1",
            "transcript_path": self.home.join(".claude/projects/app/session-1.jsonl"),
            "cwd": self.repo,
            "permission_mode": "default",
            "hook_event_name": name,
            "tool_use_id": format!("toolu_{}", CALLS.fetch_add(1, Ordering::Relaxed)),
        });
        event
            .as_object_mut()
            .unwrap()
            .extend(fields.as_object().unwrap().clone());
        event
    }

    /// The event that comes before a call.
    pub fn pre_tool_use(&self, tool: &str, input: &Value) -> Value {
        self.event(
            "PreToolUse",
            &json!({"tool_name": tool, "tool_input": input}),
        )
    }

    /// Sends an event through the real shim, as Claude Code or in the selected [`dialect`].
    pub fn hook(&self, event: &Value) -> Ran {
        let in_dialect = self.dialect.and_then(|it| dialect::send(self, it, event));
        in_dialect
            .unwrap_or_else(|| run(&mut self.command("frontier-scout-hook"), event.to_string()))
    }

    /// Asks about a shell command, which is not run.
    pub fn bash(&self, command: &str) -> Ran {
        self.hook(&self.pre_tool_use("Bash", &json!({"command": command})))
    }

    /// Asks about a call of Read, Write or Edit.
    pub fn file_tool(&self, tool: &str, relative: &str) -> Ran {
        self.hook(&self.pre_tool_use(tool, &json!({"file_path": self.path(relative)})))
    }

    /// The lines of the current journal file.
    pub fn receipts(&self) -> Vec<Value> {
        let journal = fs::read_to_string(self.path(JOURNAL_FILE)).unwrap_or_default();
        journal
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        if fs::read_dir(&self.sockets).is_ok_and(|mut entries| entries.next().is_some())
            && self.repo.exists()
        {
            self.scout(&["daemon", "stop"]);
        }
    }
}

/// The directory that holds the binaries under test.
pub fn binaries() -> PathBuf {
    env::current_exe()
        .unwrap()
        .ancestors()
        .nth(2)
        .unwrap()
        .to_owned()
}

/// Runs a command to its end with this standard input.
pub fn run(command: &mut Command, stdin: impl AsRef<[u8]>) -> Ran {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut pipe, stdin) = (child.stdin.take().unwrap(), stdin.as_ref());
    thread::scope(|scope| {
        // A program may rightly end without reading all of it.
        scope.spawn(move || pipe.write_all(stdin).ok());
        child.wait_with_output().unwrap().into()
    })
}

/// Waits for something that another process does in its own time.
#[track_caller]
pub fn eventually(what: &str, mut happened: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !happened() {
        assert!(Instant::now() < deadline, "it never happened that {what}");
        thread::sleep(Duration::from_millis(10));
    }
}
