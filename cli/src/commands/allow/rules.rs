//! Turns what a person typed into items of a personal file.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use scout_engine::{Stake, stake_of_listing};
use scout_policy::layers::edit;
use scout_policy::{Key, LoadedPolicy};
use scout_proto::Agent;
use scout_sys::PathExt;

use crate::output;

#[derive(clap::Args)]
pub(super) struct RuleArgs {
    /// The first words of a command, in quotes, such as 'just dev'
    #[arg(value_name = "COMMAND")]
    commands: Vec<String>,
    /// Read this directory, file or glob outside the repository
    #[arg(long, value_name = "GLOB")]
    read: Vec<String>,
    /// Use the tools of this MCP server
    #[arg(long, value_name = "SERVER")]
    mcp: Vec<String>,
    /// Make plain GET requests to this host
    #[arg(long, value_name = "HOST")]
    host: Vec<String>,
    /// Use the tool of this name
    #[arg(long, value_name = "NAME")]
    tool: Vec<String>,
}

impl RuleArgs {
    /// Each rule, with the key that it belongs under.
    pub(super) fn rules(&self) -> Result<Vec<(Key, String)>> {
        ensure!(
            self.commands.len() <= 1,
            "give one command, in quotes: frontier-scout allow '{}'",
            self.commands.join(" ")
        );
        let mut rules = Vec::new();
        for (key, items) in [
            (Key::AllowedShellCommands, &self.commands),
            (Key::McpServerAllowlist, &self.mcp),
            (Key::AllowedHosts, &self.host),
            (Key::AllowedTools, &self.tool),
        ] {
            rules.extend(items.iter().map(|item| (key, item.trim().to_owned())));
        }
        for place in &self.read {
            rules.push((Key::ReadableGlobs, readable_glob(place)?));
        }
        ensure!(
            !rules.is_empty(),
            "name a command in quotes, or give `--read`, `--mcp`, `--host`, `--tool` or `--list`"
        );
        Ok(rules)
    }
}

/// Refuses a rule that can never apply or holds a secret, and warns of one that allows too much.
pub(super) fn check(rules: &[(Key, String)]) -> Result<()> {
    for (_, item) in rules {
        ensure!(
            scout_redact::redact(item) == item.as_str(),
            "`{item}` seems to hold a secret; give only the words before it"
        );
    }
    let text = edit::with_items("{}", rules.iter().cloned());
    let loaded = match LoadedPolicy::parse(text.as_bytes()) {
        Ok(loaded) => loaded,
        Err(error) => bail!("{}", error.without_place()),
    };
    let action_of = |tool: &str| scout_agents::adapter(Agent::default()).action_of(tool);
    for warning in scout_engine::lint(&loaded, action_of) {
        ensure!(!warning.never_applies(), "{}", warning.message);
        output::warn(warning.message);
    }
    for (_, item) in rules
        .iter()
        .filter(|(key, _)| *key == Key::AllowedShellCommands)
    {
        let stake = stake_of_listing(item);
        // The lint has warned of one that runs anything.
        if stake > Stake::Unknown && stake != Stake::RunsAnything {
            output::warn(format!(
                "`{item}` {}, and will run unprompted",
                stake.words()
            ));
        }
    }
    Ok(())
}

/// The glob for a place as it was typed. Reads are judged by where they really lead, so the part
/// of it that exists is made absolute, with its symlinks resolved.
fn readable_glob(typed: &str) -> Result<String> {
    ensure!(!typed.trim().is_empty(), "`--read` needs a path or a glob");
    let home = std::env::home_dir().and_then(|home| home.canonical().ok());
    let path = match Path::new(typed).strip_prefix("~") {
        Ok(rest) => home
            .as_ref()
            .context("there is no home directory; set HOME")?
            .join(rest),
        Err(_) => std::path::absolute(typed)?,
    };
    let existing = path.ancestors().find(|it| it.exists()).unwrap_or(&path);
    let real = existing.canonical()?;
    let spelt = match home.and_then(|home| Some(real.strip_prefix(home).ok()?.to_owned())) {
        Some(under_home) => Path::new("~").join(under_home),
        None => real.clone(),
    };
    ensure!(spelt.to_str().is_some(), "the path is not UTF-8 text");
    let start = globset::escape(spelt.slashed().trim_end_matches('/'));
    let rest = path.strip_prefix(existing)?.slashed();
    if !rest.is_empty() && globset::escape(&rest) == rest {
        output::warn(format!(
            "{typed} does not exist; check the spelling, and end a directory's name with `/`"
        ));
    }
    Ok(match &*rest {
        "" if real.is_dir() => format!("{start}/**"),
        "" => start,
        rest if typed.ends_with(std::path::is_separator) => format!("{start}/{rest}/**"),
        rest => format!("{start}/{rest}"),
    })
}
