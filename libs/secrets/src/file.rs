//! Whether one file is a secret, and which values it holds.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use scout_redact::{SecretValue, is_secret_name, keys_in, secret_values};
use scout_repo::Context;
use scout_repo::files::{read_limited, without_bom};
use scout_sys::memo::{Memo, locked};

use crate::git;

/// A larger file is a secret by its name alone.
const MAX_FILE_BYTES: u64 = 1 << 20;

/// Files in which a secret is known by the name of its setting.
const SETTINGS_EXTENSIONS: &str = "cfg cnf conf config ini json json5 jsonc local plist \
    properties toml xcconfig xml yaml yml";
/// Code whose name holds one of these is settings too, if git ignores it.
const SETTINGS_WORDS: &str = "config credential env key local secret setting token";
/// Where other people's code and tools' caches are kept. Their keys are test data.
const FOREIGN_DIRECTORIES: &str = ".build .cache .dart_tool .gradle .mypy_cache .next .nox .nuxt \
    .pnpm-store .pytest_cache .ruff_cache .svelte-kit .tox .turbo .venv .yarn Pods __pycache__ \
    bower_components node_modules site-packages target vendor venv";
const SAMPLE_WORDS: &str = "doc docs e2e example examples fixture fixtures mock mocks sample \
    samples spec test testdata testing tests";
const TEMPLATES: [&str; 3] = [".env.example", ".env.sample", ".env.template"];

/// A file that is a secret.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct SecretFile {
    pub path: PathBuf,
    /// Those of its values that can be told from other text.
    pub values: Arc<Vec<SecretValue>>,
}

/// Whether a real path is a file that git does not track and that holds a secret.
pub fn holds_secret(context: &Context, file: &Path) -> bool {
    let is_foreign = || names(short(context, file)).any(is_foreign_directory);
    by_contents(context, file).is_some() && !is_foreign()
}

/// Whether the agent's own settings forbid reading this path.
pub fn is_denied(context: &Context, path: &Path) -> bool {
    static COMPILED: Mutex<Option<(Vec<String>, GlobSet)>> = Mutex::new(None);
    let patterns = &*context.denied_reads;
    if patterns.is_empty() {
        return false;
    }
    let mut compiled = locked(&COMPILED);
    compiled.take_if(|(kept, _)| kept != patterns);
    let (_, globs) = compiled.get_or_insert_with(|| {
        let mut globs = GlobSetBuilder::new();
        let build = |it: &String| GlobBuilder::new(it).literal_separator(true).build().ok();
        for glob in patterns.iter().filter_map(build) {
            globs.add(glob);
        }
        (patterns.clone(), globs.build().unwrap_or_default())
    });
    path.ancestors().any(|it| globs.is_match(it))
}

/// Whether a path lies among a project's tests, examples or manual.
pub fn is_sample(context: &Context, path: &Path) -> bool {
    let words = names(short(context, path)).flat_map(|name| name.split(['.', '_', '-']));
    path.starts_with(&context.checkout.root)
        && (words.map(str::to_ascii_lowercase)).any(|word| has(SAMPLE_WORDS, &word))
}

/// A file's text. None if it is too large, or no regular file.
pub fn text_of(file: &Path) -> Option<String> {
    let bytes = read_limited(file, MAX_FILE_BYTES).ok()?;
    Some(without_bom(&String::from_utf8_lossy(&bytes)).to_owned())
}

/// The file, if it is a secret by its name or its contents. A key that the project has committed
/// for its tests is none.
pub(crate) fn secret_file(context: &Context, file: &Path) -> Option<SecretFile> {
    static VALUES: Memo<Vec<SecretValue>> = Memo::new();
    let is_denied = is_denied(context, file);
    if !is_denied && !has_secret_name(context, file) {
        return by_contents(context, file);
    }
    let is_committed_sample =
        !is_denied && is_sample(context, file) && git::is_tracked(&context.checkout, file);
    let values = VALUES.get(file, || private_values(file))?;
    (!is_committed_sample).then(|| SecretFile {
        path: file.to_owned(),
        values,
    })
}

fn by_contents(context: &Context, file: &Path) -> Option<SecretFile> {
    static VALUES: Memo<Vec<SecretValue>> = Memo::new();
    let read = || {
        let may_be_settings = may_be_settings(file);
        let text = text_of(file).unwrap_or_default();
        let has_key = (keys_in(&text).iter())
            .any(|key| !key.is_private_key() || may_be_settings || !is_sample(context, file));
        if !has_key && !may_be_settings {
            return Vec::new();
        }
        let mut values = secret_values(&text);
        values.retain(|value| value.is_sure);
        // New code and test data are full of made-up passwords, and are written to be committed.
        let is_private =
            || (is_settings(file) && !is_sample(context, file)) || !git::would_track(context, file);
        if !has_key && !values.is_empty() && !is_private() {
            values.clear();
        }
        values
    };
    let values = VALUES.get(file, read).filter(|values| !values.is_empty())?;
    let is_tracked = git::checkout_of(file).is_some_and(|it| git::is_tracked(&it, file));
    (!is_tracked).then(|| SecretFile {
        path: file.to_owned(),
        values,
    })
}

/// The values of a secret file, but for those that it took over from a template beside it.
fn private_values(file: &Path) -> Vec<SecretValue> {
    let mut values = secret_values(&text_of(file).unwrap_or_default());
    for template in TEMPLATES.map(|name| text_of(&file.with_file_name(name))) {
        let public = secret_values(&template.unwrap_or_default());
        values.retain(|value| !public.contains(value));
    }
    values
}

pub(crate) fn has_secret_name(context: &Context, file: &Path) -> bool {
    is_secret_name(short(context, file))
}

/// Whether a file's name says that it may hold settings, as data or as code.
pub(crate) fn may_be_settings(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let name = name.to_ascii_lowercase();
    is_settings(file) || SETTINGS_WORDS.split(' ').any(|word| name.contains(word))
}

fn is_settings(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let name = name.to_ascii_lowercase();
    match name.trim_start_matches('.').split_once('.') {
        Some((_, endings)) => endings.split('.').any(|it| has(SETTINGS_EXTENSIONS, it)),
        None => name.starts_with('.') || name == "config",
    }
}

pub(crate) fn is_foreign_directory(name: &str) -> bool {
    has(FOREIGN_DIRECTORIES, name)
}

/// The path from the checkout's root, where it lies in there.
pub(crate) fn short<'p>(context: &Context, path: &'p Path) -> &'p Path {
    path.strip_prefix(&context.checkout.root).unwrap_or(path)
}

pub(crate) fn names(path: &Path) -> impl Iterator<Item = &str> {
    path.iter().filter_map(|name| name.to_str())
}

fn has(list: &str, item: &str) -> bool {
    list.split(' ').any(|listed| listed == item)
}
