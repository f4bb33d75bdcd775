//! The Markdown for the summary page of a GitHub Actions run.

use std::fmt::{self, Write};

use super::{next_steps, notes};
use crate::evidence::Evidence;

/// GitHub drops a summary of over 1 MiB. These keep ours below that even if every character becomes
/// an entity.
const MAX_ROWS: usize = 100;
const MAX_CELL_CHARS: usize = 600;

pub(crate) fn render(evidence: &Evidence) -> Result<String, fmt::Error> {
    let mut page = format!(
        "### Frontier Scout: {}\n\n{}\n\n",
        evidence.verdict.word(),
        evidence.summary
    );
    writeln!(page, "Policy: {}\n", evidence.policy_source)?;
    if !evidence.findings.is_empty() {
        writeln!(page, "| Outcome | Code | Finding |\n| --- | --- | --- |")?;
        for finding in evidence.findings.iter().take(MAX_ROWS) {
            writeln!(
                page,
                "| {:?} | `{}` | {} |",
                finding.outcome,
                finding.code.name(),
                inert(&finding.message)
            )?;
        }
        writeln!(page)?;
    }
    if evidence.findings.len() > MAX_ROWS {
        writeln!(
            page,
            "{} more are in the log and the evidence.\n",
            evidence.findings.len() - MAX_ROWS
        )?;
    }
    for (label, note) in notes(evidence).iter().take(MAX_ROWS) {
        writeln!(page, "- {label}: {}", inert(note))?;
    }
    for (label, step) in next_steps(evidence) {
        writeln!(page, "- {label}: {step}")?;
    }
    Ok(page)
}

/// Text that forms no markup, link, mention or table cell. GitHub leaves the inside of `code`
/// alone.
fn inert(text: &str) -> String {
    let mut html = String::from("<code>");
    let mut characters = text.chars().take(MAX_CELL_CHARS).peekable();
    while let Some(character) = characters.next() {
        let is_plain = match character {
            '_' => {
                html.ends_with(char::is_alphanumeric)
                    && characters.peek().is_some_and(|it| it.is_alphanumeric())
            }
            '.' => !html.ends_with("www"),
            ':' => characters.peek() == Some(&' '),
            _ => !character.is_ascii_punctuation() || "/-,;'".contains(character),
        };
        if is_plain {
            html.push(character)
        } else {
            html.push_str(&format!("&#{};", u32::from(character)))
        }
    }
    html + "</code>"
}
