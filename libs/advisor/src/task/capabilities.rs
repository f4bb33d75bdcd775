//! What a task seems to need, going by its whole words.

use std::collections::HashSet;

/// Words are listed by their stem; [`has_word`] adds the endings.
#[rustfmt::skip]
const SIGNS: [(&str, &[&str]); 6] = [
    ("read", &["fetch", "get", "inspect", "list", "query", "read", "resource", "schema", "search", "show", "view"]),
    ("write", &[
        "commit", "create", "delete", "edit", "insert", "modify", "overwrite", "overwritten", "patch", "push", "remove",
        "rename", "send", "update", "write", "written",
    ]),
    ("network", &[
        "api", "curl", "download", "fetch_url", "http", "https", "network", "request", "upload", "url", "webhook", "wget",
    ]),
    ("browser", &["browser", "chromium", "click", "dom", "navigate", "page", "playwright", "screenshot"]),
    ("shell", &[
        "bash", "command", "exec", "execute", "execution", "invoke", "powershell", "run", "shell", "spawn", "subprocess",
        "terminal", "zsh",
    ]),
    ("credential", &[
        "api_key", "apikey", "auth", "authenticate", "authentication", "authorization", "authorize", "credential",
        "login", "oauth", "password", "secret", "token",
    ]),
];

pub(super) const HARMLESS: &str = "read";
pub(super) const UNKNOWN: &str = "unknown";

/// Each capability, and whether the task is likely to need it. `unknown` is likely when nothing
/// else is.
pub(super) fn of(task: &str, names_a_secret: bool) -> Vec<(&'static str, bool)> {
    let task = task
        .to_lowercase()
        .replace("api key", "api apikey")
        .replace("api-key", "api apikey");
    let words: HashSet<_> = task
        .split(|it: char| !it.is_alphanumeric() && it != '_')
        .collect();
    let is_likely = |(name, stems): (&'static str, &[&str])| {
        (
            name,
            stems.iter().any(|stem| has_word(&words, stem))
                || name == "credential" && names_a_secret,
        )
    };
    let mut capabilities = SIGNS.map(is_likely).to_vec();
    capabilities.push((UNKNOWN, capabilities.iter().all(|(_, likely)| !likely)));
    capabilities
}

fn has_word(words: &HashSet<&str>, stem: &str) -> bool {
    let last = stem.chars().last().unwrap_or_default();
    let bases = [
        stem.to_owned(),
        format!("{stem}{last}"),
        stem.trim_end_matches('e').to_owned(),
        stem.replace('y', "i"),
    ];
    let inflected = bases
        .iter()
        .flat_map(|base| ["es", "ed", "ing"].map(|ending| format!("{base}{ending}")));
    inflected
        .chain([stem.to_owned(), format!("{stem}s")])
        .any(|word| words.contains(word.as_str()))
}
