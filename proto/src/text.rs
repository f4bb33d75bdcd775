//! Keeps other people's text inert when we print it.

pub use scout_redact::{SafeText, in_backticks, printable, steers_a_terminal};

/// The text after the byte order mark that some editors put first.
pub fn without_bom(text: &str) -> &str {
    text.strip_prefix('\u{feff}').unwrap_or(text)
}
