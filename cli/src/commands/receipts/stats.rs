//! `receipts stats`.

use std::process::ExitCode;

use anyhow::{Result, anyhow};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use scout_receipts::{Counts, Group, Grouping, ProtectedFile, RuleTally, Stats};

use super::fail_on::FailOn;
use super::filter::FilterArgs;
use super::source::SourceArgs;
use crate::output::{self, count, shown};
use crate::style::{self, paint};

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    source: SourceArgs,
    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
    /// Count each repository, user, agent, session or rule apart as well
    #[arg(long, value_name = "GROUP", value_parser = grouping())]
    by: Option<Grouping>,
    /// Exit 1 if any of these happened
    #[arg(long, value_name = "EVENT", value_delimiter = ',')]
    fail_on: Vec<FailOn>,
    /// Show this many causes of denials, causes of prompts and protected files
    #[arg(long, value_name = "COUNT", default_value_t = 10)]
    top: usize,
    #[command(flatten)]
    filter: FilterArgs,
}

fn grouping() -> impl TypedValueParser<Value = Grouping> {
    PossibleValuesParser::new(["repo", "user", "agent", "session", "rule"])
        .try_map(|name| serde_json::from_value::<Grouping>(name.into()))
}

pub(super) fn run(args: Args) -> Result<ExitCode> {
    let source = args.source.open()?;
    let stats = Stats::of(source.list(&args.filter.into())?, args.top, args.by)?;
    if args.json {
        output::json(&stats)?;
    } else {
        print_counts(&stats.total);
        print_groups(stats.groups.as_deref().unwrap_or_default());
        print_causes("Denied", &stats.denied);
        print_causes("Prompts", &stats.prompts);
        print_protected(&stats.protected_files, source.is_mixed());
    }
    source.warn_of_unreadable(stats.unreadable);
    if stats.total.calls == 0
        && !args.fail_on.is_empty()
        && !args.fail_on.contains(&FailOn::Unguarded)
    {
        output::warn(
            "no call was recorded; if an agent ran here, check the guard with `frontier-scout \
            doctor`",
        );
    }
    let failures: Vec<_> = args
        .fail_on
        .iter()
        .filter_map(|it| it.found_in(&stats.total))
        .collect();
    if failures.is_empty() {
        return Ok(ExitCode::SUCCESS);
    }
    output::report(&anyhow!("{}", failures.join("; ")));
    Ok(ExitCode::FAILURE)
}

fn print_counts(counts: &Counts) {
    let Counts {
        allow,
        ask,
        asked_and_ran,
        deny,
        ..
    } = counts;
    say!(
        "{}: {allow} allowed, {ask} asked ({asked_and_ran} then ran), {deny} denied",
        count(counts.calls, "call")
    );
    for (label, number) in [
        ("Sessions", counts.sessions),
        ("Left to the agent's own rules", counts.deferred),
        ("Only observed, not enforced", counts.observed),
        ("Left to the agent, and not run", counts.left_and_not_run),
        ("Findings at the end of a turn", counts.end_of_turn_findings),
        ("Refused changes of settings", counts.refused_config_changes),
    ] {
        if number > 0 {
            say!("{label}: {number}");
        }
    }
}

fn print_groups(groups: &[Group]) {
    if !groups.is_empty() {
        say!(
            "\n{}",
            paint(
                style::HEADING,
                "  Calls  Allowed    Asked   Denied  Protected  Sessions"
            )
        );
    }
    for Group { key, counts } in groups {
        let Counts {
            calls,
            allow,
            ask,
            deny,
            protected_writes,
            sessions,
            ..
        } = counts;
        say!(
            "{calls:>7}  {allow:>7}  {ask:>7}  {deny:>7}  {protected_writes:>9}  {sessions:>8}  {}",
            shown(key)
        );
    }
}

fn print_protected(files: &[ProtectedFile], with_repo: bool) {
    if !files.is_empty() {
        say!("\n{}", paint(style::HEADING, "Protected files"));
    }
    for file in files {
        let place = if with_repo {
            format!(" in {}", shown(&file.repo))
        } else {
            String::new()
        };
        say!(
            "{:>7}  {}{place} ({} written)",
            file.count,
            shown(&file.path),
            file.written
        );
    }
}

fn print_causes(heading: &str, causes: &[RuleTally]) {
    if !causes.is_empty() {
        say!("\n{}", paint(style::HEADING, heading));
    }
    for cause in causes {
        let ran = if cause.ran > 0 {
            format!(" ({} ran)", cause.ran)
        } else {
            String::new()
        };
        say!("{:>7}  {}{ran}", cause.count, shown(&cause.example));
        say!("{:>7}  {}", "", paint(style::FAINT, shown(&cause.message)));
    }
}
