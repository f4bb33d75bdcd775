//! Adds MCP servers to a policy's allowlist, leaving the rest of its text as it was.

use scout_policy::layers::edit::with_items;
use scout_policy::{Key, LoadedPolicy, PolicyError};

/// The policy with these servers admitted, or None if it has them all already.
pub fn add(policy: &LoadedPolicy, servers: &[String]) -> Result<Option<LoadedPolicy>, PolicyError> {
    let mut missing = Vec::new();
    for server in servers {
        if !policy.policy().mcp_server_allowlist.contains(server) && !missing.contains(server) {
            missing.push(server.clone());
        }
    }
    if missing.is_empty() {
        return Ok(None);
    }
    let key = Key::McpServerAllowlist.name();
    let source = with_items(policy.source(), missing.into_iter().map(|it| (key, it)));
    LoadedPolicy::parse(source.as_bytes()).map(Some)
}
