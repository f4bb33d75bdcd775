//! Puts a baseline, personal rules and grants in force, as a team's machine has them.

use std::process::Command;

use anyhow::{Context, Result, ensure};
use scout_proto::environment::BASELINE_VARIABLE;
use scout_testkit::run;
use serde_json::{Value, json};

use crate::Subject;

const GRANTS: usize = 50;
pub(crate) const BASELINE_FILE: &str = "baseline.json";

/// The policy, with personal rules and grants switched on.
pub(crate) fn switched_on(policy: &[u8]) -> Result<Vec<u8>> {
    let mut policy: Value = serde_json::from_slice(policy)?;
    let keys = policy.as_object_mut().context("the policy is no object")?;
    for key in ["personal_rules", "remember_approvals"] {
        keys.insert(key.to_owned(), true.into());
    }
    Ok(policy.to_string().into_bytes())
}

/// Writes the baseline, adds personal rules, and says yes to enough prompts.
pub(crate) fn put_in_force(subject: &Subject) -> Result<()> {
    let baseline = json!({
        "blocked_shell_commands": ["terraform destroy", "kubectl delete"],
        "protected_file_globs": ["deploy/**"],
    });
    std::fs::write(
        subject.sandbox.home.join(BASELINE_FILE),
        baseline.to_string(),
    )?;
    subject.scout(&["allow", "just dev"]);
    subject.scout(&["allow", "--host", "docs.example"]);
    for number in 0..GRANTS {
        let start = subject.bash_event(&format!("tool{number} serve"));
        ensure!(
            run(&mut subject.hook(), &start)
                .stdout
                .contains("also covers")
        );
        run(
            &mut subject.hook(),
            start.replace("PreToolUse", "PostToolUse"),
        );
    }
    let granted = run(&mut subject.hook(), subject.bash_event("tool0 serve"));
    ensure!(granted.decision() == "allow", "the grants are not in force");
    Ok(())
}

/// Gives a program the subject's baseline, if it has one.
pub(crate) fn name_baseline(subject: &Subject, command: &mut Command) {
    let baseline = subject.sandbox.home.join(BASELINE_FILE);
    if baseline.exists() {
        command.env(BASELINE_VARIABLE, baseline);
    }
}
