//! `allowed_hosts`: the hosts that may be read from.

use std::net::Ipv6Addr;

/// The compiled `allowed_hosts`.
#[derive(Debug, Clone)]
pub struct Hosts(Vec<HostRule>);

#[derive(Debug, Clone)]
struct HostRule {
    as_written: String,
    name: String,
    /// The rule began with `*.`, and covers the hosts beneath its name instead of the name.
    is_for_subdomains: bool,
    /// None covers every port.
    port: Option<u16>,
}

impl Hosts {
    pub(super) fn of(rules: &[String]) -> Result<Self, String> {
        let parsed: Result<_, _> = rules.iter().map(|rule| HostRule::parse(rule)).collect();
        Ok(Self(parsed?))
    }

    /// The first rule that covers this host and port, as the policy spells it. An IPv6 address
    /// may be in brackets. With no port, only a rule that names none can match.
    pub fn find(&self, host: &str, port: Option<u16>) -> Option<&str> {
        let host = plain_name(host)?;
        let rule = self.0.iter().find(|rule| rule.covers(&host, port))?;
        Some(&rule.as_written)
    }
}

impl HostRule {
    fn parse(rule: &str) -> Result<Self, String> {
        let (is_for_subdomains, rest) = match rule.strip_prefix("*.") {
            Some(rest) => (true, rest),
            None => (false, rule),
        };
        let parsed = split_port(rest).and_then(|(host, port)| Some((plain_name(host)?, port)));
        let Some((name, port)) = parsed else {
            return Err("write a host with no scheme or path, such as `docs.rs`, \
                `*.example.com` or `localhost:3000`"
                .to_owned());
        };
        Ok(Self {
            as_written: rule.to_owned(),
            name,
            is_for_subdomains,
            port,
        })
    }

    fn covers(&self, host: &str, port: Option<u16>) -> bool {
        if self.port.is_some() && self.port != port {
            return false;
        }
        if self.is_for_subdomains {
            let subdomain = host.strip_suffix(&self.name);
            return subdomain.is_some_and(|subdomain| subdomain.ends_with('.'));
        }
        host == self.name
    }
}

/// None when what follows the last colon is no port.
fn split_port(text: &str) -> Option<(&str, Option<u16>)> {
    let is_bare_address = text.ends_with(']') || text.parse::<Ipv6Addr>().is_ok();
    match text.rsplit_once(':') {
        Some((host, port)) if !is_bare_address => Some((host, Some(port.parse().ok()?))),
        _ => Some((text, None)),
    }
}

/// One spelling for a host. None for text that is not plainly one.
fn plain_name(host: &str) -> Option<String> {
    let in_brackets = host.strip_prefix('[').and_then(|it| it.strip_suffix(']'));
    if let Ok(address) = in_brackets.unwrap_or(host).parse::<Ipv6Addr>() {
        return Some(address.to_string());
    }
    let name = host.strip_suffix('.').unwrap_or(host);
    let is_label_byte = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
    let is_label = |label: &str| !label.is_empty() && label.bytes().all(is_label_byte);
    name.split('.')
        .all(is_label)
        .then(|| name.to_ascii_lowercase())
}

/// Says why a rule of `allowed_hosts` is no host.
pub(crate) fn check_host_rule(rule: &str) -> Result<(), String> {
    HostRule::parse(rule).map(drop)
}
