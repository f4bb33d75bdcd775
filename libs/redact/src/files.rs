//! Recognises secret files by their names.

use std::path::Path;

use unicode_normalization::UnicodeNormalization;

const DIRECTORIES: &str = ".aws .azure .gnupg .kube .password-store .secrets .ssh secrets";
const FILES: &str = ".claude.json .dev.vars .dockercfg .envrc .git-credentials .htpasswd .my.cnf \
    .netrc .npmrc .pgpass .pypirc .s3cfg .vault-token .yarnrc.yml _netrc gshadow kubeconfig \
    master.key";
const EXTENSIONS: &str =
    "env jks kdbx key keystore keytab kubeconfig p12 p8 pem pfx ppk secret tfstate tfvars";
/// Where Windows keeps a user's credentials, their keys, and PowerShell's history.
const WINDOWS_STORES: [&str; 7] = [
    "/appdata/local/microsoft/credentials",
    "/appdata/local/microsoft/vault",
    "/appdata/roaming/gcloud",
    "/appdata/roaming/microsoft/credentials",
    "/appdata/roaming/microsoft/crypto",
    "/appdata/roaming/microsoft/protect",
    "/windows/powershell/psreadline",
];
const STEMS: &str =
    "credential credentials secret secrets service-account service_account serviceaccount";
const STEM_PREFIXES: &str = "client_secret id_dsa id_ecdsa id_ed25519 id_rsa service-account- \
    service_account_ serviceaccountkey";
const TEMPLATES: &str = "defaults dist example examples sample schema template tmpl tpl";
/// Files that people read and write as code or prose, and public keys.
const PUBLIC_EXTENSIONS: &str = "c cc cjs cpp cs css dart ex exs go h hpp html java js jsx kt lua \
    md mdx mjs mts php proto pub py pyi rb rs rst scala snap svelte swift tf ts tsx vue";

/// Whether a file or directory is taken for a secret. Give a path inside a repository relative to
/// its root.
pub fn is_secret_name(path: impl AsRef<Path>) -> bool {
    let path = folded(&path.as_ref().to_string_lossy());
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
    let is_login = [
        ".docker/config.json",
        "gh/hosts.yml",
        "github cli/hosts.yml",
    ]
    .iter()
    .any(|login| path.ends_with(login));
    is_dotenv
        || is_login
        || WINDOWS_STORES.iter().any(|store| path.contains(store))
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
        || STEM_PREFIXES
            .split(' ')
            .any(|prefix| stem.starts_with(prefix))
        || ["-credentials", "_credentials"]
            .iter()
            .any(|suffix| stem.ends_with(suffix))
        || words.any(|word| has(EXTENSIONS, word))
}

fn has(list: &str, item: &str) -> bool {
    // Splitting bytes is several times faster than splitting a `str`.
    list.as_bytes()
        .split(|byte| *byte == b' ')
        .any(|listed| listed == item.as_bytes())
}

/// The text with each accent joined to its letter, as keyboards type it.
pub fn composed(text: &str) -> String {
    text.nfc().collect()
}

/// The text with each accent after its letter, as macOS may store a file's name.
pub fn decomposed(text: &str) -> String {
    text.nfd().collect()
}

/// The spelling that all names share which a file system that ignores case takes for the same.
pub fn folded(name: &str) -> String {
    if cfg!(windows) && name.contains('\\') {
        return folded(&name.replace('\\', "/"));
    }
    if name.is_ascii() {
        return name.to_ascii_lowercase();
    }
    let is_ignored = |character: &char| matches!(character, '\u{200c}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{206a}'..='\u{206f}' | '\u{feff}');
    // Lower case alone would leave `ſ`, `ß` and `ﬁ` apart from `s`, `ss` and `fi`.
    name.nfd()
        .filter(|character| !is_ignored(character))
        .flat_map(char::to_lowercase)
        .flat_map(char::to_uppercase)
        .flat_map(char::to_lowercase)
        .nfc()
        .collect()
}
