//! `receipts list`.

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use anyhow::Result;
use scout_receipts::Listed;

use super::filter::FilterArgs;
use super::render;
use super::source::SourceArgs;
use crate::output;

const BUFFER_BYTES: usize = 64 << 10;

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    source: SourceArgs,
    /// Print a JSON array
    #[arg(long)]
    json: bool,
    /// Stop after this many
    #[arg(long, short = 'n', value_name = "COUNT")]
    limit: Option<usize>,
    #[command(flatten)]
    filter: FilterArgs,
}

pub(super) fn run(args: Args) -> Result<ExitCode> {
    let (source, filter) = (args.source.open()?, args.filter.into());
    let mut listing = source.list(&filter)?;
    let mut receipts = listing
        .by_ref()
        .take(args.limit.unwrap_or(usize::MAX))
        .peekable();
    if args.json {
        // JSON has no colour to strip.
        write_array(
            &mut BufWriter::with_capacity(BUFFER_BYTES, io::stdout().lock()),
            receipts,
        )?;
    } else if receipts.peek().is_none() {
        say!(
            "{}",
            if source.is_empty()? {
                "No receipts yet."
            } else {
                "No receipt matches."
            }
        );
    } else {
        let mut out = BufWriter::with_capacity(BUFFER_BYTES, output::stdout());
        receipts.try_for_each(|listed| render::write_row(&mut out, listed?, source.is_mixed()))?;
        out.flush()?;
    }
    source.warn_of_unreadable(listing.unreadable());
    Ok(ExitCode::SUCCESS)
}

fn write_array(
    out: &mut impl Write,
    receipts: impl Iterator<Item = io::Result<Listed>>,
) -> io::Result<()> {
    let mut opening = "[";
    for listed in receipts {
        // An array of one, less its brackets, is an element indented as it should be.
        let array = serde_json::to_string_pretty(&[render::scrubbed(listed?)])?;
        out.write_all(std::mem::replace(&mut opening, ",").as_bytes())?;
        render::write_json(out, array.trim_start_matches('[').trim_end_matches("\n]"))?;
    }
    out.write_all(if opening == "[" { b"[]\n" } else { b"\n]\n" })?;
    out.flush()
}
