//! The packages and registries that a manifest names. Versions are left out: a new one is no gain.

use crate::list::has;
use crate::tasks::read::formats::{self, entries, list, scalar, strings};
use serde_json::Value;
use std::collections::BTreeSet;

/// The hosts that package managers use when nothing names another.
const USUAL_HOSTS: &str = "files.pythonhosted.org packagist.org pypi.org registry.npmjs.org \
    registry.yarnpkg.com repo.packagist.org rubygems.org";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    Cargo,
    Composer,
    Gemfile,
    /// A lock file, which gives an address for each package.
    Lock,
    /// `package.json`.
    Package,
    Pipfile,
    PyProject,
    Requirements,
    /// A package manager's settings, in which any address may be a registry.
    Settings,
}

/// Something that an install fetches, or fetches from.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Named {
    /// `source` is where it comes from, if not from the registry under this name.
    Package {
        name: String,
        source: Option<String>,
    },
    /// An address without its login.
    Registry(String),
}

impl Named {
    /// The name for a reason.
    pub(super) fn shown(&self) -> String {
        match self {
            Self::Package { name, .. } => name.clone(),
            // Some registries take a token in the path.
            Self::Registry(address) => address.split('/').next().unwrap_or(address).to_owned(),
        }
    }
}

#[derive(Default)]
struct Names(BTreeSet<Named>);

impl Format {
    /// What a file of this format names. One that cannot be parsed names nothing, since the package
    /// manager refuses it too.
    pub(super) fn names(self, text: &str) -> BTreeSet<Named> {
        let mut names = Names::default();
        let json = || formats::jsonc(text).unwrap_or_default();
        let toml = || formats::toml(text).unwrap_or_default();
        match self {
            Self::Cargo => names.cargo(&toml()),
            Self::Composer => names.composer(&json()),
            Self::Gemfile => text.lines().for_each(|line| names.gemfile_line(line)),
            Self::Lock => {
                let is_link = |line: &&str| {
                    line.trim_start().starts_with("\"url\"")
                        || ["deprecated", "funding"].iter().any(|it| line.contains(it))
                };
                text.lines()
                    .filter(|line| !is_link(line))
                    .for_each(|line| names.addresses(line, true));
            }
            Self::Package => names.javascript(&json()),
            Self::Pipfile => {
                let manifest = toml();
                names.addresses(
                    &manifest.get("source").unwrap_or_default().to_string(),
                    false,
                );
                for key in ["packages", "dev-packages"] {
                    names.python_table(manifest.get(key));
                }
            }
            Self::PyProject => names.python(&toml()),
            Self::Requirements => text.lines().for_each(|line| names.requirement(line)),
            Self::Settings => {
                let lines = text
                    .lines()
                    .filter(|line| !line.trim_start().starts_with(['#', ';']));
                lines.for_each(|line| names.addresses(line, false));
            }
        }
        names.0
    }
}

impl Names {
    fn package(&mut self, name: &str, source: Option<String>) {
        let name = name.to_owned();
        self.0.insert(Named::Package { name, source });
    }

    /// Each URL in a text that leads to another host than the usual ones.
    fn addresses(&mut self, text: &str, only_hosts: bool) {
        for rest in text.split("://").skip(1) {
            let end = rest.find(|it: char| it.is_whitespace() || "\"',#?}]".contains(it));
            let address = rest.get(..end.unwrap_or(rest.len())).unwrap_or_default();
            let (authority, path) = address.split_once('/').unwrap_or((address, ""));
            let host = authority.rsplit('@').next().unwrap_or(authority);
            if !has(USUAL_HOSTS, host) {
                // On a forge, the first name in the path is that of whoever publishes.
                let owner = path
                    .split('/')
                    .next()
                    .filter(|_| !only_hosts || host.contains("git"));
                let owner = owner.unwrap_or_default();
                self.0.insert(Named::Registry(
                    format!("{host}/{owner}").trim_end_matches('/').to_owned(),
                ));
            }
        }
    }

    fn javascript(&mut self, manifest: &Value) {
        let source = |range: &str| {
            let is_elsewhere = range.contains([':', '/']) && !range.starts_with("catalog:")
                || range.ends_with(".tgz");
            // An alias keeps its source from one version to the next.
            let alias = range
                .strip_prefix("npm:")
                .and_then(|it| it.rsplit_once('@'))
                .filter(|it| !it.0.is_empty());
            is_elsewhere.then(|| alias.map_or(range, |it| it.0).to_owned())
        };
        for key in [
            "dependencies",
            "devDependencies",
            "optionalDependencies",
            "peerDependencies",
        ] {
            for (name, range) in entries(manifest.get(key)) {
                if !scalar(range).starts_with("workspace:") {
                    self.package(name, source(&scalar(range)));
                }
            }
        }
        let overrides =
            ["/overrides", "/resolutions", "/pnpm/overrides"].map(|it| manifest.pointer(it));
        let mut pending: Vec<_> = overrides.into_iter().flat_map(entries).collect();
        while let Some((name, value)) = pending.pop() {
            pending.extend(entries(Some(value)));
            if let Some(source) = value.as_str().and_then(source) {
                self.package(name, Some(source));
            }
        }
    }

