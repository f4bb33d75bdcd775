//! The policy's globs for tools and for places outside the repository, compiled when the policy is loaded.

use std::path::Path;

use globset::{GlobBuilder, GlobSet};

use scout_agents::claude::tools::alias_of;

use crate::scope::too_large;

/// One of the policy's lists of globs, ready to match.
#[derive(Debug, Clone)]
pub struct GlobList {
    set: GlobSet,
    /// The rule that each pattern of the set came from.
    rules: Vec<String>,
}

impl GlobList {
    pub(super) fn of_blocked_tools(rules: &[String]) -> Result<Self, String> {
        let mut patterns: Vec<_> = rules.iter().map(|rule| (rule.clone(), rule)).collect();
        for rule in rules {
            // As in Claude Code's own rules, a server's name stands for all of its tools.
            let server = rule.strip_prefix("mcp__");
            if server.is_some_and(|server| !server.contains("__")) {
                patterns.push((format!("{rule}__*"), rule));
            }
            if let Some(alias) = alias_of(rule) {
                patterns.push((alias.to_owned(), rule));
            }
        }
        Self::compile("blocked_tools", &patterns)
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
        Self::compile("readable_globs", &patterns)
    }

    fn compile(key: &str, patterns: &[(String, &String)]) -> Result<Self, String> {
        let mut globs = Vec::new();
        for (pattern, rule) in patterns {
            let glob = GlobBuilder::new(pattern).literal_separator(true).build();
            globs.push(
                glob.map_err(|error| format!("bad glob `{rule}` in `{key}`: {}", error.kind()))?,
            );
        }
        Ok(Self {
            set: GlobSet::new(globs).map_err(|_| too_large(key))?,
            rules: patterns.iter().map(|(_, rule)| (*rule).clone()).collect(),
        })
    }

    /// The first rule that matches, as the policy spells it.
    pub fn find(&self, text: impl AsRef<Path>) -> Option<&str> {
        let first = *self.set.matches(text).first()?;
        self.rules.get(first).map(String::as_str)
    }
}
