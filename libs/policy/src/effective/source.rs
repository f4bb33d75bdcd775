//! Where each rule of the policy in force was written.

use std::path::Path;

use scout_proto::layout::POLICY_FILE;

use super::Effective;
use crate::{Key, Layer, LoadedPolicy, PolicyError};

/// The place of one rule.
#[derive(Debug, Clone, Copy)]
pub struct RuleSource<'a> {
    /// The layer whose file has the rule.
    pub layer: Layer,
    /// The repository's file goes by its name alone.
    pub file: &'a Path,
    loaded: &'a LoadedPolicy,
    key: Key,
    item: Option<&'a str>,
}

impl RuleSource<'_> {
    /// The rule's line in its file. It is looked up only when asked for.
    pub fn line(&self) -> Option<usize> {
        self.loaded.line_of(self.key, self.item)
    }
}

impl Effective {
    /// The highest layer that has this item in the list under `key`.
    pub fn source_of<'a>(&'a self, key: Key, item: &'a str) -> Option<RuleSource<'a>> {
        // The scope gives this key's name as the rule that protects CODEOWNERS.
        if key == Key::ProtectedFileGlobs && item == Key::CodeownersReview.name() {
            return self.source_of_setting(Key::CodeownersReview);
        }
        // A baseline's servers are a limit, and allow nothing by themselves.
        let is_limit = |layer| key == Key::McpServerAllowlist && layer == Layer::Organisation;
        self.sources(key, Some(item))
            .find(|source| !is_limit(source.layer) && source.loaded.policy().lists(key, item))
    }

    /// Whether no layer but the repository's has this item. The repository may make exceptions to
    /// its own rules, and to no others.
    pub fn is_repository_rule_alone(&self, key: Key, item: &str) -> bool {
        self.sources(key, Some(item)).all(|source| {
            source.layer == Layer::Repository || !source.loaded.policy().lists(key, item)
        })
    }

    /// The highest layer that gives a key such as `mode` the value that is in force.
    /// None where that value is the default and no file sets it.
    pub fn source_of_setting(&self, key: Key) -> Option<RuleSource<'_>> {
        let in_force = self.policy().value_of(key);
        self.sources(key, None)
            .find(|source| source.loaded.policy().value_of(key) == in_force)
    }

    /// An error about one item of a list, which points at the file and line that have it.
    pub fn fault_in(&self, key: Key, item: &str, message: &str, help: &str) -> PolicyError {
        match self.source_of(key, item) {
            Some(source) if source.layer != Layer::Repository => {
                let error = source.loaded.fault_in(key, item, message, help);
                error.in_layer(source.layer, source.file)
            }
            _ => self.repository.fault_in(key, item, message, help),
        }
    }

    /// The files that set `key`, from the highest layer to the lowest.
    fn sources<'a>(
        &'a self,
        key: Key,
        item: Option<&'a str>,
    ) -> impl Iterator<Item = RuleSource<'a>> {
        let source = move |layer, file, loaded| RuleSource {
            layer,
            file,
            loaded,
            key,
            item,
        };
        let of = move |layer| {
            let files = self.layers.of(layer);
            files.map(move |file| source(layer, file.path.as_path(), &file.loaded))
        };
        let repository = self
            .has_repository_policy
            .then(|| source(Layer::Repository, Path::new(POLICY_FILE), &self.repository));
        of(Layer::Organisation)
            .chain(repository)
            .chain(of(Layer::Personal))
            .chain(of(Layer::Task))
            .filter(move |source| source.loaded.sets(key))
    }
}
