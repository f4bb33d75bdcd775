//! Git's settings for a checkout, read from its files.

use std::io;
use std::iter::Peekable;
use std::path::{Path, PathBuf};
use std::str::Chars;

use crate::Checkout;
use crate::files::{read_limited, without_bom};

const MAX_FILE_BYTES: u64 = 4 << 20;
/// How many files may be read in all, which also ends a circle of includes.
const MAX_FILES: usize = 64;
/// Which of these counts depends on which git is installed.
const SYSTEM_FILES: [&str; 4] = [
    "C:/Program Files/Git/etc/gitconfig",
    "/etc/gitconfig",
    "/usr/local/etc/gitconfig",
    "/opt/homebrew/etc/gitconfig",
];

/// The settings of all the files that git may read. The conditions of `includeIf` are not worked
/// out, so a key can have several possible values.
#[derive(Debug, Default)]
pub struct GitConfig {
    settings: Vec<Setting>,
    files_read: usize,
}

#[derive(Debug)]
struct Setting {
    /// As in `branch.Topic.remote`, with the first and last parts in lower case.
    key: String,
    value: String,
    is_certain: bool,
}

impl GitConfig {
    /// Reads the system's, the user's and the repository's files. Fails on one that git would
    /// refuse.
    pub fn read(checkout: &Checkout, home: Option<&Path>) -> io::Result<Self> {
        let mut config = Self::default();
        for file in SYSTEM_FILES
            .map(Path::new)
            .into_iter()
            .filter(|it| it.is_absolute())
        {
            config.add_file(file, home, false)?;
        }
        if let Some(directory) = home {
            config.add_file(&directory.join(".config/git/config"), home, false)?;
            config.add_file(&directory.join(".gitconfig"), home, true)?;
        }
        config.add_file(&checkout.common_dir.join("config"), home, true)?;
        config.add_file(&checkout.git_dir.join("config.worktree"), home, false)?;
        Ok(config)
    }

    /// The paths of the submodules that the `.gitmodules` at this root lists.
    pub(crate) fn submodules(root: &Path) -> impl Iterator<Item = String> + use<> {
        let mut config = Self::default();
        config.add_file(&root.join(".gitmodules"), None, true).ok();
        let is_path = |it: &Setting| it.key.starts_with("submodule.") && it.key.ends_with(".path");
        config
            .settings
            .into_iter()
            .filter(is_path)
            .map(|it| it.value)
    }

    /// The values that may be in force for a key, the last one set first.
    pub fn possible_values(&self, key: &str) -> Vec<&str> {
        let mut values = Vec::new();
        for setting in self
            .settings
            .iter()
            .rev()
            .filter(|setting| setting.key == key)
        {
            values.push(setting.value.as_str());
            if setting.is_certain {
                break;
            }
        }
        values
    }

    /// Every key that some file sets, with its value.
    pub fn settings(&self) -> impl Iterator<Item = (&str, &str)> {
        (self.settings.iter()).map(|setting| (setting.key.as_str(), setting.value.as_str()))
    }

    /// Whether any file sets a key that this test accepts.
    pub fn sets_any(&self, test: impl Fn(&str) -> bool) -> bool {
        self.settings.iter().any(|setting| test(&setting.key))
    }

    fn add_file(&mut self, path: &Path, home: Option<&Path>, is_certain: bool) -> io::Result<()> {
        let bytes = match read_limited(path, MAX_FILE_BYTES) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
            other => other?,
        };
        self.files_read += 1;
        let pairs = parse(without_bom(&String::from_utf8_lossy(&bytes)))
            .filter(|_| self.files_read <= MAX_FILES)
            .ok_or(io::ErrorKind::InvalidData)?;
        for (key, value) in pairs {
            let is_conditional = key.starts_with("includeif.") && key.ends_with(".path");
            if key == "include.path" || is_conditional {
                let included =
                    included_path(&value, path, home).ok_or(io::ErrorKind::InvalidData)?;
                self.add_file(&included, home, is_certain && !is_conditional)?;
            } else {
                self.settings.push(Setting {
                    key,
                    value,
                    is_certain,
                });
            }
        }
        Ok(())
    }
}

fn included_path(value: &str, from: &Path, home: Option<&Path>) -> Option<PathBuf> {
    match value.strip_prefix("~/") {
        Some(rest) => Some(home?.join(rest)),
        None if value.starts_with(['~', '%']) => None,
        None => Some(from.parent()?.join(value)),
    }
}

type Text<'a> = Peekable<Chars<'a>>;

/// The keys and values of one file, in order.
fn parse(text: &str) -> Option<Vec<(String, String)>> {
    let text = text.replace("\r\n", "\n");
    let mut text = text.chars().peekable();
    let mut section = String::new();
    let mut pairs = Vec::new();
    while let Some(&next) = text.peek() {
        match next {
            '#' | ';' => skip_line(&mut text),
            '[' => section = section_name(&mut text)?,
            _ if next.is_whitespace() => _ = text.next(),
            _ if next.is_ascii_alphabetic() => {
                let key = format!("{section}.{}", name(&mut text));
                pairs.push((key, value(&mut text)?));
            }
            _ => return None,
        }
    }
    Some(pairs)
}

fn name(text: &mut Text) -> String {
    let mut name = String::new();
    while let Some(next) = text.next_if(|next| next.is_ascii_alphanumeric() || "-.".contains(*next))
    {
        name.push(next.to_ascii_lowercase());
    }
    while text.next_if(|next| matches!(next, ' ' | '\t')).is_some() {}
    name
}

/// Reads `[branch "Topic"]` as `branch.Topic`.
fn section_name(text: &mut Text) -> Option<String> {
    text.next();
    let mut section = name(text);
    if text.next_if_eq(&'"').is_some() {
        section.push('.');
        loop {
            match text.next()? {
                '"' => break,
                '\\' => section.push(text.next()?),
                other => section.push(other),
            }
        }
    }
    text.next_if_eq(&']').map(|_| section)
}

fn value(text: &mut Text) -> Option<String> {
    if text.next_if_eq(&'=').is_none() {
        return Some("true".to_owned());
    }
    let mut value = String::new();
    let mut is_quoted = false;
    while let Some(next) = text.next_if(|next| *next != '\n') {
        match next {
            '"' => is_quoted = !is_quoted,
            '#' | ';' if !is_quoted => skip_line(text),
            '\\' => match text.next()? {
                '\n' => {}
                'n' => value.push('\n'),
                't' => value.push('\t'),
                other => value.push(other),
            },
            other => value.push(other),
        }
    }
    Some(value.trim().to_owned())
}

fn skip_line(text: &mut Text) {
    while text.next_if(|next| *next != '\n').is_some() {}
}
