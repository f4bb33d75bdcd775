//! A short, coloured report for a person.

use std::fmt::{self, Write};

use anstyle::{AnsiColor, Style};
use scout_redact::inert_log;

use super::{advice, notes};
use crate::evidence::{BranchVerdict, Evidence, by_code};
use crate::finding::Outcome;

const GOOD: Style = AnsiColor::Green.on_default().bold();
const CAUTION: Style = AnsiColor::Yellow.on_default().bold();
const BAD: Style = AnsiColor::Red.on_default().bold();
const STRONG: Style = Style::new().bold();
const FAINT: Style = Style::new().dimmed();

pub(crate) fn render(evidence: &Evidence) -> Result<String, fmt::Error> {
    let mut report = String::new();
    let mut last_outcome = None;
    for (code, findings) in by_code(evidence.findings) {
        let (heading, style, room) = match code.outcome() {
            Outcome::Fail => ("Failed", BAD, 10),
            Outcome::Unverified => ("Unverified", CAUTION, 10),
            Outcome::Warn => ("Warnings", STRONG, 3),
        };
        if last_outcome.replace(code.outcome()) != Some(code.outcome()) {
            writeln!(report, "{style}{heading}{style:#}")?;
        }
        writeln!(report, "  {FAINT}{}{FAINT:#}", code.name())?;
        // The dash keeps a name that begins with `::` from beginning a line.
        findings
            .iter()
            .take(room)
            .try_for_each(|finding| writeln!(report, "  - {}", finding.message))?;
        if findings.len() > room {
            writeln!(
                report,
                "  - {FAINT}and {} more, which `--json` lists{FAINT:#}",
                findings.len() - room
            )?;
        }
        if let Some(advice) = advice::next_step(code, evidence) {
            writeln!(report, "  {STRONG}Next:{STRONG:#} {advice}")?;
        }
        writeln!(report)?;
    }
    for (label, note) in notes(evidence) {
        writeln!(report, "{FAINT}{label}:{FAINT:#} {note}")?;
    }
    let (word, style) = match evidence.verdict {
        verdict @ BranchVerdict::Pass => (verdict.word(), GOOD),
        verdict @ BranchVerdict::Fail => (verdict.word(), BAD),
        verdict @ BranchVerdict::Unverified => (verdict.word(), CAUTION),
    };
    writeln!(
        report,
        "{style}{word}{style:#}{}",
        evidence.summary.trim_start_matches(word)
    )?;
    Ok(inert_log(&report).into_owned())
}
