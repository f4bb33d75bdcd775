//! Which host a URL leads to, and whether the policy allows reading from it.

use crate::judge::Judge;
use crate::{Fetch, Method};
use scout_redact::redact;
use std::net::Ipv6Addr;

impl Fetch {
    /// None unless the URL is HTTP or HTTPS, holds no secret, and every client would read the same
    /// host in it. So a login, an escape or a backslash before the path is refused, not
    /// interpreted.
    pub(crate) fn of_url(method: Method, url: &str) -> Option<Self> {
        let (scheme, rest) = url.split_once("://")?;
        let usual_port = match scheme.to_ascii_lowercase().as_str() {
            "http" => 80,
            "https" => 443,
            _ => return None,
        };
        let authority = rest.split(['/', '?', '#']).next()?;
        let (host, port) = match authority.rsplit_once(':') {
            Some((host, port)) if !authority.ends_with(']') => (host, port.parse().ok()?),
            _ => (authority, usual_port),
        };
        let is_name_character = |next: char| next.is_ascii_alphanumeric() || "-._".contains(next);
        let is_host = match host.strip_prefix('[') {
            Some(address) => address.strip_suffix(']')?.parse::<Ipv6Addr>().is_ok(),
            None => !host.is_empty() && host.chars().all(is_name_character),
        };
        let is_plain = is_host && !url.contains(char::is_control) && redact(url) == url;
        is_plain.then(|| Self {
            method,
            host: host.to_ascii_lowercase(),
            port,
        })
    }
}

impl<'a> Judge<'a> {
    /// The item of `allowed_hosts` that covers a fetch.
    pub(crate) fn rule_for_host(&self, fetch: &Fetch) -> Option<&'a str> {
        self.effective
            .allowed_hosts()
            .find(&fetch.host, Some(fetch.port))
    }
}
