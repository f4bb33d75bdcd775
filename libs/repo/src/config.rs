//! Git's settings for a checkout, read from its files.

use std::io;
use std::path::{Path, PathBuf};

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

    /// The directories of the submodules that the `.gitmodules` at this root lists.
    pub fn submodules(root: &Path) -> Vec<PathBuf> {
        let mut config = Self::default();
        config.add_file(&root.join(".gitmodules"), None, true).ok();
        let is_path = |it: &Setting| it.key.starts_with("submodule.") && it.key.ends_with(".path");
        let paths = config.settings.into_iter().filter(is_path);
        paths.map(|it| root.join(it.value)).collect()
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

/// The keys and values of one file, in order. None if git would refuse it.
fn parse(text: &str) -> Option<Vec<(String, String)>> {
    let mut pairs = Vec::new();
    for section in text.parse::<gix_config::File>().ok()?.sections() {
        let header = section.header();
        let mut prefix = header.name().to_string().to_ascii_lowercase();
        match header.subsection_name().map(ToString::to_string) {
            Some(name) if header.is_legacy() => prefix += &format!(".{}", name.to_lowercase()),
            Some(name) => prefix += &format!(".{name}"),
            None => {}
        }
        for (name, value) in section.body() {
            // A name with no `=` after it switches something on.
            let is_switch = value.is_empty() && section.value_implicit(&name) == Some(None);
            let value = if is_switch { "true".into() } else { value };
            let key = format!("{prefix}.{}", name.to_ascii_lowercase());
            pairs.push((key, value.to_string()));
        }
    }
    Some(pairs)
}
