//! Secrets that are known only by looking random. Paths, commit ids and names in code do not count.

use std::ops::Range;

use crate::names::continues_word;

const MIN_MIXED_BYTES: usize = 16;
/// With letters of one case, it takes more to tell a secret from an abbreviation or a short id.
const MIN_ONE_CASE_BYTES: usize = 24;
/// The lengths of commit ids and SHA-256 digests.
const ID_DIGITS: [usize; 2] = [40, 64];
/// What stands before an id, a digest or a public key.
const PUBLIC_PREFIXES: [&str; 8] = [
    "toolu_",
    "srvtoolu_",
    "req_",
    "msg_",
    "SHA256:",
    "sha256",
    "sha512",
    "AAAA",
];

/// Adds the places of the random-looking tokens in a text to `found`.
pub(crate) fn find(text: &str, found: &mut Vec<Range<usize>>) {
    let ends_word = |it: char| {
        it.is_whitespace()
            || matches!(
                it,
                '"' | '\'' | '`' | ';' | '|' | '<' | '>' | '(' | ')' | '{' | '}' | ','
            )
    };
    let mut start = 0;
    for word in text.split_inclusive(ends_word) {
        if word.len() >= MIN_MIXED_BYTES {
            in_word(word, start, found);
        }
        start += word.len();
    }
}

fn in_word(word: &str, mut start: usize, found: &mut Vec<Range<usize>>) {
    let is_url = word.contains("://");
    let ends_value = |it: char| matches!(it, '=' | '&' | '?' | '#') || (is_url && it == '/');
    for value in word.split_inclusive(ends_value) {
        let bare = value.trim_end_matches(|it: char| !it.is_ascii_alphanumeric());
        if bare.len() >= MIN_MIXED_BYTES && !is_public(bare) {
            in_value(bare, start, found);
        }
        start += value.len();
    }
}

fn in_value(value: &str, mut start: usize, found: &mut Vec<Range<usize>>) {
    let in_token = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-+/".contains(byte);
    for token in value.as_bytes().chunk_by(|a, b| in_token(a) && in_token(b)) {
        if is_random_token(token) {
            found.push(start..start + token.len());
        }
        start += token.len();
    }
}

fn is_public(value: &str) -> bool {
    let is_extension = |ending: &str| {
        ending.len() <= 8
            && ending
                .bytes()
                .all(|it| it.is_ascii_lowercase() || it.is_ascii_digit())
    };
    let is_file = value
        .rsplit_once('.')
        .is_some_and(|(_, it)| is_extension(it))
        && !value.contains('@');
    // Base64 holds slashes too, but no short plain names between them.
    let is_plain_name =
        |name: &str| name.len() > 2 && !name.bytes().any(|it| it.is_ascii_uppercase());
    let is_path = value.contains('/')
        && (value.starts_with(['/', '.', '~', '$']) || value.split('/').any(is_plain_name));
    // GitHub's node ids, such as `PR_kwDO...`.
    let is_node_id = value.contains("_kwD") || value.contains("_lAD") || value.contains("_kgD");
    is_file || is_path || is_node_id || PUBLIC_PREFIXES.iter().any(|it| value.starts_with(it))
}

fn is_random_token(token: &[u8]) -> bool {
    if token.len() < MIN_MIXED_BYTES {
        return false;
    }
    // Hex digits after a short prefix, as in `sbp_...`, are a token even at the length of a commit
    // id.
    let has_prefix = token.iter().take(8).any(|byte| *byte == b'_');
    let is_random_run = |run: &[u8]| {
        if run.iter().all(u8::is_ascii_hexdigit) {
            let is_id = ID_DIGITS.contains(&run.len()) && !has_prefix;
            return run.len() >= 32
                && !is_id
                && has(run, u8::is_ascii_alphabetic)
                && has(run, u8::is_ascii_digit);
        }
        let needed = if is_mixed_case(run) {
            MIN_MIXED_BYTES
        } else {
            MIN_ONE_CASE_BYTES
        };
        run.len() >= needed && is_unreadable(run)
    };
    let mut runs = token.split(|byte| !byte.is_ascii_alphanumeric());
    runs.any(is_random_run) || (token.len() >= 32 && is_base64(token))
}

/// Random text that its own punctuation cuts into short runs. Capitals are about as common in it as
/// small letters.
fn is_base64(token: &[u8]) -> bool {
    let count = |kind: fn(&u8) -> bool| token.iter().filter(|byte| kind(byte)).count();
    let fifth = token.len() / 5;
    count(u8::is_ascii_uppercase) > fifth
        && count(u8::is_ascii_lowercase) > fifth
        && is_unreadable(token)
}

fn has(run: &[u8], kind: fn(&u8) -> bool) -> bool {
    run.iter().any(kind)
}

fn is_mixed_case(run: &[u8]) -> bool {
    has(run, u8::is_ascii_uppercase) && has(run, u8::is_ascii_lowercase)
}

/// Whether it falls into many short pieces, of which few could be words or numbers.
pub(crate) fn is_unreadable(run: &[u8]) -> bool {
    let is_vowel = |byte: &u8| b"aeiouyAEIOUY".contains(byte);
    let (mut pieces, mut readable_bytes) = (0, 0);
    for piece in
        run.chunk_by(|a, b| continues_word(a, b) || (a.is_ascii_digit() && b.is_ascii_digit()))
    {
        let is_word = piece.len() >= 3
            && piece.iter().skip(1).all(u8::is_ascii_lowercase)
            && piece.iter().any(is_vowel);
        let is_number = piece.len() >= 6 && has(piece, u8::is_ascii_digit);
        pieces += 1;
        if is_word || is_number {
            readable_bytes += piece.len();
        }
    }
    let has_few_words = match has(run, u8::is_ascii_digit) {
        true => readable_bytes * 5 < run.len() * 3,
        false => readable_bytes * 3 < run.len(),
    };
    has_few_words && pieces * 4 > run.len()
}
