//! Recognises wildcards that aim at secrets.

use crate::judge::paths::Wildcard;
use scout_policy::Scope;
use scout_redact::is_secret_name;

/// What a wildcard is tried on, to see whether it aims at secrets.
const SAMPLES: &str = ".env .env.local .env.production .netrc .npmrc credentials id_ed25519 id_rsa server.key server.pem";

/// Whether a pattern that picks files, such as `--include=*.pem`, aims at secrets. `*` alone aims at nothing.
pub(crate) fn could_name_secret(pattern: &str) -> bool {
    if pattern.starts_with('!') {
        return false;
    }
    let flattened = match pattern
        .split_once('{')
        .and_then(|(before, rest)| Some((before, rest.split_once('}')?)))
    {
        Some((before, (choices, after))) if pattern.len() < 256 => choices
            .split(',')
            .map(|choice| format!("{before}{choice}{after}"))
            .collect(),
        _ => vec![pattern.to_owned()],
    };
    flattened.iter().any(|pattern| {
        let name = Scope::fold(pattern.rsplit('/').next().unwrap_or_default());
        let aims = name.contains(['*', '?', '[']) && !matches!(name.as_str(), "*" | "**" | "*.*");
        let hits_sample = || {
            Wildcard::new(&name)
                .is_none_or(|name| SAMPLES.split(' ').any(|sample| name.matches(sample)))
        };
        is_secret_name(pattern.replace('*', "")) || (aims && hits_sample())
    })
}
