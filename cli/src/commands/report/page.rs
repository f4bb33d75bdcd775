//! A page of headed lists, in which our words and other people's text are kept apart.

use std::borrow::Cow;

use crate::output::shown;
use crate::style::{self, paint};

/// These keep a page readable, and within the 65,536 characters of a pull request's description.
const MAX_ROWS: usize = 15;
const MAX_QUOTED_CHARS: usize = 160;

/// A title, the lines under it, and sections.
pub(super) struct Page {
    pub(super) title: &'static str,
    pub(super) lead: Vec<Row>,
    pub(super) sections: Vec<Section>,
    pub(super) footer: &'static str,
}

/// A heading with its rows. An empty one says "none".
pub(super) struct Section {
    pub(super) heading: &'static str,
    pub(super) rows: Vec<Row>,
}

/// One line.
#[derive(Default)]
pub(super) struct Row(Vec<Piece>);

enum Piece {
    Ours(Cow<'static, str>),
    /// Text from a receipt, redacted and on one line.
    Quoted(String),
}

impl Row {
    /// Adds words of ours, which may hold numbers but no text from a receipt.
    pub(super) fn say(mut self, words: impl Into<Cow<'static, str>>) -> Self {
        self.0.push(Piece::Ours(words.into()));
        self
    }

    /// Adds text from a receipt.
    pub(super) fn quote(mut self, text: &str) -> Self {
        let mut text = shown(text);
        if let Some((end, _)) = text.char_indices().nth(MAX_QUOTED_CHARS) {
            text.replace_range(end.., "…");
        }
        self.0.push(Piece::Quoted(text));
        self
    }

    /// Adds the first few of these texts, with commas between.
    pub(super) fn quote_some<'a>(
        mut self,
        texts: impl ExactSizeIterator<Item = &'a String>,
    ) -> Self {
        const MOST: usize = 3;
        let more = texts.len().saturating_sub(MOST);
        for (index, text) in texts.take(MOST).enumerate() {
            self = self.say(if index == 0 { "" } else { ", " }).quote(text);
        }
        if more == 0 {
            self
        } else {
            self.say(format!(" and {more} more"))
        }
    }

    fn text(&self, quote: fn(&str) -> String) -> String {
        let piece = |piece: &Piece| match piece {
            Piece::Ours(words) => words.to_string(),
            Piece::Quoted(text) => quote(text),
        };
        self.0.iter().map(piece).collect()
    }
}

impl Page {
    pub(super) fn for_terminal(&self) -> String {
        let heading = |words: &str| paint(style::HEADING, words);
        self.text(heading, "  ", |text| paint(style::COMMAND, text))
    }

    pub(super) fn markdown(&self) -> String {
        self.text(|words| format!("**{words}**\n"), "- ", code_span)
    }

    fn text(&self, heading: fn(&str) -> String, bullet: &str, quote: fn(&str) -> String) -> String {
        let item = |row: &Row| format!("{bullet}{}", row.text(quote));
        let mut lines = vec![heading(self.title)];
        lines.extend(self.lead.iter().map(item));
        for section in &self.sections {
            lines.extend([String::new(), heading(section.heading)]);
            lines.extend(section.rows.iter().take(MAX_ROWS).map(item));
            match section.rows.len() {
                0 => lines.push(format!("{bullet}none on record")),
                1..=MAX_ROWS => {}
                rows => lines.push(format!(
                    "{bullet}and {} more, which `--json` lists",
                    rows - MAX_ROWS
                )),
            }
        }
        lines.extend([String::new(), self.footer.to_owned()]);
        lines.join("\n")
    }
}

/// In a code span, text forms no markup, link, mention or closing keyword. Its fence is longer than
/// any run of backticks inside.
fn code_span(text: &str) -> String {
    let longest_run = text.split(|it| it != '`').map(str::len).max();
    match longest_run.unwrap_or_default() {
        0 if !text.is_empty() => format!("`{text}`"),
        run => format!("{0} {text} {0}", "`".repeat(run + 1)),
    }
}
