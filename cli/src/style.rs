//! The palette. Colour is dropped on the way out unless a terminal wants it.

use std::fmt::Display;

use anstyle::{AnsiColor, Style};
use scout_proto::Decision;

pub(crate) const GOOD: Style = AnsiColor::Green.on_default().bold();
pub(crate) const CAUTION: Style = AnsiColor::Yellow.on_default().bold();
pub(crate) const BAD: Style = AnsiColor::Red.on_default().bold();
pub(crate) const HEADING: Style = Style::new().bold();
pub(crate) const COMMAND: Style = AnsiColor::Cyan.on_default();
pub(crate) const FAINT: Style = Style::new().dimmed();

pub(crate) fn of_decision(decision: Decision) -> Style {
    match decision {
        Decision::Allow => GOOD,
        Decision::Ask => CAUTION,
        Decision::Deny => BAD,
    }
}

/// Pad the text before painting it, because a width would count the colour codes too.
pub(crate) fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}
