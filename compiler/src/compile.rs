//! Works out the files that follow from a policy, and how to take them away again.

use std::path::{Path, PathBuf};

use scout_agents::claude::hooks;
use scout_agents::claude::places::{MANAGED_SETTINGS_FILE, SETTINGS_FILE};
use scout_policy::lock::Lock;
use scout_policy::{LoadedPolicy, Mode, Policy};
use scout_proto::layout::{LOCK_FILE, WORKFLOW_FILE};
use scout_repo::plan::{Change, Edit, Plan, read_if_present};
use scout_repo::{Checkout, FileError};
use serde_json::{Value, json};

use crate::legacy::{self, Legacy};
use crate::rules::{self, Rules};
use crate::settings::{ALLOW, ASK, DENY, Place, Settings};
use crate::workflow::{self, ActionRef, Origin};

const MCP_SERVERS: Place = &["allowedMcpServers"];
const ONLY_MANAGED_SERVERS: &str = "allowManagedMcpServersOnly";

#[derive(Default)]
pub struct Options {
    /// Where everything but the lock goes, in place of the checkout's root.
    pub out: Option<PathBuf>,
    pub action_ref: Option<ActionRef>,
}

pub fn plan(
    checkout: &Checkout,
    policy: &LoadedPolicy,
    options: &Options,
) -> Result<Plan, FileError> {
    let out = options.out.as_deref().unwrap_or(&checkout.root);
    let mut plan = Plan::default();
    let legacy = Legacy::find(&checkout.root, out);
    let mut settings = Settings::open(&out.join(SETTINGS_FILE))?;
    if legacy.hand_over(&mut settings)
        || legacy.wrote_the_lock() && !hooks::gates_every_call(settings.value())
    {
        plan.notices.push(
            "This replaces the hooks and rules of 2.2.0. Restart any running Claude Code."
                .to_owned(),
        );
        plan.no_longer_in_scope = legacy::no_longer_in_scope(&checkout.root, policy);
    }
    set_rules(&mut settings, &Rules::of(policy.policy()))?;
    settings.add_hooks(|hook| legacy.owns_hook(hook))?;
    plan.warnings.extend(settings.fatal_fault());

    let mut managed = Settings::open(&out.join(MANAGED_SETTINGS_FILE))?;
    legacy::clear_managed(&mut managed);
    managed.add_hooks(|_| false)?;
    set_mcp_servers(&mut managed, &managed_servers(policy.policy(), &mut plan))?;
    plan.changes
        .extend([settings.into_change(), managed.into_change()]);

    add_workflow(
        out.join(WORKFLOW_FILE),
        options.action_ref.clone(),
        &mut plan,
    )?;
    plan.changes
        .extend(legacy.files().into_iter().map(Change::removal));
    // The lock comes last, so that it never vouches for a run that failed half way.
    plan.changes.push(lock(checkout, policy)?);
    Ok(plan)
}

/// Why settings that release 3.0.0 compiled are worth compiling again.
pub const EARLIER_RULES: &str = "the settings hold the rules of release 3.0.0, which guard but do not suit Claude Code's sandbox";

/// Whether this file is what release 3.0.0 compiled from the policy. Such settings are no drift.
pub fn holds_earlier_rules(settings_file: &Path, policy: &LoadedPolicy) -> bool {
    let Ok(mut settings) = Settings::open(settings_file) else {
        return false;
    };
    let our_asks = settings.our_items(ASK);
    let mut rules = Rules::of(policy.policy());
    if rules.ask.is_empty() || our_asks.iter().any(|rule| rule == rules::LEAVES_SANDBOX) {
        return false;
    }
    rules.ask.retain(|rule| rule != rules::LEAVES_SANDBOX);
    // The hook overrules an allow rule, so it does not matter which of them that release chose.
    rules.allow = settings.our_items(ALLOW);
    let compiled = set_rules(&mut settings, &rules).and_then(|()| settings.add_hooks(|_| false));
    compiled.is_ok() && settings.into_change().edit == Edit::Keep
}

fn lock(checkout: &Checkout, policy: &LoadedPolicy) -> Result<Change, FileError> {
    let path = checkout.root.join(LOCK_FILE);
    let edit = match Lock::read(&path) {
        Ok(lock) if lock.policy_sha256 == policy.hash() => Edit::Keep,
        Err(_) if path.is_symlink() => {
            return Err(FileError::Unusable {
                path,
                fault: "is a symlink to something other than a lock".to_owned(),
            });
        }
        _ => Edit::Write(Lock::render(policy.hash())),
    };
    Ok(Change { path, edit })
}

