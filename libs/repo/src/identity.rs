//! Which project a checkout is a clone of, and who commits in it, from git's configuration.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::Checkout;
use crate::git::{Git, GitError};

const TIMEOUT: Duration = Duration::from_secs(1);
const KEYS: &str = r"^(user\.(name|email)|remote\..*\.url)$";

/// What names a checkout's project and its user alike on every machine.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Identity {
    /// `origin`, or else the first remote, as `host/owner/name`.
    pub remote: Option<String>,
    /// Git's `user.name`.
    pub name: Option<String>,
    /// Git's `user.email`.
    pub email: Option<String>,
}

impl Identity {
    /// Asks git, which alone knows its includes and conditions. What is not set is left out.
    pub fn of(checkout: &Checkout) -> Result<Self, GitError> {
        let git = Git::new(&checkout.root).with_timeout(TIMEOUT);
        let listing = git.text_if_found(["config", "--null", "--get-regexp", KEYS])?;
        let listing = listing.unwrap_or_default();
        let settings: Vec<_> = listing
            .split('\0')
            .filter_map(|it| it.split_once('\n'))
            .collect();

        let last_value = |wanted| {
            let (_, value) = settings.iter().rfind(|(key, _)| *key == wanted)?;
            (!value.is_empty()).then(|| (*value).to_owned())
        };
        let origin = settings.iter().find(|(key, _)| *key == "remote.origin.url");
        let remote = origin.or_else(|| settings.iter().find(|(key, _)| key.starts_with("remote.")));
        Ok(Self {
            remote: remote.and_then(|(_, url)| project_at(url)),
            name: last_value("user.name"),
            email: last_value("user.email"),
        })
    }
}

/// A remote's address without its scheme, credentials, port and `.git`. None for a path on this
/// machine.
fn project_at(url: &str) -> Option<String> {
    let (has_scheme, address) = match url.split_once("://") {
        Some((_, address)) => (true, address),
        None => (false, url),
    };
    // A password may hold any character, so all up to the last `@` goes.
    let address = address.rsplit('@').next()?;
    let address = address.split(['?', '#']).next()?;
    let (host, path) = address.split_once(if has_scheme { '/' } else { ':' })?;
    let host = match host.rsplit_once(':') {
        Some((name, port)) if !port.ends_with(']') => name,
        _ => host,
    };
    if host.is_empty() || host.contains('/') {
        return None;
    }
    let path = path.trim_matches('/').trim_end_matches(".git");
    Some(format!("{}/{path}", host.to_ascii_lowercase()))
}

#[cfg(test)]
mod tests {
    use super::project_at;

    #[test]
    fn every_spelling_of_a_remote_names_one_project() {
        for url in [
            "https://example.com/acme/app",
            "https://user:p@ss/w#rd@Example.com:8443/acme/app.git/",
            "https://example.com/acme/app.git?private_token=x",
            "ssh://git@example.com:22/acme/app.git",
            "git@example.com:acme/app.git",
            "example.com:/acme/app",
        ] {
            assert_eq!(
                project_at(url).as_deref(),
                Some("example.com/acme/app"),
                "{url}"
            );
        }
        for path in ["/srv/app.git", "../a:b", "file:///srv/app.git"] {
            assert_eq!(project_at(path), None, "{path}");
        }
    }
}
