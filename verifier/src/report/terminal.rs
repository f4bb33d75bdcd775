//! A short, coloured report for a person.

use std::fmt::{self, Write};

use anstyle::{AnsiColor, Style};
use scout_redact::{count, inert_log};

use super::{advice, notes};
use crate::evidence::{BranchVerdict, Evidence, by_code};
use crate::finding::Outcome;
use crate::verify::Verification;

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
    writeln!(report, "{style}{word}{style:#}{}", evidence.plain_summary)?;
    Ok(inert_log(&report).into_owned())
}

/// Why the branch got its verdict, as one clause.
pub(crate) fn plainly(verification: &Verification, verdict: BranchVerdict) -> String {
    let Some(paths) = verification.paths else {
        return "the changes could not be checked".to_owned();
    };
    let changed = count(verification.changed_files, "changed file");
    let approved = paths.signed + paths.reviewed;
    let waiting = paths.outside + paths.unauthenticated;
    let of_changed = |number: usize, one: &str, many: &str| {
        format!(
            "{number} of {changed} {}",
            if number == 1 { one } else { many }
        )
    };
    match verdict {
        BranchVerdict::Pass if approved == 0 => format!("{changed}, none of which needs approval"),
        BranchVerdict::Pass => {
            format!("{changed}, and a person approved the {approved} that needed it")
        }
        _ if paths.outside_task > 0 => {
            of_changed(paths.outside_task, "is", "are") + " outside the task's scope"
        }
        _ if waiting > 0 => of_changed(waiting, "needs", "need") + " a person's approval",
        _ => format!("{changed}; see the findings above"),
    }
}
