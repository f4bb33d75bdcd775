//! `allow`: what a person lets their own agent do.
//!
//! `rules` turns the flags into checked rules, and `list` prints the saved ones.

mod list;
mod rules;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use scout_engine::Engine;
use scout_policy::layers::{personal, places};
use scout_policy::{Effective, Key};
use scout_proto::Decision;
use scout_proto::layout::POLICY_FILE;
use scout_repo::Checkout;

use self::rules::RuleArgs;
use crate::args::RepoArgs;
use crate::audit;
use crate::output::{self, shown, shown_path};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    rules: RuleArgs,
    #[command(flatten)]
    repo: RepoArgs,
    /// For all your repositories, and not only this clone
    #[arg(long)]
    everywhere: bool,
    /// Take the rule out again
    #[arg(long)]
    remove: bool,
    /// Show your rules
    #[arg(long, conflicts_with_all = ["RuleArgs", "remove"])]
    list: bool,
    /// Print the list as JSON
    #[arg(long, requires = "list")]
    json: bool,
    /// Let the call that was refused with this id pass once
    #[arg(long, value_name = "ID", conflicts_with_all = ["RuleArgs", "everywhere", "remove", "list"])]
    once: Option<String>,
}

pub(crate) fn run(args: Args) -> Result<ExitCode> {
    let checkout = args.repo.checkout()?;
    if let Some(id) = &args.once {
        return super::allow_once::run(&checkout, id);
    }
    if args.list {
        list::print(&checkout, args.everywhere, args.json)?;
        return Ok(ExitCode::SUCCESS);
    }
    let rules = args.rules.rules()?;
    let file = personal_file(&checkout, args.everywhere)?;
    if args.remove {
        remove(&file, &rules, args.everywhere)?;
        record(&checkout, "allow --remove", &file, &rules);
    } else {
        add(&checkout, &file, &rules)?;
    }
    Ok(ExitCode::SUCCESS)
}

/// The file of the user's rules for this clone, or for all.
pub(super) fn personal_file(checkout: &Checkout, everywhere: bool) -> Result<PathBuf> {
    if everywhere {
        return places::personal_everywhere(&scout_agents::own_environment())
            .context("there is no home directory; set HOME");
    }
    ensure!(
        checkout.common_dir.is_dir(),
        "this is not a git repository; run this in one, or use `frontier-scout allow --everywhere`"
    );
    Ok(places::personal_in_clone(checkout))
}

/// Saves the rules, and warns of each that will not do what it seems to.
pub(super) fn add(checkout: &Checkout, file: &Path, rules: &[(Key, String)]) -> Result<()> {
    rules::check(rules)?;
    let added = personal::add(file, rules)?;
    record(checkout, "allow", file, rules);
    for (key, item) in rules {
        say!("{key}: {}", shown(item));
    }
    if added == 0 {
        say!("{} already has that.", shown_path(file));
    } else {
        say!("Saved in {}, for you alone.", shown_path(file));
    }
    // Where no policy can be applied, the hook itself says so.
    if let Ok(effective) = Effective::load(checkout, &scout_agents::own_environment()) {
        warn_of_idle_rules(checkout, &effective, rules)?;
    }
    Ok(())
}

/// Leaves the receipt of a change to this file's rules.
fn record(checkout: &Checkout, command: &str, file: &Path, rules: &[(Key, String)]) {
    let item = |(key, item): &(Key, String)| match key {
        Key::AllowedShellCommands => item.clone(),
        _ => format!("{key}: {item}"),
    };
    let items: Vec<_> = rules.iter().map(item).collect();
    let files = vec![file.display().to_string()];
    audit::record(checkout, &format!("{command} {}", items.join(", ")), files);
}

fn warn_of_idle_rules(
    checkout: &Checkout,
    effective: &Effective,
    rules: &[(Key, String)],
) -> Result<()> {
    if let Some(why) = why_allowances_are_ignored(effective) {
        output::warn(why);
        return Ok(());
    }
    let engine = Engine::new(effective)?;
    let context = scout_agents::context_from_env(checkout.clone());
    for (key, item) in rules {
        if *key == Key::McpServerAllowlist && effective.baseline_bars_server(item) {
            output::warn(format!(
                "`{item}` stays denied: the organisation's baseline leaves it out"
            ));
        }
        if *key == Key::AllowedShellCommands {
            let verdict = engine.judge_command(item, &context);
            if verdict.decision != Decision::Allow {
                output::warn(format!(
                    "a personal rule does not lift this: {}",
                    verdict.reason
                ));
            }
        }
    }
    Ok(())
}

/// Why what personal rules allow does not count here, if it does not.
fn why_allowances_are_ignored(effective: &Effective) -> Option<String> {
    if effective.policy().personal_rules || !effective.has_repository_policy() {
        return None;
    }
    let why = if effective.repository().policy().personal_rules {
        "the organisation's baseline sets `personal_rules` to false".to_owned()
    } else {
        format!("{POLICY_FILE} does not set `\"personal_rules\": true`")
    };
    Some(format!("personal rules allow nothing here, because {why}"))
}

fn remove(file: &Path, rules: &[(Key, String)], everywhere: bool) -> Result<()> {
    let saved = personal::read(file)?;
    for (key, item) in rules {
        if !saved.policy().lists(*key, item) {
            let (place, other) = if everywhere {
                ("every repository", "leave out `--everywhere`")
            } else {
                ("this clone", "add `--everywhere`")
            };
            bail!(
                "your rules for {place} have no `{item}` in `{key}`; \
                 see `frontier-scout allow --list`, or {other}"
            );
        }
    }
    personal::remove(file, rules)?;
    for (key, item) in rules {
        say!("Removed from {key}: {}", shown(item));
    }
    Ok(())
}
