//! Plain lines for a CI log or a pipe: annotations, the summary, then each finding.

use std::fmt::{self, Display, Write};

use scout_redact::inert_log;

use super::{next_steps, notes};
use crate::evidence::Evidence;
use crate::finding::Finding;

/// GitHub's runner keeps this many errors, and as many warnings, for a whole step.
const ANNOTATIONS_KEPT: usize = 10;
/// It cuts a message at 4,096 UTF-16 units, and a character takes at most two.
const MAX_MESSAGE_CHARS: usize = 2000;

/// A finding as a GitHub workflow command.
pub(crate) struct Annotation<'a> {
    pub(crate) finding: &'a Finding,
    pub(crate) blocks: bool,
}

fn level(blocks: bool) -> &'static str {
    if blocks { "error" } else { "warning" }
}

impl Display for Annotation<'_> {
    // Findings hold no line ends, so only `%` and the separators of properties need escapes.
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Finding {
            code,
            message,
            path,
            ..
        } = self.finding;
        write!(formatter, "::{}", level(self.blocks))?;
        if let Some(path) = path {
            formatter.write_str(" file=")?;
            write_escaped(formatter, path, b"%:,")?;
        }
        write!(formatter, "::[{}] ", code.name())?;
        let end = (message.len() > MAX_MESSAGE_CHARS)
            .then(|| message.char_indices().nth(MAX_MESSAGE_CHARS))
            .flatten();
        write_escaped(
            formatter,
            end.and_then(|(end, _)| message.get(..end))
                .unwrap_or(message),
            b"%",
        )
    }
}

fn write_escaped(out: &mut impl Write, mut text: &str, special: &[u8]) -> fmt::Result {
    while let Some((at, byte)) = text
        .bytes()
        .enumerate()
        .find(|(_, byte)| special.contains(byte))
    {
        write!(out, "{}%{byte:02X}", text.get(..at).unwrap_or_default())?;
        text = text.get(at + 1..).unwrap_or_default();
    }
    out.write_str(text)
}

/// `on_github` keeps to the annotations that the runner will show; the lines below them still list
/// every finding.
pub(crate) fn render(evidence: &Evidence, on_github: bool) -> Result<String, fmt::Error> {
    let mut log = String::new();
    for blocks in [true, false] {
        let annotations: Vec<_> = evidence
            .annotations
            .iter()
            .filter(|it| it.blocks == blocks)
            .collect();
        let overflows = on_github && annotations.len() > ANNOTATIONS_KEPT;
        let kept = if overflows {
            ANNOTATIONS_KEPT - 1
        } else {
            annotations.len()
        };
        for annotation in annotations.iter().take(kept) {
            writeln!(log, "{annotation}")?;
        }
        if overflows {
            writeln!(
                log,
                "::{}::{} more are in the log and the evidence",
                level(blocks),
                annotations.len() - kept
            )?;
        }
    }
    writeln!(log, "{}", evidence.summary)?;
    for (label, findings) in [
        ("violation", &evidence.violations),
        ("warning", &evidence.warnings),
    ] {
        findings
            .iter()
            .try_for_each(|finding| writeln!(log, "  {label}: {finding}"))?;
    }
    for (label, note) in notes(evidence).into_iter().chain(next_steps(evidence)) {
        writeln!(log, "  {label}: {note}")?;
    }
    Ok(inert_log(&log).into_owned())
}
