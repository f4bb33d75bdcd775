//! Which host `gh` and `glab` talk to, and what `gh` prints.

use crate::Invocation;
use crate::list::has;
use crate::programs::run::{Run, RunContext};
use crate::programs::{CommandLine, Role};
use crate::values::Known;
use scout_repo::{Checkout, GitConfig};

const GITHUB: &str = "api.github.com gist.github.com github.com www.github.com";
const GITLAB: &str = "gitlab.com";

/// Objects to a repository or a URL on a host that is neither the usual one nor a remote's.
pub(super) fn other_hosts(context: &mut RunContext, run: &Run) {
    let line = run.line;
    let usual_hosts = match line.family() {
        "gh" => GITHUB,
        "glab" => GITLAB,
        _ => return,
    };
    let flags = line.flags.iter().filter(|it| it.role == Some(Role::Target));
    let repositories = flags.filter_map(|flag| Some((flag.value.as_ref()?, flag.at, true)));
    let names_repository = line.name.contains(" repo ");
    let operands = line.operands.iter().enumerate();
    let operands =
        operands.map(|(position, it)| (it.argument, it.at, names_repository && position == 0));
    for (word, at, is_repository) in repositories.chain(operands) {
        if is_repository && word.known > Known::Name {
            context.unknown_argument(word, run);
        }
        let Some(host) = host_of(&word.text, is_repository, line) else {
            continue;
        };
        if !run.spells(at) && !has(usual_hosts, &host) && !is_a_remotes(context, run, &host) {
            let invocation = Invocation::with(&line.name, host);
            context.acts(invocation, "talks to a host that is no remote's", word.span);
        }
    }
}

/// The host in a URL, or in a repository's name such as `HOST/owner/name` or `git@HOST:owner/name`.
fn host_of(text: &str, is_repository: bool, line: &CommandLine) -> Option<String> {
    let rest = match text.split_once("://") {
        Some((scheme, rest)) if !scheme.contains(' ') => rest,
        _ if !is_repository => return None,
        _ if text.contains('@') => text,
        // GitLab's groups nest, so there only a dot tells a host.
        _ => {
            let (first, rest) = text.split_once('/')?;
            let is_host = rest.contains('/') && (line.family() == "gh" || first.contains('.'));
            is_host.then_some(first)?
        }
    };
    let authority = rest.split(['/', '?', '#', '\\']).next()?;
    let host = authority.rsplit('@').next()?.split(':').next()?;
    Some(host.to_ascii_lowercase())
}

fn is_a_remotes(context: &RunContext, run: &Run, host: &str) -> bool {
    let home = context.judge.context.home.as_deref();
    let checkout = run
        .site
        .directory
        .and_then(|it| Checkout::discover(&it.real).ok());
    let Some(config) = checkout.and_then(|it| GitConfig::read(&it, home).ok()) else {
        return false;
    };
    let urls = ["remote.origin.url", "remote.upstream.url"].map(|key| config.possible_values(key));
    let mut hosts = urls
        .iter()
        .flatten()
        .filter_map(|url| host_of(url, true, run.line));
    hosts.any(|remotes| remotes == host)
}

/// What is known of one field that it prints, as in `gh run list --json databaseId -q '.[0].databaseId'`.
pub(super) fn printed_field(line: &CommandLine) -> Option<Known> {
    let queries: Vec<_> = line.values_of("-q --jq").collect();
    let [query] = queries.as_slice() else {
        return None;
    };
    match query.exact()?.trim_start_matches(".[0]") {
        ".databaseId" | ".number" => Some(Known::Number),
        ".headRefOid" | ".headSha" => Some(Known::Name),
        _ => None,
    }
}
