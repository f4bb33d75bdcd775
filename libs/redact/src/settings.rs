//! Finds the secret values in a file of settings: dotenv, JSON, YAML, TOML, INI, XML and their
//! kind. One lenient reader of `name = value` serves them all, since a broken file leaks as well.

use crate::keys::keys_in;
use crate::made_up::{is_commonplace, is_placeholder};
use crate::names::{Naming, has, is_secret_variable, naming, words};
use crate::{random, redact};

/// A shorter value would turn up in other text by chance.
const MIN_VALUE_BYTES: usize = 8;
/// The last line of a private key may be too short to be told from other text.
const MIN_KEY_LINE_BYTES: usize = 32;
/// A password with no digit must be this long to be told from a word.
const MIN_PASSPHRASE_BYTES: usize = 12;
const PASSWORD_WORDS: &str = "passphrase passwd password";
/// A name with one of these words is of something public, or of a place in a list.
const PUBLIC_WORDS: &str = "anon continuation csrf cursor next page public publishable site";
/// A name that ends in one of these is of something that looks random and is no secret.
const ID_WORDS: &str = "address checksum commit digest fingerprint hash id ids integrity rev \
    revision sha sid uuid version";

/// A secret in a file.
#[derive(Clone, PartialEq, Eq)]
pub struct SecretValue {
    /// The setting that holds it, or else its kind.
    pub name: String,
    /// The text that gives it away, which must never be stored or shown.
    pub value: String,
    /// Whether it makes a secret of any file that holds it. Otherwise it counts only in a file that
    /// is known to hold secrets.
    pub is_sure: bool,
}

/// The secrets in a file's text, without short, commonplace and made-up values. Takes linear time.
pub fn secret_values(text: &str) -> Vec<SecretValue> {
    let mut found = Vec::new();
    let mut add = |name: &str, value: &str, is_sure| {
        found.push(SecretValue {
            name: name.to_owned(),
            value: value.to_owned(),
            is_sure,
        });
    };
    for line in text.lines() {
        for (name, value) in settings_in(line) {
            if let Some(login) = login_in_url(value) {
                add(name, login, true);
            } else if let Some(is_sure) = sureness(name, value) {
                add(name, value, is_sure);
            }
        }
    }
    for key in keys_in(text) {
        if key.is_private_key() {
            let lines = key.body.split("\\n").flat_map(str::split_whitespace);
            (lines.filter(|line| line.len() >= MIN_KEY_LINE_BYTES))
                .for_each(|line| add(&key.name(), line, true));
        } else {
            add(&key.name(), key.body, true);
        }
    }
    // A file may hold one value and nothing else, as `master.key` does.
    let whole = text.trim();
    let is_one_word = !whole
        .trim_end_matches('=')
        .contains([' ', '\n', '=', ':', '{']);
    if is_one_word && sureness("secret", whole).is_some() {
        add("contents", whole, false);
    }
    found
}

/// Whether one of git's settings holds a login, in its key or its value.
pub fn is_secret_setting(key: &str, value: &str) -> bool {
    let name = key.rsplit('.').next().unwrap_or(key);
    let holds_login = |text| login_in_url(text).is_some() || !keys_in(text).is_empty();
    holds_login(key) || holds_login(value) || sureness(name, value) == Some(true)
}

/// None for a value that is no secret.
fn sureness(name: &str, value: &str) -> Option<bool> {
    if value.len() < MIN_VALUE_BYTES {
        return None;
    }
    let words = words(name);
    let is_path = ["/", "./", "../", "~/"]
        .iter()
        .any(|it| value.starts_with(it))
        && value
            .rsplit('/')
            .all(|part| part.len() < MIN_KEY_LINE_BYTES)
        && !is_random(value.trim_start_matches('/'));
    if is_path
        || is_placeholder(value)
        || is_commonplace(value)
        || words.iter().any(|word| has(PUBLIC_WORDS, word))
    {
        return None;
    }
    let has_any = |kind: fn(&u8) -> bool| value.bytes().any(|byte| kind(&byte));
    let is_mixed = has_any(u8::is_ascii_digit) && has_any(u8::is_ascii_alphabetic);
    let is_code_or_prose = value.contains([' ', '(']) || value.starts_with(['^', '~', '>']);
    let is_id = words.last().is_some_and(|last| has(ID_WORDS, last));
    // In a translation or in code, what follows such a name speaks of a password and is none.
    let is_passphrase = words.last().is_some_and(|last| has(PASSWORD_WORDS, last))
        && value.len() >= MIN_PASSPHRASE_BYTES
        && value
            .bytes()
            .all(|it| it.is_ascii_graphic() && !b".(".contains(&it))
        && !value.to_ascii_lowercase().contains("passwor");
    match naming(name) {
        _ if value.contains("://") => is_random(value).then_some(false),
        // Git's way to send a token with each request.
        _ if name.eq_ignore_ascii_case("extraheader") => (redact(value) != value).then_some(true),
        Naming::Secret => Some(
            is_passphrase
                || value.contains("PRIVATE KEY-----")
                || (is_mixed && !is_code_or_prose)
                || is_random(value),
        ),
        _ if is_id => None,
        Naming::Likely | Naming::Doubtful if is_mixed && !is_code_or_prose => Some(false),
        _ if is_secret_variable(name) && value.contains(';') => Some(false),
        _ => is_random(value).then_some(false),
    }
}

