//! `scan`: the files that a policy should know about.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::ExitCode;

use scout_advisor::scan::{Risk, Scan};
use serde_json::json;

use crate::args::RepoArgs;
use crate::output::{self, count, shown};
use crate::style::{self, paint};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    repo: RepoArgs,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// Exit 1 if any risk is high
    #[arg(long)]
    strict: bool,
}

pub(crate) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let scan = with_warnings(&args.repo.directory()?);
    let mut counts = BTreeMap::<Risk, usize>::new();
    scan.surfaces
        .iter()
        .for_each(|surface| *counts.entry(surface.risk).or_default() += 1);
    if args.json {
        output::json(&json!({
            "repo": args.repo.as_typed().to_string_lossy(),
            "surfaces": scan.surfaces,
            "detected_checks": scan.checks(),
            "counts": counts,
            "static_only": true,
        }))?;
    } else {
        print(&scan, &counts);
    }
    Ok(if args.strict && counts.contains_key(&Risk::High) {
        ExitCode::FAILURE
    } else {
        ExitCode::SUCCESS
    })
}

/// Scans a directory, and warns of each file that could not be understood.
pub(crate) fn with_warnings(root: &Path) -> Scan {
    let scan = Scan::of(root);
    for warning in scan.warnings() {
        output::warn(format!(
            "{warning}; fix the file and run this again (`init` then needs `--force`)"
        ));
    }
    scan
}

fn print(scan: &Scan, counts: &BTreeMap<Risk, usize>) {
    for surface in &scan.surfaces {
        let style = match surface.risk {
            Risk::High => style::BAD,
            Risk::Medium => style::CAUTION,
            Risk::Info => style::FAINT,
        };
        say!(
            "{}  {:<14}  {}",
            paint(style, format!("{:<6}", surface.risk.as_str())),
            surface.kind,
            shown(&surface.path)
        );
    }
    let shares: String = counts
        .iter()
        .map(|(risk, number)| format!(", {number} {}", risk.as_str()))
        .collect();
    say!(
        "{}{shares}. Nothing was run and no secret was opened.",
        count(scan.surfaces.len(), "surface")
    );
    let checks = scan.checks();
    if !checks.is_empty() {
        say!("Checks: {}", shown(checks.join(", ")));
    }
}
