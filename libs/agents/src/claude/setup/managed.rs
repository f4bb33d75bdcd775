//! The fragment of managed settings that an administrator can put on every machine.

use std::path::Path;

use scout_repo::FileError;
use scout_repo::plan::{Change, Plan};
use serde_json::{Value, json};

use super::rules::is_name_character;
use super::{add_hooks, python_release};
use crate::claude::places::MANAGED_SETTINGS_FILE;
use crate::setup::{PolicySummary, SharedJson};

const MCP_SERVERS: &str = "allowedMcpServers";
const ONLY_MANAGED_SERVERS: &str = "allowManagedMcpServersOnly";

pub(super) fn compile(file: &Path, policy: &PolicySummary) -> Result<Plan, FileError> {
    let mut plan = Plan::default();
    let mut managed = SharedJson::open(file)?;
    python_release::clear_managed(&mut managed);
    add_hooks(&mut managed, |_| false)?;

    let mut names = policy.mcp_servers.clone();
    // All of the allowlist or none of it, because a managed list blocks every server that it leaves
    // out.
    if let Some(name) = names.iter().find(|it| !it.chars().all(is_name_character)) {
        plan.notices.push(format!(
            "{MANAGED_SETTINGS_FILE} leaves MCP servers to the hook: \
             managed settings cannot spell the name `{name}`."
        ));
        names.clear();
    }
    names.sort();
    names.dedup();
    let servers: Vec<_> = names.iter().map(|it| json!({"serverName": it})).collect();
    set_mcp_servers(&mut managed, &servers)?;
    plan.changes.push(managed.into_change());
    Ok(plan)
}

pub(super) fn remove(file: &Path) -> Result<Change, FileError> {
    let mut managed = SharedJson::open(file)?;
    set_mcp_servers(&mut managed, &[])?;
    managed.remove_hooks()?;
    Ok(managed.into_change())
}

fn set_mcp_servers(managed: &mut SharedJson, servers: &[Value]) -> Result<(), FileError> {
    let had_list = managed.value().get(MCP_SERVERS).is_some();
    managed.set_items(&[MCP_SERVERS], servers)?;
    let has_list = managed.value().get(MCP_SERVERS).is_some();
    if has_list != had_list {
        managed.set(ONLY_MANAGED_SERVERS, has_list.then_some(true.into()));
    }
    Ok(())
}
