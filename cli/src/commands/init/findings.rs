//! What `init` tells of the repository that it has set up.

use scout_advisor::scan::Scan;
use scout_advisor::{past_commits, starter};
use scout_policy::{LoadedPolicy, Policy};
use scout_repo::Checkout;

use crate::output::{self, count, shown};

const MAX_SHOWN: usize = 10;

pub(super) fn stacks(scan: &Scan) {
    let stacks = scan.stacks();
    if stacks.is_empty() {
        say!(
            "\nNo stack was recognised. Add your build and test commands to `allowed_shell_commands`."
        );
    } else {
        say!("\nFound {}.", stacks.join(", "));
    }
}

pub(super) fn mcp_servers(known: &[String], policy: &Policy) {
    let allowed = &policy.mcp_server_allowlist;
    let others = known.iter().filter(|server| !allowed.contains(server));
    let denied: Vec<_> = others.cloned().collect();
    if !allowed.is_empty() {
        say!("Allowed MCP servers: {}.", shown(allowed.join(", ")));
        say!(
            "Their tools that only read run unprompted, and those that delete, merge or deploy ask. \
            Paths, commands and SQL in a call are judged like any others. The agent's own prompt \
            covers the rest, unless `allowed_tools` lists them."
        );
    }
    if !denied.is_empty() {
        say!("Denied MCP servers: {}.", shown(denied.join(", ")));
        say!("To admit one, run `frontier-scout init --mcp SERVER`.");
    }
}

pub(super) fn overridden_rules(
    scan: &Scan,
    checkout: &Checkout,
    policy: &LoadedPolicy,
) -> anyhow::Result<()> {
    let overrides = starter::overrides(scan, checkout, policy)?;
    let overridden = overrides.wholly.len() + overrides.in_part.len();
    if overridden == 0 {
        return Ok(());
    }
    say!(
        "\nThe policy overrides {overridden} of the {} in your agent's settings, so these ask or are denied:",
        count(overrides.rules, "allow rule")
    );
    for rule in &overrides.wholly {
        say!("  {}", shown(rule));
    }
    for rule in &overrides.in_part {
        say!("  {}, in part", shown(rule));
    }
    Ok(())
}

pub(super) fn recent_commits(checkout: &Checkout, policy: &LoadedPolicy) {
    let tally = match past_commits::judge(checkout, policy) {
        Ok(tally) if tally.commits == 0 => return,
        Ok(tally) => tally,
        Err(error) => {
            return output::warn(format!("the recent commits cannot be checked: {error}"));
        }
    };
    say!(
        "\nOf the last {}, {} went out of scope, and {} changed a protected path, which is meant to need approval.",
        count(tally.commits, "commit"),
        tally.out_of_scope,
        tally.protected,
    );
    for (is_protected, why) in [(false, "out of scope"), (true, "protected")] {
        let paths: Vec<_> = tally
            .paths
            .iter()
            .filter(|path| path.is_protected == is_protected)
            .collect();
        for path in paths.iter().take(MAX_SHOWN) {
            say!("  {:>3}  {why:<12}  {}", path.commits, shown(&path.path));
        }
        if paths.len() > MAX_SHOWN {
            say!("       and {} more", paths.len() - MAX_SHOWN);
        }
    }
}
