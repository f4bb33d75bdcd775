//! Keeps other people's text inert when we print it.

use std::fmt::Write;

/// One line with no control, direction-changing or non-UTF-8 byte: those show as `\t`, `\n`, `\xNN` or `\u{N}`.
pub fn printable(bytes: impl AsRef<[u8]>) -> String {
    let mut shown = String::new();
    for chunk in bytes.as_ref().utf8_chunks() {
        for character in chunk.valid().chars() {
            let _infallible = match character {
                '\t' | '\n' | '\r' => write!(shown, "{}", character.escape_default()),
                _ if character.is_ascii_control() => {
                    write!(shown, "\\x{:02x}", u32::from(character))
                }
                _ if steers_a_terminal(character) => {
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

/// The text after the byte order mark that some editors put first.
pub fn without_bom(text: &str) -> &str {
    text.strip_prefix('\u{feff}').unwrap_or(text)
}

#[cfg(test)]
mod tests {
    use super::printable;

    #[test]
    fn only_ordinary_text_is_left_as_it_is() {
        assert_eq!(printable("naïve 日本 a\\b"), "naïve 日本 a\\b");
        assert_eq!(printable(b"a\tb\nc\xff\x1b[0m"), r"a\tb\nc\xff\x1b[0m");
        assert_eq!(printable("a\u{202e}b\u{9b}"), r"a\u{202e}b\u{9b}");
    }
}