    /// A line of a requirements file, or an item of `dependencies`.
    fn requirement(&mut self, line: &str) {
        let line = line.split(" #").next().unwrap_or(line).trim();
        let end = line.find(|it: char| !it.is_ascii_alphanumeric() && !"-_.".contains(it));
        let (name, rest) = line.split_at(end.unwrap_or(line.len()));
        if line.starts_with(['-', '#', '.']) || name.is_empty() || rest.starts_with(['+', ':']) {
            return self.addresses(if line.starts_with('#') { "" } else { line }, false);
        }
        self.package(
            &python_name(name),
            rest.split_once('@').map(|it| it.1.trim().to_owned()),
        );
    }

    /// A table from names to versions, as Poetry and Pipenv have them.
    fn python_table(&mut self, table: Option<&Value>) {
        for (name, value) in entries(table).filter(|(name, _)| *name != "python") {
            self.package(&python_name(name), elsewhere(value));
        }
    }

    fn python(&mut self, manifest: &Value) {
        let at = |pointer: &str| manifest.pointer(pointer);
        let lists = [
            "/project/dependencies",
            "/build-system/requires",
            "/tool/uv/dev-dependencies",
            "/tool/uv/override-dependencies",
        ]
        .map(at);
        let groups = [
            "/project/optional-dependencies",
            "/dependency-groups",
            "/tool/pdm/dev-dependencies",
        ]
        .map(at);
        let grouped = groups
            .into_iter()
            .flat_map(entries)
            .map(|(_, group)| Some(group));
        lists
            .into_iter()
            .chain(grouped)
            .flat_map(strings)
            .for_each(|it| self.requirement(it));
        self.python_table(at("/tool/poetry/dependencies"));
        self.python_table(at("/tool/poetry/dev-dependencies"));
        for (_, group) in entries(at("/tool/poetry/group")) {
            self.python_table(group.get("dependencies"));
        }
        for (name, source) in entries(at("/tool/uv/sources")) {
            self.0.remove(&Named::Package {
                name: python_name(name),
                source: None,
            });
            if source.get("workspace").is_none() {
                self.package(&python_name(name), Some(source.to_string()));
            }
        }
        let indexes = entries(at("/tool/uv"))
            .filter(|(key, _)| key.contains("index") || has("find-links pip", key));
        let others = ["/tool/poetry/source", "/tool/pdm/source"]
            .into_iter()
            .filter_map(at);
        for index in indexes.map(|it| it.1).chain(others) {
            self.addresses(&index.to_string(), false);
        }
    }

    fn cargo(&mut self, manifest: &Value) {
        let targets = entries(manifest.get("target")).map(|it| it.1);
        let holders = [manifest]
            .into_iter()
            .chain(manifest.get("workspace"))
            .chain(targets);
        let tables = holders
            .flat_map(|it| entries(Some(it)))
            .filter(|(key, _)| key.ends_with("dependencies"));
        for (_, table) in tables.chain(entries(manifest.get("patch"))) {
            for (name, value) in entries(Some(table)) {
                if value.get("workspace").is_none() && value.get("path").is_none() {
                    let name = value.get("package").and_then(Value::as_str).unwrap_or(name);
                    self.package(name, elsewhere(value));
                }
            }
        }
    }

    fn composer(&mut self, manifest: &Value) {
        for key in ["require", "require-dev"] {
            // A name with no vendor is PHP itself or one of its extensions.
            for (name, _) in entries(manifest.get(key)).filter(|(name, _)| name.contains('/')) {
                self.package(name, None);
            }
        }
        for repository in list(manifest.get("repositories")) {
            self.addresses(&repository.to_string(), false);
        }
    }

    fn gemfile_line(&mut self, line: &str) {
        let line = line.trim();
        let mut quoted = line.split(['"', '\'']).skip(1);
        if line.starts_with("gem ") || line.starts_with("gem(") {
            let source = line
                .find("git")
                .filter(|_| line.contains("git:") || line.contains("github:"));
            self.package(
                quoted.next().unwrap_or(line),
                source.map(|_| line.to_owned()),
            );
        }
        if !line.starts_with('#') {
            self.addresses(line, false);
        }
    }
}

/// Where a dependency's table says that it comes from, if not from the usual registry.
fn elsewhere(dependency: &Value) -> Option<String> {
    let mut keys = ["git", "url", "file", "registry", "source", "index"].into_iter();
    keys.find_map(|key| dependency.get(key)).map(scalar)
}

/// Python's indexes ignore letter case, and take `-`, `_` and `.` for the same.
fn python_name(name: &str) -> String {
    name.to_lowercase().replace(['_', '.'], "-")
}
