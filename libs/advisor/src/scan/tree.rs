//! The names in a working tree, without what git ignores.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use ignore::{DirEntry, WalkBuilder};
use scout_proto::layout::STATE_DIR;
use scout_repo::files::{read_limited, without_bom};
use serde_json::Value;

const MAX_MANIFEST_BYTES: u64 = 4 << 20;

/// Other people's code and tools' own state, which not every repository remembers to ignore.
const NOT_THE_PROJECT: [&str; 9] = [
    ".git",
    STATE_DIR,
    "node_modules",
    ".venv",
    "venv",
    "__pycache__",
    ".tox",
    ".gradle",
    "site-packages",
];

/// The files that mark a cache, a Python environment and another repository.
const FOREIGN_MARKS: [&str; 3] = ["CACHEDIR.TAG", "pyvenv.cfg", ".git"];

/// Paths are relative to the root. One that is not UTF-8 is left out, since no glob could name it.
pub(crate) struct Tree {
    root: PathBuf,
    pub(crate) files: BTreeSet<String>,
    pub(crate) directories: BTreeSet<String>,
}

impl Tree {
    pub(super) fn walk(root: &Path) -> Self {
        let mut tree = Self {
            root: root.to_owned(),
            files: BTreeSet::new(),
            directories: BTreeSet::new(),
        };
        let owns_vendor = tree.has_workspace_in_vendor();
        let mut walk = WalkBuilder::new(root);
        let in_git = root
            .ancestors()
            .any(|directory| directory.join(".git").exists());
        walk.hidden(false)
            .ignore(false)
            .require_git(in_git)
            .parents(in_git)
            .filter_entry(move |entry| {
                let is_vendored =
                    entry.file_name() == "vendor" && !(entry.depth() == 1 && owns_vendor);
                !is_vendored && belongs_to_the_project(entry)
            });
        for entry in walk.build().flatten().filter(|entry| entry.depth() > 0) {
            if let Some(path) = entry.path().strip_prefix(root).ok().and_then(Path::to_str) {
                let list = if is_directory(&entry) {
                    &mut tree.directories
                } else {
                    &mut tree.files
                };
                list.insert(path.to_owned());
            }
        }
        tree
    }

    /// Whether the root's `vendor` holds the project's own packages, and not copies of other
    /// people's.
    fn has_workspace_in_vendor(&self) -> bool {
        let package = self.json("package.json").unwrap_or_default();
        let workspaces = package.get("workspaces").map(Value::to_string);
        let members = workspaces.unwrap_or_default() + " " + &self.text("pnpm-workspace.yaml");
        let mut words = members.split(|it: char| it.is_whitespace() || "\"'".contains(it));
        words.any(|word| word.trim_start_matches("./").starts_with("vendor/"))
    }

    pub(crate) fn root(&self) -> &Path {
        &self.root
    }

    /// The files at any depth in a directory.
    pub(crate) fn files_under(&self, directory: &str) -> impl Iterator<Item = &str> {
        let start = format!("{directory}/");
        let from_there = self.files.range(start.clone()..).map(String::as_str);
        from_there.take_while(move |path| path.starts_with(&start))
    }

    /// Empty when it cannot be read.
    pub(super) fn text(&self, path: &str) -> String {
        self.read(path).unwrap_or_default()
    }

    /// The JSON object in a file, or what is wrong with it, as a clause that follows the file's
    /// name.
    pub(super) fn json(&self, path: &str) -> Result<Value, String> {
        let text = self
            .read(path)
            .map_err(|error| format!("cannot be read ({error})"))?;
        match serde_json::from_str::<Value>(&text) {
            Ok(value) if value.is_object() => Ok(value),
            Ok(_) => Err("is not a JSON object".to_owned()),
            Err(error) => Err(format!("is not valid JSON ({error})")),
        }
    }

    /// A symlink is not followed, because it could lead to a secret.
    fn read(&self, path: &str) -> io::Result<String> {
        let path = self.root.join(path);
        if path.is_symlink() {
            return Err(io::Error::other("it is a symlink"));
        }
        let bytes = read_limited(&path, MAX_MANIFEST_BYTES)?;
        Ok(without_bom(&String::from_utf8_lossy(&bytes)).to_owned())
    }
}

fn is_directory(entry: &DirEntry) -> bool {
    entry.file_type().is_some_and(|kind| kind.is_dir())
}

fn belongs_to_the_project(entry: &DirEntry) -> bool {
    let is_foreign = || {
        FOREIGN_MARKS
            .iter()
            .any(|mark| entry.path().join(mark).exists())
    };
    !(NOT_THE_PROJECT
        .iter()
        .any(|name| entry.file_name() == *name)
        || is_directory(entry) && is_foreign())
}

/// A path's directory, empty or ending in a slash, and its last name.
pub(crate) fn split(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))
}

pub(crate) fn extension(path: &str) -> &str {
    split(path)
        .1
        .trim_start_matches('.')
        .rsplit_once('.')
        .map_or("", |(_, extension)| extension)
}

/// Whether a file may be a script, going by its name. A secret never counts, so that it is never
/// opened.
pub(crate) fn is_script(path: &str) -> bool {
    #[rustfmt::skip]
    const KINDS: &[&str] = &["bash", "cjs", "js", "mjs", "mts", "php", "pl", "ps1", "py", "rb", "sh", "ts", "zsh"];
    let (directory, name) = split(path);
    let may_be_executable = !directory.is_empty() && !name.contains('.');
    (KINDS.contains(&extension(name)) || may_be_executable) && !scout_redact::is_secret_name(path)
}
