//! Whether the policy admits a tool's server, and whether it lists the tool.

use crate::judge::{Judge, Ruling};
use crate::{Cause, Effect};
use scout_policy::Key;
use scout_proto::call::Call;

/// A server's name as it is spelt in the names of its tools.
fn encoded(server: &str) -> String {
    server.replace(
        |next: char| !next.is_ascii_alphanumeric() && next != '-',
        "_",
    )
}

/// The rest of the tool's name, if that starts with this server's.
fn name_after<'c>(call: &'c Call, server: &str) -> Option<&'c str> {
    let mut prefix = format!("mcp__{}__", encoded(server));
    // An agent that writes `-` as `_` gives the names with a hyphen as other readings.
    let mut readings = call.mcp_names.iter();
    if readings.any(|name| name.replace('-', "_") == call.tool) {
        prefix = prefix.replace('-', "_");
    }
    call.tool.strip_prefix(&prefix)
}

/// The server's name and the tool's own. Where they cannot be told apart, the tool's is the longer.
pub(super) fn names_of<'c>(call: &'c Call, server: Option<&'c str>) -> (&'c str, &'c str) {
    let prefix = server.map(|server| format!("mcp__{}__", encoded(server)));
    let by_server = || {
        call.names()
            .find_map(|name| name.strip_prefix(prefix.as_ref()?))
    };
    let split = call
        .names()
        .find_map(|name| name.strip_prefix("mcp__")?.split_once("__"));
    let (guessed_server, guessed_tool) = split.unwrap_or(("", &call.tool));
    (
        server.unwrap_or(guessed_server),
        by_server().unwrap_or(guessed_tool),
    )
}

/// The item of `mcp_server_allowlist` that admits the call, or the objection to it. None where only
/// `allowed_tools` vouches for the server.
pub(super) fn admit<'a>(
    judge: &Judge<'a>,
    call: &Call,
    server: Option<&str>,
) -> Result<Option<&'a str>, Box<Ruling>> {
    let tool = call.tool.as_str();
    let allowlist = &judge.policy.mcp_server_allowlist;
    let fits = |listed: &&String| match server {
        // A plugin's server may be listed as its tools spell it.
        Some(server) => {
            *listed == server || (server.starts_with("plugin:") && **listed == encoded(server))
        }
        None => name_after(call, listed).is_some(),
    };
    let may_be_its_server = |listed: &String| {
        let prefix = format!("mcp__{}__", encoded(listed));
        call.mcp_names.iter().any(|name| name.starts_with(&prefix))
    };
    // Without the configured name, `mcp__a__b__c` could as well belong to a server called `a__b`.
    let may_be_longer = |listed: &str| {
        let rest = name_after(call, listed).filter(|_| server.is_none());
        rest.is_some_and(|name| name.starts_with('_') || name.contains("__"))
    };
    let objection = |cause| Ruling::new(Effect::Tool(tool.to_owned()), cause);
    let longest = allowlist
        .iter()
        .filter(fits)
        .max_by_key(|listed| listed.len());
    Err(Box::new(match longest {
        Some(listed) if may_be_longer(listed) => objection(Cause::AmbiguousServer),
        Some(listed) => return Ok(Some(listed)),
        // Only a person can tell which reading of the name is right, and may list the tool.
        None if allowlist.iter().any(may_be_its_server) => match judge.exactly_listed(call) {
            Some(_) => return Ok(None),
            None => objection(Cause::AmbiguousServer).fixed_by(Key::AllowedTools, tool),
        },
        None => objection(Cause::McpServer).fixed_by(
            Key::McpServerAllowlist,
            server.or(tool.split("__").nth(1)).unwrap_or(tool),
        ),
    }))
}
