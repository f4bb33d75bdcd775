//! Proves that a run of `curl` or `wget` only reads: a GET or HEAD with no body, file or secret.

use crate::judge::Ruling;
use crate::judge::paths::Access;
use crate::list::{has, has_prefix_of};
use crate::programs::run::{Run, RunContext};
use crate::values::Argument;
use crate::{Cause, Client, Effect, Fetch, Method, Request, Span};
use scout_policy::Key;
use scout_redact::redact;

const CURL_SWITCHES: &str = "-4 -6 -f -g -i -I -k -L -N -q -s -S -v --compressed --fail \
    --fail-with-body --globoff --head --include --insecure --location --no-buffer \
    --no-progress-meter --retry-all-errors --retry-connrefused --show-error --silent --verbose";
const CURL_NUMBERS: &str = "-m --connect-timeout --max-time --retry --retry-delay --retry-max-time";
const CURL_FILES: &str = "-D -o --dump-header --output";
const WGET_SWITCHES: &str =
    "-4 -6 -q -S --no-check-certificate --no-verbose --quiet --server-response --spider";
const WGET_NUMBERS: &str = "-t -T --timeout --tries";
const WGET_FILES: &str = "-O --output-document";
/// Headers that carry no login and lead to no other host or method.
const PLAIN_HEADERS: &str =
    "accept accept-encoding accept-language cache-control content-type origin range user-agent";
/// These name files that a client writes.
const LOGGING_VARIABLES: [&str; 2] = ["QLOGDIR", "SSLKEYLOGFILE"];
/// With no scheme, curl takes a host whose name starts with one of these for that protocol.
const OTHER_PROTOCOLS: &str = "dict. ftp. imap. ldap. pop3. smtp.";

/// All that such a run does.
pub(crate) struct PlainFetch<'r> {
    fetches: Vec<(Fetch, Span)>,
    outputs: Vec<&'r Argument>,
}

/// None for another program, and for any use that is not known to only read.
pub(crate) fn plain_fetch<'r>(run: &Run<'r>) -> Option<PlainFetch<'r>> {
    let line = run.line;
    let (switches, numbers, files) = match line.name.as_str() {
        "curl" => (CURL_SWITCHES, CURL_NUMBERS, CURL_FILES),
        "wget" => (WGET_SWITCHES, WGET_NUMBERS, WGET_FILES),
        _ => return None,
    };
    let is_curl = line.name == "curl";
    let logs = LOGGING_VARIABLES
        .iter()
        .any(|name| run.site.state.get(name).is_some());
    if logs || line.unsure.is_some() || line.operands.is_empty() {
        return None;
    }
    let mut method = Method::Get;
    let mut outputs = Vec::new();
    for flag in &line.flags {
        let name = flag.name.as_str();
        // An abbreviation may be short for a flag that the row does not name.
        if name.starts_with("--") && line.words.get(flag.at)?.text.split('=').next() != Some(name) {
            return None;
        }
        match &flag.value {
            None if has("-I --head --spider", name) && has(switches, name) => method = Method::Head,
            None if has(switches, name) => {}
            Some(value)
                if has(numbers, name)
                    && value.part(&value.text.replacen('.', "", 1)).is_numeric() => {}
            Some(value) if has(files, name) => outputs.push(value),
            Some(value) if is_curl && has("-X --request", name) => match value.exact()? {
                "GET" => {}
                "HEAD" => method = Method::Head,
                _ => return None,
            },
            Some(value) if is_curl && is_plain_curl_value(name, value.exact()?) => {}
            _ => return None,
        }
    }
    // Left to itself, wget saves the page under a name that the server can choose.
    if !is_curl && outputs.is_empty() && method != Method::Head {
        return None;
    }
    let mut fetches = Vec::new();
    for url in line.arguments() {
        fetches.push((fetch_of(method, url.exact()?)?, url.span));
    }
    Some(PlainFetch { fetches, outputs })
}

fn is_plain_curl_value(flag: &str, value: &str) -> bool {
    let fits_flag = match flag {
        "-A" | "--user-agent" => !value.contains(char::is_control),
        "-H" | "--header" => {
            let name = value
                .split(':')
                .next()
                .unwrap_or_default()
                .to_ascii_lowercase();
            has(PLAIN_HEADERS, &name) && !value.contains(char::is_control)
        }
        "-w" | "--write-out" => !value.starts_with('@') && !value.contains("%output"),
        _ => false,
    };
    fits_flag && redact(value) == value
}

fn fetch_of(method: Method, url: &str) -> Option<Fetch> {
    let fetch = if url.contains("://") {
        Fetch::of_url(method, url)?
    } else {
        Fetch::of_url(method, &format!("http://{url}"))
            .filter(|fetch| !has_prefix_of(OTHER_PROTOCOLS, &fetch.host))?
    };
    // curl expands braces and brackets, and puts the pieces into the name of its output file.
    let own_brackets = usize::from(fetch.host.starts_with('['));
    let expands = url.contains('{') || url.matches('[').count() > own_brackets;
    (!expands).then_some(fetch)
}

impl PlainFetch<'_> {
    /// Records the requests and the files that are written, in place of the program's run.
    pub(crate) fn judge(self, context: &mut RunContext, run: &Run) {
        for (fetch, span) in self.fetches {
            let allowed_by = context.judge.rule_for_host(&fetch);
            let host = fetch.host.clone();
            let client = Client::Shell(run.line.name.clone());
            let effect = Effect::Request(Request {
                client,
                fetch: Some(fetch),
            });
            let ruling = match allowed_by {
                Some(rule) => Ruling::new(effect, Cause::AllowedHost).by(Key::AllowedHosts, rule),
                None => Ruling::new(effect, Cause::Unlisted).fixed_by(Key::AllowedHosts, host),
            };
            context.judge.record(ruling, span);
        }
        for file in self.outputs {
            if file.exact() != Some("-") {
                context.judge.path(Access::Write, file, run.site.directory);
            }
        }
    }
}
