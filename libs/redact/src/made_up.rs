//! Tells values that only stand in for a secret: placeholders, references, defaults and test keys.

use crate::names::has;
use crate::random::is_unreadable;

/// A value that holds one of these was typed to show where a secret goes.
const PLACEHOLDER_PARTS: &str = "... *** _test_ change-me change_me changeme changethis dummy \
    example fake insert-your not-a-real notareal not_a_real placeholder redacted replace sample \
    todo xxxx your- your_ yourapi yourkey yourpass yoursecret yourtoken";
/// Passwords that images, frameworks and tutorials come with.
const DEFAULTS: &str = "12345678 123456789 admin123 administrator mysecretpassword p@ssw0rd \
    passw0rd password1 password123 rootpassword secret123 supersecret test1234 testing123";
/// The words of values such as `dev-secret-key`.
const PLAIN_WORDS: &str = "a admin api app auth ci client db default dev development here in \
    insecure jwt key local me mock my only pass password prod production root secret session super \
    test testing token user value";
/// A lone word in one letter case must be this long, or it may well be the project's name.
const MIN_WORD_BYTES: usize = 12;
/// So many characters in the order of the alphabet or the digits do not come by chance.
const SEQUENCE: usize = 6;

/// Whether a value only shows where a secret would go, or says where one is kept.
pub(crate) fn is_placeholder(value: &str) -> bool {
    let is_variable = |rest: &str| {
        rest.starts_with(['{', '('])
            || (rest.bytes()).all(|it| it.is_ascii_uppercase() || it.is_ascii_digit() || it == b'_')
    };
    let is_reference = value.strip_prefix('$').is_some_and(is_variable)
        || ["{{", "${", "<", "[", "%(", "ENC[", "op://", "env(", "arn:"]
            .iter()
            .any(|start| value.starts_with(start));
    let lower = value.to_ascii_lowercase();
    is_reference || PLACEHOLDER_PARTS.split(' ').any(|it| lower.contains(it))
}

/// Whether a value is one that many projects share, or that ordinary text could hold.
pub(crate) fn is_commonplace(value: &str) -> bool {
    let lower = value.to_ascii_lowercase();
    let is_all = |kind: fn(&u8) -> bool| value.bytes().all(|byte| kind(&byte));
    let is_one_word = is_all(u8::is_ascii_lowercase) || is_all(u8::is_ascii_uppercase);
    let is_number = is_all(|byte| byte.is_ascii_digit() || b"._".contains(byte));
    ((is_one_word || is_number) && value.len() < MIN_WORD_BYTES)
        || has(DEFAULTS, &lower)
        || (lower.split(['-', '_', '.', ' '])).all(|word| has(PLAIN_WORDS, word))
}

/// Whether what follows a key's prefix could have come from a random generator, and not from a
/// person who needed a key for a test.
pub(crate) fn could_be_generated(body: &str) -> bool {
    let bytes = body.as_bytes();
    let steps_by = |step: u8| {
        let is_run = |run: &[u8]| {
            (run.iter().zip(run.iter().skip(1))).all(|(a, b)| a.wrapping_add(step) == *b)
        };
        bytes.windows(SEQUENCE).any(is_run)
    };
    let is_noise = |run: &[u8]| {
        let has = |kind: fn(&u8) -> bool| run.iter().any(kind);
        let has_one_case = !has(u8::is_ascii_lowercase) || !has(u8::is_ascii_uppercase);
        let changes = run.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
        // An AWS key's id may have no digit at all.
        let is_capitals = run.len() == 16 && !has(u8::is_ascii_lowercase);
        run.len() >= 12
            && has(u8::is_ascii_alphabetic)
            && (is_capitals || changes.count() > 3 || (!has_one_case && is_unreadable(run)))
    };
    !steps_by(0) && !steps_by(1) && bytes.split(|it| !it.is_ascii_alphanumeric()).any(is_noise)
}
