//! The policy's globs for tools, and for places outside the repository.

use crate::paths::normalise;
use globset::{GlobBuilder, GlobSet};
use std::path::Path;

#[derive(Debug)]
struct Globs {
    set: GlobSet,
    rules: Vec<String>,
}

impl Globs {
    /// Takes each pattern with the rule that it came from. The policy's loader has refused those that are no globs.
    fn new<'a>(patterns: impl Iterator<Item = (String, &'a String)>) -> Self {
        let build = |pattern: &str| {
            GlobBuilder::new(pattern)
                .literal_separator(true)
                .build()
                .ok()
        };
        let (globs, rules): (Vec<_>, _) = patterns
            .filter_map(|(pattern, rule)| Some((build(&pattern)?, rule.clone())))
            .unzip();
        Self {
            set: GlobSet::new(globs).unwrap_or_default(),
            rules,
        }
    }

    fn find(&self, text: &Path) -> Option<&str> {
        self.rules
            .get(*self.set.matches(text).first()?)
            .map(String::as_str)
    }
}

#[derive(Debug)]
pub(crate) struct ToolGlobs(Globs);

impl ToolGlobs {
    pub(crate) fn new(rules: &[String]) -> Self {
        // As in Claude Code's own rules, a server's name stands for all of its tools.
        let is_server = |rule: &&String| {
            rule.strip_prefix("mcp__")
                .is_some_and(|server| !server.contains("__"))
        };
        let servers = rules
            .iter()
            .filter(is_server)
            .map(|rule| (format!("{rule}__*"), rule));
        let aliases = rules.iter().filter_map(|rule| {
            Some((scout_proto::claude::tools::alias_of(rule)?.to_owned(), rule))
        });
        Self(Globs::new(
            rules
                .iter()
                .map(|rule| (rule.clone(), rule))
                .chain(servers)
                .chain(aliases),
        ))
    }

    pub(crate) fn find(&self, tool: &str) -> Option<&str> {
        self.0.find(Path::new(tool))
    }
}

/// Each is absolute or starts with `~/`.
#[derive(Debug)]
pub(crate) struct ReadableGlobs(Globs);

impl ReadableGlobs {
    pub(crate) fn new(rules: &[String]) -> Self {
        let patterns = rules
            .iter()
            .filter(|rule| rule.starts_with(['/', '~']))
            .flat_map(|rule| {
                let patterns = match rule.strip_suffix("/**").or(rule.strip_suffix('/')) {
                    Some(directory) => vec![directory.to_owned(), format!("{directory}/**")],
                    None => vec![rule.clone()],
                };
                patterns.into_iter().map(move |pattern| (pattern, rule))
            });
        Self(Globs::new(patterns))
    }

    pub(crate) fn find(&self, path: &Path, under_home: Option<&Path>) -> Option<&str> {
        self.0
            .find(path)
            .or_else(|| self.0.find(&normalise(&Path::new("~").join(under_home?))))
    }
}