fn is_random(value: &str) -> bool {
    let mut found = Vec::new();
    random::find(value, &mut found);
    !found.is_empty()
}

/// The password or token in a URL. A short password comes with the marks around it.
fn login_in_url(value: &str) -> Option<&str> {
    let (_, rest) = value.split_once("://")?;
    let authority = rest.split(['/', ' ', '"']).next()?;
    let at = authority.rfind('@')?;
    let login = authority.get(..at)?;
    let (user, password) = login.split_once(':').unwrap_or((login, ""));
    let is_real = |text: &str| !is_placeholder(text) && !is_commonplace(text);
    let is_token = user.len() >= MIN_KEY_LINE_BYTES && user.contains(|it: char| it.is_numeric());
    if is_token && is_real(user) && has(" x-oauth-basic", password) {
        Some(user)
    } else if password.is_empty() || password == user || !is_real(password) {
        None
    } else if password.len() >= MIN_VALUE_BYTES {
        Some(password)
    } else {
        authority.get(user.len()..=at)
    }
}

/// The names and values on one line. A line that is only a URL has the name `url`.
fn settings_in(line: &str) -> Vec<(&str, &str)> {
    let mut settings = Vec::new();
    // As in `.netrc`.
    let mut after_password = line.split_whitespace().skip_while(|it| *it != "password");
    if let (Some(name), Some(value), None) = (
        after_password.next(),
        after_password.next(),
        after_password.next(),
    ) && !line.contains(['=', ':', '#'])
    {
        settings.push((name, value));
    }
    let mut rest = line;
    while let Some(at) = rest.find(['=', ':', '>']) {
        let (before, bound) = rest.split_at(at);
        let unquoted = before.trim_end().trim_end_matches(['"', '\'', ']']);
        let in_name = |it: char| it.is_ascii_alphanumeric() || "_-".contains(it);
        let name = unquoted.rsplit(|it| !in_name(it)).next().unwrap_or("");
        let after = bound.trim_start_matches(['=', ':', '>']).trim_start();
        let (name, (value, onward)) = match bound.as_bytes() {
            [b':', b'/', b'/', ..] => ("url", until(bound, |it| " \"'".contains(it))),
            [b'>', ..] => (name, until(after, |it| it == '<')),
            // A colon alone also parts a host from its port, or from `.npmrc`'s setting.
            [b':', next, ..] if in_name(char::from(*next)) => (name, ("", after)),
            _ => (
                name,
                value_at(after, unquoted.len() < before.trim_end().len()),
            ),
        };
        if !value.is_empty() {
            settings.push((name, value));
        }
        rest = onward;
    }
    settings
}

/// The value at the start of `text`, and what follows it. After a quoted name, as in JSON, more
/// settings may follow on the line.
fn value_at(text: &str, is_name_quoted: bool) -> (&str, &str) {
    let mut characters = text.chars();
    match characters.next() {
        Some(quote @ ('"' | '\'' | '`')) => {
            let mut is_escaped = false;
            until(characters.as_str(), |it| {
                let ends = it == quote && !is_escaped;
                is_escaped = it == '\\' && !is_escaped && quote == '"';
                ends
            })
        }
        Some('{' | '[') => ("", text),
        _ if is_name_quoted => ("", text),
        _ => (text.split(" #").next().unwrap_or(text).trim_end(), ""),
    }
}

fn until(text: &str, ends: impl FnMut(char) -> bool) -> (&str, &str) {
    text.split_once(ends).unwrap_or((text, ""))
}
