//! The one list of names that mark a secret, in variables, flags, headers and settings.

/// Every name that marks a secret holds one of these.
pub(crate) const CUES: [&str; 19] = [
    "secret",
    "token",
    "pass",
    "pw",
    "key",
    "cred",
    "auth",
    "_pat",
    "sig",
    "cookie",
    "jwt",
    "dsn",
    "salt",
    "pepper",
    "private",
    "webhook",
    "connection",
    "_url",
    "_uri",
];

/// A word that ends in one of these names a secret, as in `PGPASSWORD`.
const SECRET_ENDINGS: &str = "accesskey apikey connectionstring keypass passphrase passwd password \
    requirepass secret secretkey sshpass storepass token";
/// Endings that the other rules would take for harmless.
const SECRET_NAMES: [&str; 5] = ["SECRETS", "SECRET_ID", "SECRET_URL", "Pwd", "-bearer"];
/// These often name something else, so they count only in an environment variable or before a
/// random-looking value.
const DOUBTFUL_WORDS: &str = "auth cookie cred credential credentials creds dsn jwt key pass pat \
    pepper private pw salt webhook";
/// The same, but common in variables that hold no secret, such as `PWD`.
const WEAK_WORDS: &str = "keys pwd sig signature";
/// What stands before `key` in the name of a secret one.
const SECRET_KEYS: &str =
    "access account api app auth encryption license master private signing subscription";
/// The URL of one of these holds its password.
const SERVICES: &str = "amqp database db mongo mongodb postgres redis";
const HARMLESS_FIRST_WORDS: &str = "ask cache foreign max no partition primary public sort with";
/// The name is of something that goes with a secret, as in `TOKEN_FILE`.
const HARMLESS_LAST_WORDS: &str = "count dir enabled file length name path sock";
/// The same, though a variable of such a name may still hold a secret.
const LIKELY_HARMLESS_LAST_WORDS: &str =
    "arn endpoint env expiry helper id jar len limit method mode size stdin ttl type url user";

/// What a name says about its value.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Naming {
    Harmless,
    /// A secret if it looks random.
    Doubtful,
    /// A secret unless it is a number, as in `--token-budget 8000`.
    Likely,
    Secret,
}

/// Whether a list of words with blanks between them holds this one.
pub(crate) fn has(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// Whether an environment variable of this name may hold a secret.
pub fn is_secret_variable(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let last = name.rsplit('_').next().unwrap_or_default();
    if has(HARMLESS_LAST_WORDS, last) {
        return false;
    }
    let has_word_of = |list| name.split('_').any(|word| has(list, word));
    // A language model's tokens are counted, as in `MAX_TOKENS`.
    if last == "tokens" && has_word_of("max min num") {
        return false;
    }
    let joined = name.replace('_', "");
    has_word_of(DOUBTFUL_WORDS)
        || SECRET_ENDINGS.split(' ').any(|word| name.contains(word))
        || joined.contains("connectionstring")
        || name.contains("_pwd")
        || (has("uri url", last) && has_word_of(SERVICES))
}

/// What the name of a variable, a flag or a setting says about its value.
pub(crate) fn naming(name: &str) -> Naming {
    if SECRET_NAMES.iter().any(|secret| name.ends_with(secret)) {
        return Naming::Secret;
    }
    let words = words(name);
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    let (Some(first), Some((last, earlier))) = (words.first(), words.split_last()) else {
        return Naming::Harmless;
    };
    let is_variable = !name.bytes().any(|byte| byte.is_ascii_lowercase());
    let is_secret_variable = is_variable && is_secret_variable(name);
    if has(HARMLESS_FIRST_WORDS, first)
        || has(HARMLESS_LAST_WORDS, last)
        || has(LIKELY_HARMLESS_LAST_WORDS, last)
    {
        return match is_secret_variable {
            true => Naming::Doubtful,
            false => Naming::Harmless,
        };
    }
    let is_doubtful = |word: &str| has(DOUBTFUL_WORDS, word) || has(WEAK_WORDS, word);
    let is_qualified = !earlier.is_empty();
    if ends_in_secret(&words)
        || (is_qualified && has("creds pass pw", last))
        || (is_variable && is_doubtful(last) && (is_qualified || has("creds jwt pass pw", last)))
    {
        return Naming::Secret;
    }
    let mut beginnings = (1..words.len()).filter_map(|end| words.get(..end));
    if beginnings.any(ends_in_secret) {
        Naming::Likely
    } else if is_secret_variable || words.iter().any(|word| is_doubtful(word)) {
        Naming::Doubtful
    } else {
        Naming::Harmless
    }
}

fn ends_in_secret(words: &[&str]) -> bool {
    match words {
        [.., "connection", "string"] => true,
        [.., kind, "key"] => has(SECRET_KEYS, kind),
        [.., last] => SECRET_ENDINGS.split(' ').any(|it| last.ends_with(it)),
        [] => false,
    }
}

/// The lower-case words of a name in snake, kebab or camel case.
pub(crate) fn words(name: &str) -> Vec<String> {
    name.as_bytes()
        .chunk_by(continues_word)
        .filter(|word| word.iter().all(u8::is_ascii_alphabetic))
        .map(|word| String::from_utf8_lossy(word).to_ascii_lowercase())
        .collect()
}

/// Whether two neighbouring bytes belong to one word of a name.
pub(crate) fn continues_word(a: &u8, b: &u8) -> bool {
    let are_capitals = a.is_ascii_uppercase() && b.is_ascii_uppercase();
    a.is_ascii_alphabetic() && (b.is_ascii_lowercase() || are_capitals)
}
