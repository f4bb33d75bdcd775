//! The decision model, through the real shim and daemon, against a mock on loopback.
#![cfg(test)]

mod decisions;
mod failures;
mod key;
mod mock;
mod outages;

use scout_testkit::{Sandbox, run};
use serde_json::{Value, json};

use crate::mock::Mock;

const KEY: &str = "made-up-key-for-tests";
const LISTED: &str = "pytest -q";
const UNLISTED: &str = "frobnicate --list";

struct Guarded {
    sandbox: Sandbox,
    mock: Mock,
    /// The hook's environment.
    variables: Vec<(&'static str, String)>,
}

/// The hook's decision, and the receipt that it left.
struct Outcome {
    decision: String,
    receipt: Value,
}

impl Guarded {
    fn new() -> Self {
        Self::by(Mock::start())
    }

    fn by(mock: Mock) -> Self {
        let guarded = Self {
            sandbox: Sandbox::new(),
            mock,
            variables: vec![("TYPESAFE_API_KEY", KEY.to_owned())],
        };
        guarded.configure(&json!({}));
        guarded
    }

    /// A policy that names the mock, with a deadline that a busy machine meets. `settings` override
    /// the model's.
    fn policy(&self, settings: &Value) -> Value {
        let mut model = json!({"base_url": self.mock.url, "timeout_seconds": 30});
        model
            .as_object_mut()
            .unwrap()
            .extend(settings.as_object().unwrap().clone());
        json!({
            "allowed_shell_commands": ["pytest"],
            "blocked_shell_commands": ["rm -rf"],
            "allowed_file_globs": ["src/**"],
            "protected_file_globs": ["infra/**"],
            "approval_gates": ["credential"],
            "decision_model": model,
        })
    }

    fn configure(&self, settings: &Value) {
        self.sandbox.write_policy(&self.policy(settings));
    }

    fn call(&self, tool: &str, input: &Value) -> Outcome {
        let event = self.sandbox.pre_tool_use(tool, input);
        let ran = run(
            self.sandbox
                .command("frontier-scout-hook")
                .envs(self.variables.clone()),
            event.to_string(),
        );
        assert!(!ran.stdout.contains(KEY) && !ran.stderr.contains(KEY));
        let receipt = self
            .sandbox
            .receipts()
            .into_iter()
            .find(|it| it["tool_use_id"] == event["tool_use_id"]);
        Outcome {
            decision: ran.decision(),
            receipt: receipt.unwrap(),
        }
    }

    fn bash(&self, command: &str) -> Outcome {
        self.call("Bash", &json!({"command": command}))
    }
}

impl Outcome {
    /// Such as `allow relaxed`, or `deny unconsulted`.
    fn summary(&self) -> String {
        format!(
            "{} {}",
            self.decision,
            self.receipt["decision_model"]["applied"]
                .as_str()
                .unwrap_or("unconsulted")
        )
    }

    /// For an unlisted command, which must then go on asking.
    #[track_caller]
    fn is_unavailable(&self, cause: &str) {
        assert_eq!(self.summary(), "ask unavailable", "{cause}");
        let reason = self.receipt["decision_model"]["reason"].as_str().unwrap();
        assert!(reason.contains(cause), "no {cause:?} in {reason:?}");
    }
}
