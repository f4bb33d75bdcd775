//! Checks that a checkout is guarded, and proves it by running the hook.
//!
//! This file checks the repository's own files, and has each agent check its set-up. `layers`,
//! `programs` and `machine` check what lies outside the repository.

mod layers;
mod machine;
mod programs;

use scout_agents::setup::health::{COMPILE, Diagnosis, RUN_AGAIN, fail, pass, warn};
pub use scout_agents::setup::health::{Check, Status};
use scout_agents::setup::hook_command;
use scout_policy::lock::Lock;
use scout_policy::{DecisionModel, LoadedPolicy, Mode, PolicyError};
use scout_proto::Agent;
use scout_proto::layout::{LOCK_FILE, POLICY_FILE, WORKFLOW_FILE};
use scout_receipts::{Journal, Store};
use scout_repo::Checkout;
use scout_repo::plan::read_if_present;

use crate::agents::Roster;
use crate::compile::{self, Options};

/// The checks of files that a repository has only once it has opted in.
const OF_THE_REPOSITORY: [&str; 5] = ["policy", "lock", "workflow", "settings", "hooks"];

/// Makes every check. `build` is the build id that the other binaries must share.
pub fn examine(checkout: &Checkout, build: &str) -> Vec<Check> {
    let loaded = LoadedPolicy::read(&checkout.root.join(POLICY_FILE));
    let policy = loaded.as_ref().ok();
    let lock = Lock::read(&checkout.root.join(LOCK_FILE));
    let lock_file = match &lock {
        Ok(_) => pass(LOCK_FILE),
        Err(error) => fail(error.to_string(), COMPILE),
    };
    let mut checks = vec![
        policy_file(&loaded).named("policy"),
        lock_file.named("lock"),
        workflow(checkout).named("workflow"),
    ];
    if let Some(policy) = policy {
        if let Ok(lock) = &lock {
            checks.push(lock_matches(policy, lock).named("policy-lock-match"));
        }
        checks.push(settings_match(checkout, policy).named("policy-settings-match"));
        if let Some(model) = &policy.policy().decision_model {
            checks.push(model_key(model).named("decision-model"));
        }
    }
    let binaries = programs::same_build(build).named("binaries");
    let is_installed = binaries.status == Status::Pass;
    checks.push(binaries);
    if is_installed {
        checks.push(programs::found_by_any_agent(build).named("hook-location"));
    }

    let environment = scout_agents::own_environment();
    let listed = policy.map_or_else(|| listed_in(lock.ok()), |it| it.policy().agents.clone());
    for agent in Roster::of(&checkout.root, &checkout.root, &listed).guarded() {
        checks.extend(scout_agents::adapter(agent).check_health(checkout, &environment));
    }

    if layers::has_only_a_baseline(checkout, &environment) {
        checks.retain(|check| !OF_THE_REPOSITORY.contains(&check.name));
        checks.insert(0, pass("none; the baseline alone applies").named("policy"));
    }
    checks.extend(layers::checks(checkout, &environment, policy));

    checks.push(receipts(checkout).named("receipts"));
    checks.push(machine::git(checkout).named("git"));
    if let Some(agent) = scout_agents::confining_agent() {
        checks.push(machine::sandbox(agent.title()).named("sandbox"));
        return checks;
    }
    if scout_agents::has_opted_in(checkout) {
        checks.push(journal(checkout).named("journal"));
    }
    checks.push(machine::state_directory().named("state"));
    checks
}

/// The agents to check when the policy cannot say.
fn listed_in(lock: Option<Lock>) -> Vec<Agent> {
    let targets = lock.map(|lock| lock.targets).filter(|it| !it.is_empty());
    targets.unwrap_or_else(|| vec![Agent::default()])
}

fn policy_file(loaded: &Result<LoadedPolicy, PolicyError>) -> Diagnosis {
    match loaded {
        Ok(policy) if policy.policy().mode == Mode::Observe => warn(
            "`mode` is `observe`, so calls are recorded but not gated",
            &format!("when the trial is over, remove that key and {COMPILE}"),
        ),
        Ok(_) => pass(POLICY_FILE),
        Err(error) if error.is_missing() => Diagnosis {
            status: Status::Fail,
            detail: error.to_string(),
        },
        Err(error) => Diagnosis {
            status: Status::Fail,
            detail: format!("{POLICY_FILE}: {error} (then {COMPILE})"),
        },
    }
}

fn workflow(checkout: &Checkout) -> Diagnosis {
    if checkout.root.join(WORKFLOW_FILE).is_file() {
        return pass(WORKFLOW_FILE);
    }
    warn(
        "no generated workflow checks pull requests",
        "run `frontier-scout compile --action-ref OWNER/REPO@SHA`",
    )
}

fn lock_matches(policy: &LoadedPolicy, lock: &Lock) -> Diagnosis {
    if policy.answers_to(&lock.policy_sha256) {
        return pass("the lock is the policy's");
    }
    fail("drift: the policy has changed since it was locked", COMPILE)
}

/// Fails wherever `compile --check` would for an agent's files.
fn settings_match(checkout: &Checkout, policy: &LoadedPolicy) -> Diagnosis {
    let plan = match compile::plan_agents(checkout, policy, &Options::default()) {
        Ok(plan) => plan,
        Err(error) => return warn(error.to_string(), &format!("then {COMPILE}")),
    };
    let (earlier, drifted): (Vec<_>, Vec<_>) = plan.pending().partition(|change| {
        let text = read_if_present(&change.path).ok().flatten();
        text.is_some_and(|text| hook_command::has_earlier_lines(&text))
    });
    if let Some(change) = drifted.first() {
        let file = change
            .path
            .strip_prefix(&checkout.root)
            .unwrap_or(&change.path);
        let fault = format!(
            "drift: the rules or hooks in {} are not those of the policy",
            file.display()
        );
        return fail(fault, COMPILE);
    }
    if !earlier.is_empty() {
        let fault = "an earlier release compiled the hooks, which fail on Windows";
        return warn(fault, COMPILE);
    }
    pass("the settings follow from the policy")
}

fn model_key(model: &DecisionModel) -> Diagnosis {
    let variable = &model.key_env;
    if std::env::var_os(variable).is_some_and(|key| !key.is_empty()) {
        return pass(format!("{} is used, and {variable} is set", model.model));
    }
    warn(
        format!("{variable} is not set, so the model is not asked"),
        &format!("`export {variable}` with your key"),
    )
}

fn journal(checkout: &Checkout) -> Diagnosis {
    match Journal::open(&checkout.main_root).probe() {
        Ok(()) => pass("receipts can be written"),
        Err(error) => fail(
            format!("{error}, so every call would ask"),
            &format!("make it a writable directory (`chmod -R u+rwX .frontier-scout`) {RUN_AGAIN}"),
        ),
    }
}

fn receipts(checkout: &Checkout) -> Diagnosis {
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
