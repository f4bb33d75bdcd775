//! Works out the files that follow from a policy, and how to take them away again.

use std::path::{Path, PathBuf};

use scout_proto::Checkout;
use scout_proto::layout::{LOCK_FILE, MANAGED_SETTINGS_FILE, SETTINGS_FILE};
use scout_proto::lock::Lock;
use scout_proto::policy::{LoadedPolicy, Mode, Policy};
use serde_json::{Value, json};

use crate::legacy::{self, Legacy};
use crate::rules::{self, Rules};
use crate::settings::{ALLOW, ASK, DENY, Place, Settings};
use crate::{Change, Edit, Error, Plan};

const MCP_SERVERS: Place = &["allowedMcpServers"];
const ONLY_MANAGED_SERVERS: &str = "allowManagedMcpServersOnly";

#[derive(Default)]
pub struct Options {
    /// Where everything but the lock goes, in place of the checkout's root.
    pub out: Option<PathBuf>,
}

pub fn plan(checkout: &Checkout, policy: &LoadedPolicy, options: &Options) -> Result<Plan, Error> {
    let out = options.out.as_deref().unwrap_or(&checkout.root);
    let mut plan = Plan::default();
    let legacy = Legacy::in_directory(out);
    let mut settings = Settings::open(&out.join(SETTINGS_FILE))?;
    let mut managed = Settings::open(&out.join(MANAGED_SETTINGS_FILE))?;
    if legacy.wrote(&settings) {
        legacy::claim_rules(&mut settings, policy.policy());
    }
    legacy::clear_managed(&mut managed);

    set_rules(&mut settings, &Rules::of(policy.policy()))?;
    settings.add_hooks(|hook| legacy.owns_hook(hook))?;
    managed.add_hooks(|_| false)?;
    set_mcp_servers(&mut managed, &managed_servers(policy.policy(), &mut plan))?;
    plan.changes.extend([settings.into_change(), managed.into_change()]);
    legacy.files().into_iter().for_each(|path| plan.add(path, Edit::Remove));
    // The lock comes last, so that it never vouches for a run that failed half way.
    plan.changes.push(lock(checkout, policy));
    Ok(plan)
}

fn lock(checkout: &Checkout, policy: &LoadedPolicy) -> Change {
    let path = checkout.root.join(LOCK_FILE);
    let is_current = Lock::read(&path).is_ok_and(|lock| lock.policy_sha256 == policy.hash());
    Change { path, edit: if is_current { Edit::Keep } else { Edit::Write(Lock::render(policy.hash())) } }
}

fn set_rules(settings: &mut Settings, rules: &Rules) -> Result<(), Error> {
    settings.set_items(ALLOW, &rules.allow)?;
    settings.set_items(ASK, &rules.ask)?;
    settings.set_items(DENY, &rules.deny)
}

/// All of the allowlist or none of it, because a managed list blocks every server that it leaves out.
fn managed_servers(policy: &Policy, plan: &mut Plan) -> Vec<Value> {
    let mut names = policy.mcp_server_allowlist.clone();
    if let Some(name) = names.iter().find(|name| !name.chars().all(rules::is_name_character)) {
        plan.notices.push(format!(
            "{MANAGED_SETTINGS_FILE} leaves MCP servers to the hook: managed settings cannot spell the name `{name}`"
        ));
        return Vec::new();
    }
    names.sort();
    names.dedup();
    names.iter().filter(|_| policy.mode == Mode::Enforce).map(|name| json!({"serverName": name})).collect()
}

fn set_mcp_servers(managed: &mut Settings, servers: &[Value]) -> Result<(), Error> {
    let has_list = |managed: &Settings| MCP_SERVERS.iter().all(|key| managed.value().get(key).is_some());
    let had_list = has_list(managed);
    managed.set_items(MCP_SERVERS, servers)?;
    if has_list(managed) != had_list {
        managed.set(ONLY_MANAGED_SERVERS, (!had_list).then_some(true.into()));
    }
    Ok(())
}

/// Takes back all that [`plan`] added. The policy and the receipts stay.
pub fn plan_removal(checkout: &Checkout) -> Result<Plan, Error> {
    let root = &checkout.root;
    let mut plan = Plan::default();
    let mut settings = Settings::open(&root.join(SETTINGS_FILE))?;
    let mut managed = Settings::open(&root.join(MANAGED_SETTINGS_FILE))?;
    set_rules(&mut settings, &Rules::default())?;
    settings.remove_hooks(|_| false)?;
    set_mcp_servers(&mut managed, &[])?;
    managed.remove_hooks(|_| false)?;
    plan.changes.extend([settings.into_change(), managed.into_change()]);
    if root.join(LOCK_FILE).exists() {
        plan.add(root.join(LOCK_FILE), Edit::Remove);
    }
    Ok(plan)
}

/// Puts our hooks, and no rule, in the user's own settings.
pub fn plan_for_user(user_settings: &Path) -> Result<Plan, Error> {
    let mut settings = Settings::open(user_settings)?;
    settings.add_hooks(|_| false)?;
    Ok(Plan { changes: vec![settings.into_change()], ..Plan::default() })
}

pub fn plan_removal_for_user(user_settings: &Path) -> Result<Plan, Error> {
    let mut settings = Settings::open(user_settings)?;
    settings.remove_hooks(|_| false)?;
    Ok(Plan { changes: vec![settings.into_change()], ..Plan::default() })
}
