//! A repository with a policy on `main` and a branch checked out, and what the verifier says about
//! it.

use std::path::PathBuf;

use scout_policy::LoadedPolicy;
use scout_policy::lock::Lock;
use scout_proto::layout::LOCK_FILE;
use scout_testkit::{POLICY_FILE, Ran, Sandbox, run};
use serde_json::{Value, json};

pub(crate) const WORKFLOW: &str = ".github/workflows/ci.yml";

pub(crate) fn project_root() -> PathBuf {
    env!("CARGO_MANIFEST_DIR").into()
}

/// The usual policy, with `more` added to it.
pub(crate) fn policy_with(more: &Value) -> Value {
    let mut policy = json!({
        "allowed_file_globs": ["src/**", "frontier-scout-receipts/*.json"],
        "protected_file_globs": ["infra/**", ".github/workflows/**"],
    });
    policy
        .as_object_mut()
        .unwrap()
        .extend(more.as_object().unwrap().clone());
    policy
}

pub(crate) fn branched(more_policy: &Value, files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.lock(&policy_with(more_policy));
    for (path, text) in [("src/a", "one"), (WORKFLOW, "two")].iter().chain(files) {
        sandbox.write(path, text);
    }
    sandbox.commit("base");
    sandbox.git(&["checkout", "-q", "-b", "feature"]);
    sandbox
}

pub(crate) fn usual() -> Sandbox {
    branched(&json!({}), &[])
}

pub(crate) trait Steps {
    /// Writes the policy and its lock.
    fn lock(&self, policy: &Value);
    fn policy_hash(&self) -> Value;
    fn change(&self, path: &str, text: &str);
    /// Commits on `main` whatever `edit` does, and comes back.
    fn on_main(&self, edit: impl FnOnce());
    fn sh(&self, script: &str) -> Ran;
    /// Runs the verifier against `main`, unless `args` name another base.
    fn verify(&self, args: &[&str]) -> Ran;
    fn evidence(&self, args: &[&str]) -> Value;
}

impl Steps for Sandbox {
    fn lock(&self, policy: &Value) {
        self.write_policy(policy);
        self.write(
            LOCK_FILE,
            Lock::render(LoadedPolicy::read(&self.path(POLICY_FILE)).unwrap().hash()),
        );
    }

    fn policy_hash(&self) -> Value {
        self.read_json(LOCK_FILE)["policy_sha256"].clone()
    }

    fn change(&self, path: &str, text: &str) {
        self.write(path, text);
        self.commit("change");
    }

    fn on_main(&self, edit: impl FnOnce()) {
        let branch = self.git(&["branch", "--show-current"]);
        self.git(&["checkout", "-q", "main"]);
        edit();
        self.commit("on main");
        self.git(&["checkout", "-q", &branch]);
    }

    #[track_caller]
    fn sh(&self, script: &str) -> Ran {
        run(self.command("bash").args(["-euc", script]), "").ok()
    }

    fn verify(&self, args: &[&str]) -> Ran {
        run(
            self.command("frontier-scout-verify")
                .arg("--base=main")
                .args(args),
            "",
        )
    }

    #[track_caller]
    fn evidence(&self, args: &[&str]) -> Value {
        let ran = self.verify(&[args, &["--json"]].concat());
        let evidence = ran.json();
        ran.exits(i32::from(evidence["ok"] != true));
        evidence
    }
}

/// The verdict and then the reason codes, as words.
pub(crate) fn outcome(evidence: &Value) -> String {
    let words = [&evidence["verdict"]]
        .into_iter()
        .chain(evidence["reason_codes"].as_array().unwrap());
    words
        .map(|word| word.as_str().unwrap())
        .collect::<Vec<_>>()
        .join(" ")
}

/// One field of each finding with this code.
pub(crate) fn findings<'a>(evidence: &'a Value, code: &str, field: &str) -> Vec<&'a str> {
    let matching = evidence["findings"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|finding| finding["code"] == code);
    matching
        .map(|finding| finding[field].as_str().unwrap())
        .collect()
}
