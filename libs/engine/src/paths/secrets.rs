//! Recognises secrets by their names.

use super::Wildcard;
use crate::list::{has, has_prefix_of};
use scout_policy::Scope;
use std::path::Path;

const DIRECTORIES: &str = ".aws .azure .gnupg .kube .password-store .secrets .ssh secrets";
const FILES: &str = ".claude.json .dev.vars .dockercfg .envrc .git-credentials .htpasswd .my.cnf .netrc .npmrc \
    .pgpass .pypirc .s3cfg .vault-token .yarnrc.yml _netrc gshadow kubeconfig master.key";
const EXTENSIONS: &str =
    "env jks kdbx key keystore keytab kubeconfig p12 p8 pem pfx ppk secret tfstate tfvars";
const STEMS: &str =
    "credential credentials secret secrets service-account service_account serviceaccount";
const STEM_PREFIXES: &str = "client_secret id_dsa id_ecdsa id_ed25519 id_rsa service-account- service_account_ serviceaccountkey";
const TEMPLATES: &str = "defaults dist example examples sample schema template tmpl tpl";
/// Files that people read and write as code or prose, and public keys.
const PUBLIC_EXTENSIONS: &str = "c cc cjs cpp cs css dart ex exs go h hpp html java js jsx kt lua md mdx mjs mts php \
    proto pub py pyi rb rs rst scala snap svelte swift tf ts tsx vue";
/// What a wildcard is tried on, to see whether it aims at secrets.
const SAMPLES: &str = ".env .env.local .env.production .netrc .npmrc credentials id_ed25519 id_rsa server.key server.pem";

/// Whether a file or directory is taken for a secret. Give a path inside a repository relative to its root.
pub fn is_secret_name(path: impl AsRef<Path>) -> bool {
    let path = Scope::fold(&path.as_ref().to_string_lossy());
    let mut names = path.rsplit('/').filter(|name| !name.is_empty());
    let name = names.next().unwrap_or_default();
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    let is_dotenv = name
        .strip_prefix(".env")
        .is_some_and(|rest| !rest.starts_with(char::is_alphabetic));
    if (has(PUBLIC_EXTENSIONS, extension) && !is_dotenv) || is_template(name) {
        // Code under `secrets/` handles secrets, while all of `~/.ssh` is private.
        return names.any(|directory| directory.starts_with('.') && has(DIRECTORIES, directory));
    }
    let is_login = [".docker/config.json", "gh/hosts.yml"]
        .iter()
        .any(|login| path.ends_with(login));
    is_dotenv
        || is_login
        || is_secret_file(name)
        || has(DIRECTORIES, name)
        || names.any(|directory| has(DIRECTORIES, directory))
}

fn is_template(name: &str) -> bool {
    let mut words = name.split(['.', '-', '_']);
    let first = words.next().unwrap_or_default();
    // `example.pem` is a key for some example.com, while `example.env` is a template.
    let last_two: Vec<_> = words.rev().take(2).collect();
    match last_two.as_slice() {
        [last, ..] if has(TEMPLATES, last) => true,
        [last, before] => has(TEMPLATES, before) && has("env json tfvars toml yaml yml", last),
        [last] => *last == "env" && has(TEMPLATES, first),
        _ => false,
    }
}

fn is_secret_file(name: &str) -> bool {
    let name = name.trim_end_matches('~');
    let mut words = name.trim_start_matches('.').split('.');
    let stem = words.next().unwrap_or_default();
    has(FILES, name)
        || has(STEMS, stem)
        || has_prefix_of(STEM_PREFIXES, stem)
        || ["-credentials", "_credentials"]
            .iter()
            .any(|suffix| stem.ends_with(suffix))
        || words.any(|word| has(EXTENSIONS, word))
}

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
