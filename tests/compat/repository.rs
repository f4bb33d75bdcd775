//! The repository in which a release's fixtures were recorded, made again.

use std::fs;
use std::path::{Path, PathBuf};

use scout_testkit::{POLICY_FILE, Sandbox, run};
use serde_json::Value;

pub(crate) const LOCK_FILE: &str = "policy.lock.json";
pub(crate) const WORKFLOW_FILE: &str = ".github/workflows/frontier-scout-verify.yml";
/// The protected file that the journal and the approval speak of.
pub(crate) const PROTECTED_FILE: &str = ".github/workflows/ci.yml";

/// Each fixture that lies in the working tree, with its place there.
#[rustfmt::skip]
const PLACES: [(&str, &str); 13] = [
    ("policy.json", POLICY_FILE),
    ("lock.json", LOCK_FILE),
    ("project-hooks.json", ".claude/settings.json"),
    ("managed-hooks.json", "managed-settings.json"),
    ("workflow.yml", WORKFLOW_FILE),
    ("codex-hooks.json", ".codex/hooks.json"),
    ("codex-config.toml", ".codex/config.toml"),
    ("codex-rules.txt", ".codex/rules/frontier-scout.rules"),
    ("copilot-hooks.json", ".github/hooks/frontier-scout.json"),
    ("copilot-setup.yml", ".github/workflows/copilot-setup-steps.yml"),
    ("cursor-hooks.json", ".cursor/hooks.json"),
    ("gemini-hooks.json", ".gemini/settings.json"),
    ("opencode-plugin.txt", ".opencode/plugins/frontier-scout.js"),
];

/// A past release, by the name of its fixtures' directory.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Release(&'static str);

/// The first release with layers, and with agents other than Claude Code.
pub(crate) const V3_1_0: Release = Release("3.1.0");
pub(crate) const RELEASES: [Release; 2] = [Release("3.0.0"), V3_1_0];

pub(crate) fn parse(fixture: &str) -> Value {
    serde_json::from_str(fixture).unwrap()
}

impl Release {
    pub(crate) fn path(self, name: &str) -> PathBuf {
        let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/compat");
        fixtures.join(self.0).join(name)
    }

    pub(crate) fn text(self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn json(self, name: &str) -> Value {
        parse(&self.text(name))
    }

    /// The hash that this release gave its policy.
    pub(crate) fn policy_hash(self) -> Value {
        self.json("lock.json")["policy_sha256"].clone()
    }

    /// The fixtures that this release left in the working tree, with their places.
    pub(crate) fn places(self) -> impl Iterator<Item = (&'static str, &'static str)> {
        PLACES
            .into_iter()
            .filter(move |(name, _)| self.path(name).exists())
    }

    /// A repository that this release set up, on a new branch named `change`.
    pub(crate) fn repository(self) -> Sandbox {
        let sandbox = Sandbox::new();
        // The approval names the root commit, whose id depends on its date.
        let mut root_commit = sandbox.command("git");
        root_commit
            .args(["commit", "-q", "--allow-empty", "-m", "Root"])
            .env("GIT_AUTHOR_DATE", "2026-01-01T00:00:00Z")
            .env("GIT_COMMITTER_DATE", "2026-01-01T00:00:00Z");
        run(&mut root_commit, "").ok();

        sandbox.write("src/main.rs", "fn main() {}\n");
        sandbox.write(PROTECTED_FILE, "on: push\n");
        for (name, place) in self.places() {
            sandbox.write(place, self.text(name));
        }
        sandbox.commit("Guard");
        sandbox.write(".git/info/exclude", ".frontier-scout/\n");
        sandbox.git(&["switch", "-qc", "change"]);
        sandbox
    }
}