fn add_workflow(
    path: PathBuf,
    requested: Option<ActionRef>,
    plan: &mut Plan,
) -> Result<(), FileError> {
    const HOW: &str = "run `frontier-scout compile --action-ref OWNER/REPO@SHA`, naming a copy of this tool on GitHub";
    let Some(text) = read_if_present(&path)? else {
        let notice = match requested.or_else(ActionRef::embedded) {
            Some(action) => {
                plan.changes
                    .push(Change::from_to(path, None, workflow::render(&action)));
                "The pull request that first adds the policy reports POLICY_LOCK_MISSING."
                    .to_owned()
            }
            None => format!("No CI workflow was written. For one, {HOW}."),
        };
        plan.notices.push(notice);
        return Ok(());
    };
    let whose = match workflow::origin(&text) {
        Origin::Ours(pinned) => {
            let repinned = workflow::repin(&text, &pinned, requested.as_ref().unwrap_or(&pinned));
            plan.changes
                .push(Change::from_to(path, Some(&text), repinned));
            let missing = workflow::missing_for_reviews(&text);
            if !missing.is_empty() {
                plan.notices.push(format!(
                    "{WORKFLOW_FILE} misses reviews. To count them, pin this release with `--action-ref`, and edit it: {}.",
                    missing.join("; ")
                ));
            }
            return Ok(());
        }
        Origin::Python => "runs the Python 2.2.0",
        Origin::Foreign => "was not generated",
    };
    plan.notices.push(format!(
        "{WORKFLOW_FILE} {whose}, and is left alone. To replace it, delete it and {HOW}."
    ));
    Ok(())
}

fn set_rules(settings: &mut Settings, rules: &Rules) -> Result<(), FileError> {
    settings.set_items(ALLOW, &rules.allow)?;
    settings.set_items(ASK, &rules.ask)?;
    settings.set_items(DENY, &rules.deny)
}

/// All of the allowlist or none of it, because a managed list blocks every server that it leaves out.
fn managed_servers(policy: &Policy, plan: &mut Plan) -> Vec<Value> {
    let mut names = policy.mcp_server_allowlist.clone();
    if let Some(name) = names
        .iter()
        .find(|name| !name.chars().all(rules::is_name_character))
    {
        plan.notices.push(format!(
            "{MANAGED_SETTINGS_FILE} leaves MCP servers to the hook: managed settings cannot spell the name `{name}`."
        ));
        return Vec::new();
    }
    names.sort();
    names.dedup();
    names
        .iter()
        .filter(|_| policy.mode == Mode::Enforce)
        .map(|name| json!({"serverName": name}))
        .collect()
}

fn set_mcp_servers(managed: &mut Settings, servers: &[Value]) -> Result<(), FileError> {
    let has_list = |managed: &Settings| {
        MCP_SERVERS
            .iter()
            .all(|key| managed.value().get(key).is_some())
    };
    let had_list = has_list(managed);
    managed.set_items(MCP_SERVERS, servers)?;
    if has_list(managed) != had_list {
        managed.set(ONLY_MANAGED_SERVERS, (!had_list).then_some(true.into()));
    }
    Ok(())
}

/// Takes back all that [`plan`] added. The policy and the receipts stay.
pub fn plan_removal(checkout: &Checkout) -> Result<Plan, FileError> {
    let root = &checkout.root;
    let mut settings = Settings::open(&root.join(SETTINGS_FILE))?;
    set_rules(&mut settings, &Rules::default())?;
    settings.remove_hooks()?;
    let mut plan = Plan::from(settings.into_change());

    let mut managed = Settings::open(&root.join(MANAGED_SETTINGS_FILE))?;
    set_mcp_servers(&mut managed, &[])?;
    managed.remove_hooks()?;
    plan.changes.push(managed.into_change());

    let (workflow, lock) = (root.join(WORKFLOW_FILE), root.join(LOCK_FILE));
    let origin = read_if_present(&workflow)?.map(|text| workflow::origin(&text));
    if matches!(origin, Some(Origin::Ours(_))) {
        plan.changes.push(Change::removal(workflow));
    }
    if origin == Some(Origin::Python) {
        plan.notices.push(format!(
            "{WORKFLOW_FILE} runs the Python 2.2.0, which needs {LOCK_FILE}, so both stay."
        ));
    } else if Lock::read(&lock).is_ok() && !Legacy::find(root, root).wrote_the_lock() {
        plan.changes.push(Change::removal(lock));
    }
    Ok(plan)
}

/// Puts our hooks, and no rule, in the user's own settings.
pub fn plan_for_user(user_settings: &Path) -> Result<Plan, FileError> {
    let mut settings = Settings::open(user_settings)?;
    settings.add_hooks(|_| false)?;
    Ok(Plan {
        warnings: settings.fatal_fault().into_iter().collect(),
        ..settings.into_change().into()
    })
}

pub fn plan_removal_for_user(user_settings: &Path) -> Result<Plan, FileError> {
    let mut settings = Settings::open(user_settings)?;
    settings.remove_hooks()?;
    Ok(settings.into_change().into())
}

/// Whether the user's own settings hold our hooks.
pub fn is_installed_for_user(user_settings: &Path) -> bool {
    Settings::open(user_settings).is_ok_and(|settings| hooks::gates_every_call(settings.value()))
}
