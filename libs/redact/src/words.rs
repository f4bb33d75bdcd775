//! A rough split of text into commands and words. It must take any text, so it is no shell parser.

use std::ops::Range;

#[derive(Clone, Copy)]
pub(crate) struct Word<'t> {
    /// Without the quotes around it.
    pub(crate) text: &'t str,
    pub(crate) start: usize,
    pub(crate) is_quoted: bool,
}

impl Word<'_> {
    pub(crate) fn place(&self) -> Range<usize> {
        self.after(0)
    }

    /// The place of what follows the first bytes.
    pub(crate) fn after(&self, bytes: usize) -> Range<usize> {
        self.start + bytes..self.start + self.text.len()
    }

    pub(crate) fn is_flag(&self) -> bool {
        self.text.starts_with('-')
    }
}

#[derive(Default)]
pub(crate) struct Command<'t> {
    /// Without redirections.
    pub(crate) words: Vec<Word<'t>>,
    pub(crate) here_string: Option<Word<'t>>,
    /// Its output goes to the next command.
    pub(crate) is_piped: bool,
}

/// The commands of a text that starts at `offset` in a larger one.
pub(crate) fn commands(text: &str, offset: usize) -> impl Iterator<Item = Command<'_>> {
    let bytes = text.as_bytes();
    let mut at = 0;
    std::iter::from_fn(move || {
        bytes.get(at)?;
        let mut command = Command::default();
        let mut arrows = 0;
        while let Some(byte) = bytes.get(at) {
            let next = bytes.get(at + 1);
            match byte {
                b' ' | b'\t' | b'\r' => at += 1,
                b'\\' if next == Some(&b'\n') => at += 2,
                b'0'..=b'9' if next == Some(&b'>') => at += 1,
                b'&' if arrows > 0 => at += 1,
                b'<' | b'>' => (arrows, at) = (arrows + 1, at + 1),
                b';' | b'&' | b'|' | b'\n' | b'(' | b')' | b'`' => {
                    command.is_piped = *byte == b'|' && next != Some(&b'|');
                    at += 1;
                    break;
                }
                _ => {
                    let end = end_of_word(bytes, at);
                    let word = unquoted(text.get(at..end)?, offset + at);
                    match std::mem::take(&mut arrows) {
                        0 => command.words.push(word),
                        3 => command.here_string = Some(word),
                        _ => {}
                    }
                    at = end;
                }
            }
        }
        Some(command)
    })
}

fn end_of_word(bytes: &[u8], start: usize) -> usize {
    let mut at = start;
    while let Some(byte) = bytes.get(at) {
        match byte {
            b' ' | b'\t' | b'\r' | b'\n' | b';' | b'&' | b'|' | b'<' | b'>' | b')' | b'`' => break,
            b'\\' => at += 1,
            // A quote that never closes is an apostrophe.
            b'"' | b'\'' => {
                let rest = bytes.get(at + 1..).unwrap_or_default();
                at += rest.iter().position(|it| it == byte).map_or(0, |it| it + 1);
            }
            _ => {}
        }
        at += 1;
    }
    at.min(bytes.len())
}

pub(crate) fn unquoted(text: &str, start: usize) -> Word<'_> {
    let inside = ['"', '\'']
        .into_iter()
        .find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote));
    Word {
        text: inside.unwrap_or(text),
        start: start + usize::from(inside.is_some()),
        is_quoted: inside.is_some(),
    }
}
