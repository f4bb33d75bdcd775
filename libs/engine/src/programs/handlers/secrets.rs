//! The programs that can pass on a secret which no word of theirs names as a path.

use scout_redact::{is_secret_name, is_secret_setting};
use scout_repo::{Checkout, GitConfig};

use super::{searches, staging};
use crate::judge::Leak;
use crate::programs::CommandLine;
use crate::programs::run::{Run, RunContext};
use crate::{Effect, Fetch, Method, Target};

/// Hosts at which a server may hand out the repository's own files.
const THIS_MACHINE: [&str; 4] = ["0.0.0.0", "127.0.0.1", "[::1]", "localhost"];

/// Objects to what a run would pass on, whether or not the program may run.
pub(crate) fn judge_leaks(context: &mut RunContext, run: &Run) {
    context.judge.progress.search = None;
    if !context.judge.guards_secrets() {
        return;
    }
    match run.line.name.as_str() {
        "git add" | "git stage" => staging::judge_staging(context, run),
        "git config" | "git remote" | "git remote get-url" | "git remote show"
        | "git ls-remote" | "git var" => git_settings(context, run),
        "curl" | "wget" | "gh api" => served_files(context, run),
        _ => searches::judge_search(context, run),
    }
}

/// Objects to printing a setting that holds a login, such as a remote's URL with a token.
fn git_settings(context: &mut RunContext, run: &Run) {
    let home = context.judge.context.home.as_deref();
    let checkout = (run.site.directory).and_then(|it| Checkout::discover(&it.real).ok());
    let Some(config) = checkout.and_then(|checkout| GitConfig::read(&checkout, home).ok()) else {
        return;
    };
    let mut settings = config.settings();
    if settings.any(|(key, value)| prints(run.line, key) && is_secret_setting(key, value)) {
        let leak = Leak::GitSetting(run.line.name.clone());
        context.judge.leak(leak, Some(run.site.span));
    }
}

/// Whether a git command may print the setting with this key.
fn prints(line: &CommandLine, key: &str) -> bool {
    let is_address =
        key.starts_with("url.") || (key.starts_with("remote.") && key.ends_with("url"));
    let operands: Vec<_> = line.arguments().iter().map(|it| it.exact()).collect();
    match (line.name.as_str(), operands.as_slice()) {
        ("git remote", _) => is_address && line.has_flag("-v --verbose"),
        ("git ls-remote", _) => is_address && line.has_flag("--get-url"),
        ("git var", _) => line.has_flag("-l"),
        ("git config", [Some("get"), .., Some(name)] | [Some(name)]) if *name != "list" => {
            // Of a regular expression, only a plain start such as `^user\.` is followed.
            let start = name.trim_start_matches('^').replace("\\.", ".");
            let start = start.trim_end_matches(['.', '*']).to_ascii_lowercase();
            let is_plain =
                !start.contains(|it: char| !it.is_alphanumeric() && !".-/:".contains(it));
            match line.has_flag("--get-regexp --regexp") {
                true => !is_plain || key.to_ascii_lowercase().contains(&start),
                false => key.eq_ignore_ascii_case(name),
            }
        }
        ("git config", _) => {
            let reads = line.has_flag("-l --list --get --get-all --get-regexp --get-urlmatch");
            reads || matches!(operands.first(), Some(None | Some("get" | "list")))
        }
        _ => is_address,
    }
}

/// Objects to a URL that names a secret file of a repository: on this machine, or through GitHub.
fn served_files(context: &mut RunContext, run: &Run) {
    for word in run.line.arguments() {
        let address = word.text.split(['?', '#']).next().unwrap_or_default();
        let url = format!(
            "http://{}",
            address.rsplit("://").next().unwrap_or_default()
        );
        let is_local = |fetch: Fetch| THIS_MACHINE.contains(&fetch.host.as_str());
        let serves_files = match run.line.name.as_str() {
            "gh api" => address.contains("/contents/"),
            _ => Fetch::of_url(Method::Get, &url).is_some_and(is_local),
        };
        // Without a dot, a name such as `credentials` is a route.
        if let Some((_, name)) = address.rsplit_once('/')
            && serves_files
            && name.contains('.')
            && is_secret_name(name)
        {
            let effect = Effect::Read(Target::Pattern(name.to_owned()));
            context.judge.reveal(effect, word.span);
        }
    }
}
