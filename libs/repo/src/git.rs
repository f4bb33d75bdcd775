//! Runs git so that nothing in a checkout can rewrite history, run code, use the network or wait
//! for ever.

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::PathBuf;
use std::time::Duration;

use scout_redact::printable;
use scout_sys::OsBytes;

use crate::process;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);

/// Git exports these to its hooks, where they would outrank the directory that we name, or change
/// what a path means.
const INHERITED_CONTEXT: [&str; 13] = [
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_DIR",
    "GIT_GLOB_PATHSPECS",
    "GIT_ICASE_PATHSPECS",
    "GIT_INDEX_FILE",
    "GIT_LITERAL_PATHSPECS",
    "GIT_NAMESPACE",
    "GIT_NOGLOB_PATHSPECS",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
    "GIT_SHALLOW_FILE",
    "GIT_WORK_TREE",
];

const ENVIRONMENT: [(&str, &str); 7] = [
    ("GIT_ALLOW_PROTOCOL", ""),
    ("GIT_GRAFT_FILE", "/dev/null/none"),
    ("GIT_NO_LAZY_FETCH", "1"),
    ("GIT_NO_REPLACE_OBJECTS", "1"),
    ("GIT_OPTIONAL_LOCKS", "0"),
    ("GIT_TERMINAL_PROMPT", "0"),
    ("LC_ALL", "C"),
];

const SETTINGS: [&str; 5] = [
    "core.commitGraph=false",
    "core.fsmonitor=false",
    "core.hooksPath=/dev/null",
    "core.useReplaceRefs=false",
    "log.showSignature=false",
];

/// Why git gave no usable answer.
#[derive(Debug, thiserror::Error)]
pub enum GitError {
    /// Git is missing, or passed the limit on time or output.
    #[error("cannot run git: {0}")]
    Unfinished(#[from] io::Error),
    /// Git ran, and failed.
    #[error("git failed: {}", if stderr.is_empty() { "it gave no reason" } else { stderr })]
    Failed {
        /// Its exit status. None after a signal.
        code: Option<i32>,
        /// One printable line, not yet redacted.
        stderr: String,
    },
    /// Git succeeded, but printed something unexpected.
    #[error("git's output is not in the form that was asked for")]
    Unparseable,
}

/// Git, as run in one directory.
#[derive(Debug, Clone)]
pub struct Git {
    directory: PathBuf,
    timeout: Duration,
    options: Vec<OsString>,
    environment: Vec<(&'static str, OsString)>,
}

impl Git {
    /// Each command gets 30 seconds.
    pub fn new(directory: impl Into<PathBuf>) -> Self {
        Self {
            directory: directory.into(),
            timeout: DEFAULT_TIMEOUT,
            options: Vec::new(),
            environment: Vec::new(),
        }
    }

    /// Gives each command this long instead.
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// Sets a variable for each command.
    pub fn with_env(mut self, name: &'static str, value: impl Into<OsString>) -> Self {
        self.environment.push((name, value.into()));
        self
    }

    /// Switches off the content filters that `.gitattributes` can call on when a command reads the
    /// working tree.
    pub fn without_filters(mut self) -> Result<Self, GitError> {
        const EMPTY: &str = "FRONTIER_SCOUT_EMPTY";
        let keys = self.run(["config", "--list", "--name-only", "-z"])?;
        for key in keys
            .split(|byte| *byte == 0)
            .filter(|key| key.starts_with(b"filter."))
        {
            // Unlike `-c`, this form copes with `=` in a filter's name.
            let option = [b"--config-env=", key, b"=", EMPTY.as_bytes()].concat();
            self.options.push(OsStr::from_bytes(&option).to_owned());
        }
        Ok(self.with_env(EMPTY, ""))
    }

    /// The standard output of a command that must exit 0.
    pub fn run(&self, args: impl IntoIterator<Item: AsRef<OsStr>>) -> Result<Vec<u8>, GitError> {
        self.run_with_input(args, &[])
    }

    /// The output as text without its final newline, for ids and ref names.
    pub fn text(&self, args: impl IntoIterator<Item: AsRef<OsStr>>) -> Result<String, GitError> {
        Ok(String::from_utf8_lossy(self.run(args)?.trim_ascii_end()).into_owned())
    }

    /// Like [`text`](Self::text), for a command that says "there is none" by exit status 1.
    pub fn text_if_found(
        &self,
        args: impl IntoIterator<Item: AsRef<OsStr>>,
    ) -> Result<Option<String>, GitError> {
        match self.text(args) {
            Ok(text) => Ok(Some(text)),
            Err(GitError::Failed { code: Some(1), .. }) => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// The id of the object that `name` stands for, or None if there is no such name.
    pub fn resolve(&self, name: &str) -> Result<Option<String>, GitError> {
        self.text_if_found(["rev-parse", "--quiet", "--verify", name])
    }

    /// Like [`run`](Self::run), with this standard input.
    pub fn run_with_input(
        &self,
        args: impl IntoIterator<Item: AsRef<OsStr>>,
        input: &[u8],
    ) -> Result<Vec<u8>, GitError> {
        let mut command = process::system_tool("git");
        for name in INHERITED_CONTEXT {
            command.env_remove(name);
        }
        command
            .envs(ENVIRONMENT)
            .envs(self.environment.iter().cloned());
        command
            .arg("-C")
            .arg(&self.directory)
            .args(SETTINGS.iter().flat_map(|setting| ["-c", setting]));
        let output = process::output(command.args(&self.options).args(args), input, self.timeout)?;
        if output.status.success() {
            return Ok(output.stdout);
        }
        let mut lines = output.stderr.split(|byte| *byte == b'\n');
        let cause = lines
            .clone()
            .find(|line| line.starts_with(b"fatal: ") || line.starts_with(b"error: "));
        let stderr = printable(cause.or_else(|| lines.next()).unwrap_or_default());
        Err(GitError::Failed {
            code: output.status.code(),
            stderr,
        })
    }
}
