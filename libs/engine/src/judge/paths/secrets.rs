//! Recognises wildcards that aim at secrets.

use crate::judge::paths::Wildcard;
use scout_policy::Scope;
use scout_redact::is_secret_name;
use scout_repo::braces;

const MAX_BRACED_BYTES: usize = 1024;
const MAX_ALTERNATIVES: usize = 256;

/// What a wildcard is tried on, to see whether it aims at secrets.
const SAMPLES: &str = ".env .env.local .env.production .netrc .npmrc credentials id_ed25519 \
    id_rsa server.key server.pem";

/// Whether a pattern that picks files, such as `--include=*.pem`, aims at secrets. `*` alone aims
/// at nothing.
pub(crate) fn could_name_secret(pattern: &str) -> bool {
    if pattern.starts_with('!') {
        return false;
    }
    let is_too_long = pattern.len() > MAX_BRACED_BYTES && pattern.contains('{');
    let expanded = (!is_too_long).then(|| braces::expand(pattern, MAX_ALTERNATIVES));
    // What cannot be multiplied out may hide any name.
    let Some(flattened) = expanded.flatten() else {
        return true;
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
