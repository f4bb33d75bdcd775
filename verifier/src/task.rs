//! A task's scope: the paths to which one pull request says that it keeps.

use std::path::Path;

use scout_policy::{Effective, Layers, allowed_glob_pattern};
use scout_proto::layout::EXPORTED_RECEIPTS_DIR;
use scout_redact::shown;
use serde::{Serialize, Serializer};

use crate::branch::Change;
use crate::finding::{Code, Finding};

/// Each path outside a scope gets a message that quotes it.
const MAX_QUOTED_CHARS: usize = 200;

/// Globs that every changed path must match one of, and who gave them.
#[derive(Clone, Serialize)]
pub(crate) struct TaskScope {
    pub(crate) source: ScopeSource,
    #[serde(serialize_with = "as_shown")]
    pub(crate) globs: Vec<String>,
}

#[derive(Clone, Copy, Serialize)]
pub(crate) enum ScopeSource {
    #[serde(rename = "--scope")]
    Flag,
    #[serde(rename = "pull request description")]
    Description,
}

fn as_shown<S: Serializer>(globs: &[String], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(globs.iter().map(shown))
}

impl ScopeSource {
    fn words(self) -> &'static str {
        match self {
            Self::Flag => "`--scope`",
            Self::Description => "the `Scope:` line of the pull request's description",
        }
    }
}

impl TaskScope {
    /// The globs and their source, in words that are fit to print.
    pub(crate) fn describe(&self) -> String {
        let globs = shown(self.globs.join("`, `"));
        format!("`{globs:.MAX_QUOTED_CHARS$}`, from {}", self.source.words())
    }

    /// As for `frontier-scout scope`, a plain name may be a directory's, and then stands for all
    /// that is in it.
    fn globs_and_directories(&self) -> Vec<String> {
        let plain_names = self
            .globs
            .iter()
            .filter(|glob| !glob.contains(['*', '?', '[', '{']));
        let directories = plain_names.map(|name| format!("{name}/"));
        self.globs.iter().cloned().chain(directories).collect()
    }

    /// A finding for each change that lies outside. Fails on a glob that is invalid.
    pub(crate) fn check(&self, changes: &[&Change]) -> Result<Vec<Finding>, Finding> {
        let invalid = |cause: String| {
            let message = format!(
                "the scope from {} is unusable: {}",
                self.source.words(),
                shown(cause)
            );
            Finding::new(Code::TaskScopeInvalid, message)
        };
        for glob in &self.globs {
            allowed_glob_pattern(glob)
                .map_err(|why| invalid(format!("bad glob `{glob:.MAX_QUOTED_CHARS$}`: {why}")))?;
        }
        let mut layers = Layers::default();
        let narrowed = layers
            .add_task(Path::new("--scope"), &self.globs_and_directories())
            .and_then(|()| Effective::without_repository_policy(layers))
            .map_err(|error| invalid(error.to_string()))?;
        let scope = self.describe();
        let mut findings = Vec::new();
        for change in changes {
            if narrowed.scope().is_outside_task(&change.path) && !is_exported_receipt(&change.path)
            {
                let message = format!("{}, but outside the task's scope ({scope})", change.verb());
                findings.push(Finding::at(Code::OutsideTask, &change.path, message));
            }
        }
        Ok(findings)
    }
}

/// Receipts go with any task. The policy still decides whether they may be committed.
fn is_exported_receipt(path: &[u8]) -> bool {
    let name = path
        .strip_prefix(EXPORTED_RECEIPTS_DIR.as_bytes())
        .and_then(|rest| rest.strip_prefix(b"/"));
    name.is_some_and(|name| name.ends_with(b".json") && !name.contains(&b'/'))
}
