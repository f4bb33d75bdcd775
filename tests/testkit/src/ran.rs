//! What a finished program left behind.

use std::process::Output;

use serde_json::Value;

/// A program's exit code and output.
#[derive(Debug)]
pub struct Ran {
    /// -1 when a signal ended it.
    pub code: i32,
    /// Its standard output.
    pub stdout: String,
    /// Its standard error.
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self {
            code: output.status.code().unwrap_or(-1),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }
}

impl Ran {
    /// Asserts that it succeeded.
    #[track_caller]
    pub fn ok(self) -> Self {
        self.exits(0)
    }

    /// Asserts its exit code.
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(
            self.code, code,
            "stdout: {}\nstderr: {}",
            self.stdout, self.stderr
        );
        self
    }

    /// Asserts that either output stream holds this text.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        let Self { stdout, stderr, .. } = &self;
        assert!(
            stdout.contains(text) || stderr.contains(text),
            "no {text:?} in\nstdout: {stdout}\nstderr: {stderr}"
        );
        self
    }

    /// Its standard output, parsed.
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error} in {self:?}"))
    }

    /// What Claude Code takes a hook to have decided: `allow`, `ask`, `deny`, or `none` when it is
    /// left to decide.
    #[track_caller]
    pub fn decision(&self) -> String {
        match self.code {
            2 => "deny".to_owned(),
            0 if self.stdout.is_empty() => "none".to_owned(),
            0 => self.json()["hookSpecificOutput"]["permissionDecision"]
                .as_str()
                .unwrap_or("none")
                .to_owned(),
            _ => panic!("the hook failed: {self:?}"),
        }
    }
}
