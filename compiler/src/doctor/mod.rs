//! Checks that a checkout is guarded, and proves it by running the hook.

mod levels;
mod machine;
mod programs;
mod second_opinion;

use std::path::Path;

use scout_agents::claude::hooks;
use scout_agents::claude::places::SETTINGS_FILE;
use scout_policy::lock::Lock;
use scout_policy::{DecisionModel, LoadedPolicy, Mode, PolicyError};
use scout_proto::layout::{LOCK_FILE, POLICY_FILE, WORKFLOW_FILE};
use scout_receipts::{Journal, Store};
use scout_repo::Checkout;
use serde::Serialize;

use self::levels::Levels;
use crate::compile::{self, Options};

const COMPILE: &str = "run `frontier-scout compile`";
const RUN_AGAIN: &str = "and run `frontier-scout doctor` again";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Pass,
    Warn,
    Fail,
}

#[derive(Debug, Serialize)]
pub struct Check {
    pub name: &'static str,
    pub status: Status,
    /// Unless the check passed, this ends with the mend.
    pub detail: String,
}

type Finding = (Status, String);

fn pass(detail: impl Into<String>) -> Finding {
    (Status::Pass, detail.into())
}

fn warn(fault: impl Into<String>, mend: &str) -> Finding {
    (Status::Warn, format!("{}; {mend}", fault.into()))
}

fn fail(fault: impl Into<String>, mend: &str) -> Finding {
    (Status::Fail, format!("{}; {mend}", fault.into()))
}

/// `build` is the build id that the other binaries must share.
pub fn examine(checkout: &Checkout, user_settings: &Path, build: &str) -> Vec<Check> {
    let loaded = LoadedPolicy::read(&checkout.root.join(POLICY_FILE));
    let policy = loaded.as_ref().ok();
    let lock = Lock::read(&checkout.root.join(LOCK_FILE));
    let levels = Levels::read(&checkout.root, user_settings);
    let is_sandboxed = hooks::is_sandboxed();
    let findings = [
        ("policy", Some(policy_file(&loaded))),
        (
            "lock",
            Some(
                lock.as_ref()
                    .map_or_else(|it| fail(it.to_string(), COMPILE), |_| pass(LOCK_FILE)),
            ),
        ),
        ("settings", Some(levels.project_file())),
        ("hooks", Some(levels.project_hooks())),
        ("workflow", Some(workflow(checkout))),
        (
            "policy-lock-match",
            policy
                .zip(lock.as_ref().ok())
                .map(|(policy, lock)| lock_matches(policy, lock)),
        ),
        (
            "policy-settings-match",
            policy.and_then(|policy| settings_match(checkout, policy)),
        ),
        ("other-settings", Some(levels.other_files())),
        ("hooks-enabled", Some(levels.hooks_enabled())),
        ("user-hooks", Some(levels.subdirectory_cover())),
        ("claude-code", Some(programs::claude_code())),
        ("binaries", Some(programs::same_build(build))),
        (
            "probe",
            (levels.holds_our_exact_hook() && !is_sandboxed).then(|| programs::probe(checkout)),
        ),
        (
            "decision-model",
            policy
                .and_then(|policy| policy.policy().decision_model.as_ref())
                .map(model_key),
        ),
        (
            "journal",
            (scout_agents::has_opted_in(&checkout) && !is_sandboxed).then(|| journal(checkout)),
        ),
        ("receipts", Some(receipts(checkout))),
        ("git", Some(machine::git(checkout))),
        ("state", (!is_sandboxed).then(machine::state_directory)),
        ("sandbox", is_sandboxed.then(machine::sandbox)),
    ];
    let check = |(name, finding): (_, Option<Finding>)| {
        finding.map(|(status, detail)| Check {
            name,
            status,
            detail,
        })
    };
    findings.into_iter().filter_map(check).collect()
}

fn policy_file(loaded: &Result<LoadedPolicy, PolicyError>) -> Finding {
    match loaded {
        Ok(policy) if policy.policy().mode == Mode::Observe => warn(
            "`mode` is `observe`, so calls are recorded but not gated",
            &format!("when the trial is over, remove that key and {COMPILE}"),
        ),
        Ok(_) => pass(POLICY_FILE),
        Err(error) if error.is_missing() => (Status::Fail, error.to_string()),
        Err(error) => (
            Status::Fail,
            format!("{POLICY_FILE}: {error} (then {COMPILE})"),
        ),
    }
}

fn workflow(checkout: &Checkout) -> Finding {
    if checkout.root.join(WORKFLOW_FILE).is_file() {
        return pass(WORKFLOW_FILE);
    }
    warn(
        "no generated workflow checks pull requests",
        "run `frontier-scout compile --action-ref OWNER/REPO@SHA`",
    )
}

fn lock_matches(policy: &LoadedPolicy, lock: &Lock) -> Finding {
    if policy.answers_to(&lock.policy_sha256) {
        return pass("the lock is the policy's");
    }
    fail("drift: the policy has changed since it was locked", COMPILE)
}

/// Nothing when the settings are missing, which another check reports.
fn settings_match(checkout: &Checkout, policy: &LoadedPolicy) -> Option<Finding> {
    let settings = Some(checkout.root.join(SETTINGS_FILE)).filter(|settings| settings.exists())?;
    Some(match compile::plan(checkout, policy, &Options::default()) {
        Ok(plan) if plan.pending().all(|change| change.path != settings) => {
            pass("the settings follow from the policy")
        }
        Ok(_) if compile::holds_earlier_rules(&settings, policy) => {
            warn(compile::EARLIER_RULES, COMPILE)
        }
        Ok(_) => fail(
            format!("drift: the rules or hooks in {SETTINGS_FILE} are not those of the policy"),
            COMPILE,
        ),
        Err(error) => warn(error.to_string(), &format!("then {COMPILE}")),
    })
}

fn model_key(model: &DecisionModel) -> Finding {
    let variable = &model.key_env;
    if std::env::var_os(variable).is_some_and(|key| !key.is_empty()) {
        return pass(format!("{} is used, and {variable} is set", model.model));
    }
    warn(
        format!("{variable} is not set, so the model is not asked"),
        &format!("`export {variable}` with your key"),
    )
}

fn journal(checkout: &Checkout) -> Finding {
    match Journal::open(&checkout.main_root).probe() {
        Ok(()) => pass("receipts can be written"),
        Err(error) => fail(
            format!("{error}, so every call would ask"),
            &format!("make it a writable directory (`chmod -R u+rwX .frontier-scout`) {RUN_AGAIN}"),
        ),
    }
}

fn receipts(checkout: &Checkout) -> Finding {
    let counted = Store::open(&checkout.main_root).and_then(|store| {
        store
            .all()?
            .try_fold(0, |count, entry| Ok(count + usize::from(entry?.is_some())))
    });
    match counted {
        Ok(count) => pass(format!("{count} local receipt(s)")),
        Err(error) => warn(
            format!("the receipts cannot be read: {error}"),
            "run `chmod -R u+rwX .frontier-scout`",
        ),
    }
}
