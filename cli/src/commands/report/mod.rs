//! `report`: one page on what agents did.
//!
//! `scout_receipts::Report` gathers the facts. `words` puts them in sections, and `page` prints
//! those for a terminal or as Markdown.

mod page;
mod words;

use std::collections::BTreeSet;
use std::io;
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use jiff::Timestamp;
use scout_receipts::report::Loss;
use scout_receipts::{Filter, Report};
use scout_repo::Checkout;
use scout_undo::Store;

use super::receipts::{Source, SourceArgs, moment};
use crate::output;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    source: SourceArgs,
    /// This session, in place of the latest
    #[arg(long, value_name = "ID", alias = "session-id")]
    session: Option<String>,
    /// All that was done on this branch
    #[arg(long, value_name = "NAME")]
    branch: Option<String>,
    /// All from this time on: an age such as 2h or 7d, a date in UTC, or an RFC 3339 time
    #[arg(long, value_name = "TIME", value_parser = moment)]
    since: Option<Timestamp>,
    /// Print Markdown, for a pull request's description
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
    /// Print JSON, with no list cut short
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: Args) -> Result<ExitCode> {
    let source = args.source.open()?;
    let is_chosen = args.session.is_some() || args.branch.is_some() || args.since.is_some();
    let filter = Filter {
        session_id: if is_chosen {
            args.session.clone()
        } else {
            latest_session(&source)?
        },
        since: args.since,
        ..Filter::default()
    };
    let mut report = Report::of(source.list(&filter)?, args.branch.as_deref())?;
    if let (None, Some(session)) = (report.first, &args.session) {
        bail!(
            "no receipt is of the session `{session}`; `frontier-scout receipts stats --by session` lists them"
        );
    }
    // A person's own commands belong to no session.
    if filter.session_id.is_some() && report.first.is_some() {
        let meanwhile = Filter {
            since: report.first,
            until: report.last,
            ..Filter::default()
        };
        report.add_people(source.list(&meanwhile)?)?;
    }

    if !source.is_mixed()
        && let Some(since) = report.first
    {
        let checkout = args.source.repo.checkout()?;
        report.lost = still_lost(&checkout, since, &report.sessions)
            .context("cannot read the saved copies")?;
    }

    if args.json {
        output::json(&Json {
            note: words::NOTE,
            report: &report,
        })?;
    } else if args.markdown {
        say!("{}", words::page(&report).markdown());
    } else {
        say!("{}", words::page(&report).for_terminal());
    }
    source.warn_of_unreadable(report.unreadable);
    Ok(ExitCode::SUCCESS)
}

#[derive(serde::Serialize)]
struct Json<'a> {
    note: &'static str,
    #[serde(flatten)]
    report: &'a Report,
}

/// The session of the latest call. One that has only started has done nothing to report.
fn latest_session(source: &Source) -> Result<Option<String>> {
    for listed in source.list(&Filter::default())? {
        let receipt = listed?.receipt;
        if receipt.is_gate() && receipt.session_id.is_some() {
            return Ok(receipt.session_id);
        }
    }
    Ok(None)
}

/// The work that these sessions destroyed and that is still gone. On this machine the saved copies
/// know that better than receipts do, also for a script's doings.
fn still_lost(
    checkout: &Checkout,
    since: Timestamp,
    sessions: &BTreeSet<String>,
) -> io::Result<Vec<Loss>> {
    let Some(store) = Store::of(checkout) else {
        return Ok(Vec::new());
    };
    // Copies are saved before the call's receipt is made.
    let mut losses = store.losses(since - jiff::SignedDuration::from_mins(1))?;
    losses.retain(|loss| {
        loss.session
            .as_ref()
            .is_some_and(|it| sessions.contains(it))
    });
    let with_gone_files = |loss: scout_undo::Loss| {
        let gone = loss
            .files
            .iter()
            .filter(|file| file.is_gone)
            .map(|file| &file.path);
        let files: Vec<_> = gone
            .map(|path| {
                path.strip_prefix(&checkout.root)
                    .unwrap_or(path)
                    .display()
                    .to_string()
            })
            .collect();
        (!files.is_empty()).then_some(Loss {
            id: loss.call,
            call: loss.summary,
            files,
        })
    };
    Ok(losses.into_iter().filter_map(with_gone_files).collect())
}
