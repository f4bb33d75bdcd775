//! Keeps other people's text inert when we print it.

use std::fmt::Write;

/// The text between backticks, [`printable`] and with its own backticks shown as `\x60`. It is not
/// redacted.
pub fn in_backticks(text: &str) -> String {
    format!("`{}`", without_backticks(text))
}

pub(crate) fn without_backticks(text: &str) -> String {
    printable(text).replace('`', r"\x60")
}

/// One line with no control, invisible or non-UTF-8 byte: those show as `\t`, `\n`, `\xNN` or
/// `\u{N}`.
pub fn printable(bytes: impl AsRef<[u8]>) -> String {
    let mut shown = String::with_capacity(bytes.as_ref().len());
    for chunk in bytes.as_ref().utf8_chunks() {
        for character in chunk.valid().chars() {
            let _infallible = match character {
                ' '..='~' => shown.write_char(character),
                '\t' | '\n' | '\r' => write!(shown, "{}", character.escape_default()),
                _ if character.is_ascii_control() => {
                    write!(shown, "\\x{:02x}", u32::from(character))
                }
                _ if steers_a_terminal(character) || is_invisible(character) => {
                    write!(shown, "{}", character.escape_unicode())
                }
                _ => shown.write_char(character),
            };
        }
        shown.extend(chunk.invalid().iter().map(|byte| format!("\\x{byte:02x}")));
    }
    shown
}

/// Control characters, line separators, and the marks that reorder text on screen.
pub fn steers_a_terminal(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Unicode's default-ignorable code points and other blanks, which a model reads and a person does
/// not see.
fn is_invisible(character: char) -> bool {
    matches!(
        character,
        '\u{ad}'
            | '\u{34f}'
            | '\u{115f}'..='\u{1160}'
            | '\u{17b4}'..='\u{17b5}'
            | '\u{180b}'..='\u{180f}'
            | '\u{200a}'..='\u{200f}'
            | '\u{2060}'..='\u{206f}'
            | '\u{2800}'
            | '\u{3164}'
            | '\u{fe00}'..='\u{fe0f}'
            | '\u{feff}'
            | '\u{ffa0}'
            | '\u{fff0}'..='\u{fffb}'
            | '\u{13430}'..='\u{1343f}'
            | '\u{1bca0}'..='\u{1bca3}'
            | '\u{1d173}'..='\u{1d17a}'
            | '\u{e0000}'..='\u{e0fff}'
    )
}

#[cfg(test)]
mod tests {
    use super::{in_backticks, printable};

    #[test]
    fn only_ordinary_text_is_left_as_it_is() {
        assert_eq!(printable("naïve 日本 a\\b"), "naïve 日本 a\\b");
        assert_eq!(printable(b"a\tb\nc\xff\x1b[0m"), r"a\tb\nc\xff\x1b[0m");
        assert_eq!(printable("a\u{202e}b\u{9b}"), r"a\u{202e}b\u{9b}");
        assert_eq!(printable("a\u{200b}\u{e0041}"), r"a\u{200b}\u{e0041}");
    }

    #[test]
    fn text_cannot_close_its_backticks() {
        assert_eq!(in_backticks("a`b\n"), r"`a\x60b\n`");
    }
}
