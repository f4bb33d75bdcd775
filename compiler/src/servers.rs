//! Adds MCP servers to a policy's allowlist, leaving the rest of its text as it was.

use jsonc_parser::cst::CstRootNode;
use scout_policy::{Key, LoadedPolicy, PolicyError, STRICT_JSON};

/// The policy with these servers admitted, or None if it has them all already.
pub fn add(policy: &LoadedPolicy, servers: &[String]) -> Result<Option<LoadedPolicy>, PolicyError> {
    let mut admitted = policy.policy().mcp_server_allowlist.clone();
    let before = admitted.len();
    // A loaded policy is always a JSON object.
    let Ok(root) = CstRootNode::parse(policy.source(), &STRICT_JSON) else {
        return Ok(None);
    };
    for server in servers {
        if !admitted.contains(server) {
            admitted.push(server.clone());
            let keys = root.object_value_or_set();
            let list = keys.array_value_or_set(Key::McpServerAllowlist.name());
            list.append(server.as_str().into());
        }
    }
    let changed = (admitted.len() > before).then(|| root.to_string());
    changed
        .map(|source| LoadedPolicy::parse(source.as_bytes()))
        .transpose()
}
