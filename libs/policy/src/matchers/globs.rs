//! Lists of globs for tools, branches and places outside the repository.

use std::path::Path;

use globset::{Glob, GlobBuilder, GlobSet};

use super::too_large;
use crate::Key;

/// One of the policy's lists of globs, ready to match.
#[derive(Debug, Clone, Default)]
pub struct GlobList {
    set: GlobSet,
    /// The rule that each pattern of the set came from.
    rules: Vec<String>,
}

impl GlobList {
    pub(super) fn of_tools(key: Key, rules: &[String]) -> Result<Self, String> {
        let mut patterns: Vec<_> = rules.iter().map(|rule| (rule.clone(), rule)).collect();
        for rule in rules {
            // An MCP server's name stands for all of its tools.
            let server = rule.strip_prefix("mcp__");
            if server.is_some_and(|server| !server.contains("__")) {
                patterns.push((format!("{rule}__*"), rule));
            }
            for alias in scout_agents::adapters().filter_map(|adapter| adapter.alias_of(rule)) {
                patterns.push((alias.to_owned(), rule));
            }
        }
        Self::compile(key, &patterns, path_glob)
    }

    /// Those of `allowed_tools` that are for MCP tools. An item that is no valid glob allows nothing.
    pub fn of_mcp_tools(rules: &[String]) -> Self {
        let applies = |rule: &&String| rule.starts_with("mcp__") && path_glob(rule).is_ok();
        let rules: Vec<_> = rules.iter().filter(applies).cloned().collect();
        Self::of_tools(Key::AllowedTools, &rules).unwrap_or_default()
    }

    pub(super) fn of_readable_places(rules: &[String]) -> Result<Self, String> {
        let mut patterns = Vec::new();
        for rule in rules.iter().filter(|rule| rule.starts_with(['/', '~'])) {
            match rule.strip_suffix("/**").or(rule.strip_suffix('/')) {
                Some(directory) => {
                    patterns.push((directory.to_owned(), rule));
                    patterns.push((format!("{directory}/**"), rule));
                }
                None => patterns.push((rule.clone(), rule)),
            }
        }
        Self::compile(Key::ReadableGlobs, &patterns, path_glob)
    }

    /// Branches match widely: `*` crosses `/`, and case is ignored, as it is for refs on macOS.
    pub(super) fn of_branches(rules: &[String]) -> Result<Self, String> {
        let mut patterns = Vec::new();
        for rule in rules {
            let name = rule.strip_prefix("refs/heads/").unwrap_or(rule);
            let beneath = if name.ends_with('/') { "*" } else { "" };
            patterns.push((format!("{name}{beneath}"), rule));
        }
        Self::compile(Key::ProtectedBranches, &patterns, |pattern| {
            GlobBuilder::new(pattern).case_insensitive(true).build()
        })
    }

    /// Compiles patterns, each given with the rule that it stands for.
    pub(super) fn compile(
        key: Key,
        patterns: &[(String, &String)],
        build: fn(&str) -> Result<Glob, globset::Error>,
    ) -> Result<Self, String> {
        let mut globs = Vec::new();
        for (pattern, rule) in patterns {
            match build(pattern) {
                Ok(glob) => globs.push(glob),
                Err(error) => {
                    return Err(format!("bad glob `{rule}` in `{key}`: {}", error.kind()));
                }
            }
        }
        Ok(Self {
            set: GlobSet::new(globs).map_err(|_| too_large(key))?,
            rules: patterns.iter().map(|(_, rule)| (*rule).clone()).collect(),
        })
    }

    /// The first rule that matches, as the policy spells it.
    pub fn find(&self, text: impl AsRef<Path>) -> Option<&str> {
        if self.rules.is_empty() {
            return None;
        }
        let first = *self.set.matches(text).first()?;
        self.rules.get(first).map(String::as_str)
    }
}

/// A glob in which `*` stops at `/`.
pub(super) fn path_glob(pattern: &str) -> Result<Glob, globset::Error> {
    GlobBuilder::new(pattern).literal_separator(true).build()
}
