//! The MCP servers that past sessions used.

use std::collections::BTreeSet;

use scout_proto::call::Action;
use scout_repo::Checkout;

use super::History;

/// The servers of the MCP calls in this repository's history, as far as it can be read.
pub fn mcp_servers_used(checkout: &Checkout) -> BTreeSet<String> {
    let mut servers = BTreeSet::new();
    _ = History::of(checkout).read(
        |_| {},
        |past| {
            if let Action::Mcp { server } = past.call.action {
                let in_the_tools_name = past.call.tool.split("__").nth(1).map(str::to_owned);
                servers.extend(server.or(in_the_tools_name));
            }
        },
    );
    servers
}
