//! Other people's text, made fit for a terminal and for a CI log.

use std::borrow::Cow;

use crate::{printable, redact, steers_a_terminal};

/// CI runners act on these anywhere in a line. Each ends in `[`, which is the character that gets
/// escaped.
const RUNNER_COMMANDS: [&str; 2] = ["##[", "##vso["];

/// Text made safe to show anywhere: one line that holds no secret and cannot steer a terminal.
pub fn shown(text: impl AsRef<[u8]>) -> String {
    let mut shown = String::with_capacity(text.as_ref().len());
    for chunk in text.as_ref().utf8_chunks() {
        let redacted = redact(chunk.valid());
        let is_plain = redacted.bytes().all(|byte| matches!(byte, b' '..=b'~'));
        shown.push_str(&if is_plain {
            redacted
        } else {
            printable(redacted.as_bytes()).into()
        });
        shown.push_str(&printable(chunk.invalid()));
    }
    shown
}

/// "1 file", "2 files".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The same JSON value, with escapes for whatever a terminal or a CI runner would act on.
pub fn inert_json(json: &str) -> Cow<'_, str> {
    let json = without_runner_commands(json, "\\u005b");
    let needs_escape = |character: char| character > '~' && steers_a_terminal(character);
    if json.is_ascii() && !json.contains('\x7f') {
        return json;
    }
    let mut inert = String::with_capacity(json.len());
    for character in json.chars() {
        if needs_escape(character) {
            inert.push_str(&format!("\\u{:04x}", u32::from(character)));
        } else {
            inert.push(character);
        }
    }
    inert.into()
}

/// Text in which a CI runner finds no command, provided that we chose how each line begins.
pub fn inert_log(text: &str) -> Cow<'_, str> {
    without_runner_commands(text, "\\[")
}

fn without_runner_commands<'a>(text: &'a str, bracket: &str) -> Cow<'a, str> {
    let found = RUNNER_COMMANDS
        .into_iter()
        .filter(|command| text.contains(command));
    found.fold(text.into(), |text, command| {
        text.replace(command, &command.replace('[', bracket)).into()
    })
}
