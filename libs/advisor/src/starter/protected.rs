//! The paths that a starter protects.

use std::collections::BTreeSet;

use scout_policy::{LoadedPolicy, allowed_glob_pattern};

use super::{is_protected, literal, owned};
use crate::scan::tree::{extension, is_script, split};
use crate::scan::{Kind, Scan};

/// The glob for `.env` also protects each `.env.NAME` that is no template. The usual ones are spelt
/// out for an agent's own rules and for CODEOWNERS, which know only globs.
#[rustfmt::skip]
const SECRETS: &[&str] = &[
    "**/.env", "**/.env.{development,local,production,staging,test}",
    "**/*.pem", "**/*.key", "**/*.p12", "**/id_rsa", "**/id_ed25519", "**/credentials.json", "**/config/credentials*",
    "**/.netrc", "**/.npmrc", "**/.pypirc", "**/secrets/**", "**/secrets.{json,toml,yaml,yml}",
    "**/service[-_]account*.json",
];

/// The scope admits new root files of these kinds, so those that a service or an agent would act on
/// are named here.
#[rustfmt::skip]
const WHAT_SHIPS_OR_RUNS: &[&str] = &[
    ".github/workflows/**", "**/migrations/**", "**/Dockerfile", "**/docker-compose*.y*ml", "**/compose.y*ml",
    "/{appveyor,azure-pipelines,bitbucket-pipelines,buildspec,circle,cloudbuild,codemagic,lefthook}.y*ml",
    "/{Pulumi,render,serverless,skaffold}.y*ml", "/{cdk,firebase,railway,vercel}.json", "/{fly,netlify,railway}.toml",
    "/wrangler.{json,jsonc,toml}", "/{mcp,opencode}.json*",
];

/// In a Terraform project these are protected in place of all its source: state, values, and where
/// the state is kept.
const TERRAFORM_STATE: &[&str] = &[
    "**/*.tfstate*",
    "**/*.tfvars",
    "**/*.tfvars.json",
    "**/backend.tf",
];

/// Protected even where there is none yet, since the agent could add the first.
pub(super) fn in_any_repository(scan: &Scan) -> Vec<String> {
    let terraform = if scan.commands.is_terraform_project {
        TERRAFORM_STATE
    } else {
        &["**/*.tf"]
    };
    owned(&[SECRETS, WHAT_SHIPS_OR_RUNS, terraform].concat())
}

/// Globs for the risky paths of this repository that `so_far` does not protect.
pub(super) fn found(scan: &Scan, so_far: &LoadedPolicy) -> BTreeSet<String> {
    let mut globs = BTreeSet::new();
    for surface in &scan.surfaces {
        let path = &surface.path;
        let is_directory = scan.tree.directories.contains(path);
        let is_risky = match surface.class {
            Kind::Deploy => !is_terraform_source(scan, path),
            Kind::Secret | Kind::Ci | Kind::Migrations => true,
            // An agent's directory holds its hooks and permissions. A file such as `AGENTS.md` is
            // only text.
            Kind::AgentConfig => is_directory,
            _ => false,
        };
        // Rooted, because elsewhere the name of a directory or a secret may be that of ordinary
        // code.
        let (sample, glob) = if is_directory {
            (format!("{path}/file"), format!("/{}/**", literal(path)))
        } else if surface.class == Kind::Secret {
            (path.clone(), format!("/{}", literal(path)))
        } else {
            (path.clone(), format!("**/{}", literal(split(path).1)))
        };
        if is_risky && !is_protected(so_far, &sample) {
            globs.insert(glob);
        }
    }
    let commands = [scan.customs.hook_commands.clone(), scan.mcp_settings()].concat();
    let scripts = scripts_in(scan, &commands).filter(|path| !is_protected(so_far, path));
    globs.extend(scripts.map(|path| format!("/{}", literal(path))));
    globs.retain(|glob| allowed_glob_pattern(glob).is_ok());
    globs
}

/// The scripts that an agent starts by itself, as hooks or MCP servers. Whoever can change one can
/// run anything, unprompted.
fn scripts_in<'a>(scan: &'a Scan, commands: &'a [String]) -> impl Iterator<Item = &'a str> {
    let is_quote = |it: char| matches!(it, '"' | '\'');
    let ends_a_word = move |it: char| is_quote(it) || it.is_whitespace() || ";&|()<>=".contains(it);
    let commands = commands
        .iter()
        .flat_map(|line| line.split([';', '&', '|', '\n']));
    // A hook may also name a file in a message, or in a pattern that it matches against.
    let commands = commands.map(|command| before(before(command, "echo "), "printf "));
    let words =
        commands.flat_map(move |command| command.split(ends_a_word).chain(command.split(is_quote)));
    // A path may begin with any spelling of the root, such as a variable.
    let paths = words.filter(|word| !word.contains('*')).filter_map(|word| {
        let tails = word
            .match_indices('/')
            .filter_map(|(slash, _)| word.get(slash + 1..));
        [word]
            .into_iter()
            .chain(tails)
            .find(|path| scan.tree.files.contains(*path))
    });
    paths.filter(|path| is_script(path))
}

fn before<'a>(text: &'a str, mark: &str) -> &'a str {
    text.split_once(mark).map_or(text, |(start, _)| start)
}

fn is_terraform_source(scan: &Scan, path: &str) -> bool {
    let is_source = |file: &str| extension(file) == "tf";
    scan.commands.is_terraform_project
        && (is_source(path) || scan.tree.files_under(path).any(is_source))
}
