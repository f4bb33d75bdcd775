//! The policy file: its types, and loading it into the form that decides.
//!
//! A file is parsed, checked by `shape` and then by `values`, and only then read into `types`. A
//! fault on the way is an `error` that points at its line.

mod by_key;
mod error;
mod shape;
mod types;
mod values;

use std::path::Path;

use jsonc_parser::ast;
use jsonc_parser::common::{Range, Ranged};
use jsonc_parser::{CollectOptions, ParseOptions};
use serde_json::Value;

use self::error::Mistake;
pub use self::error::PolicyError;
pub use self::types::{
    Approver, DecisionModel, EndOfTurn, Examples, Gate, Mode, Policy, Provider, Unlisted, Unproved,
};

use crate::matchers::Matchers;
use crate::{GlobList, Key, Layer, Scope};
use scout_proto::canonical;
use scout_repo::files;

/// The largest policy file of any layer.
pub const MAX_POLICY_BYTES: u64 = 1_000_000;

/// Plain JSON and nothing more, since frontier-scout 2.2.0 must be able to read the same file.
pub const STRICT_JSON: ParseOptions = ParseOptions {
    allow_comments: false,
    allow_loose_object_property_names: false,
    allow_trailing_commas: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
};

/// The JSON Schema of the policy file, generated from its types.
pub fn json_schema() -> Value {
    let settings = schemars::generate::SchemaSettings::draft07()
        .with(|settings| settings.inline_subschemas = true);
    settings
        .into_generator()
        .into_root_schema_for::<Policy>()
        .to_value()
}

/// A policy that passed every check, with its hash and its compiled globs.
#[derive(Debug, Clone)]
pub struct LoadedPolicy {
    policy: Policy,
    source: String,
    hash: String,
    respelt_hashes: Vec<String>,
    /// The keys that the file has.
    keys: Vec<Key>,
    matchers: Matchers,
}

impl LoadedPolicy {
    /// Reads a repository's policy file.
    pub fn read(path: &Path) -> Result<Self, PolicyError> {
        Self::parse(
            &files::read_limited(path, MAX_POLICY_BYTES)
                .map_err(|error| PolicyError::unreadable(&error))?,
        )
    }

    /// Checks the bytes of a repository's policy file.
    pub fn parse(bytes: &[u8]) -> Result<Self, PolicyError> {
        Self::parse_as(Layer::Repository, bytes)
    }

    /// Checks a policy that was built in memory.
    pub fn of(policy: &Policy) -> Result<Self, PolicyError> {
        Self::parse(format!("{:#}\n", serde_json::json!(policy)).as_bytes())
    }

    /// Checks the bytes of a file of any layer.
    pub fn parse_as(layer: Layer, bytes: &[u8]) -> Result<Self, PolicyError> {
        if bytes.len() as u64 > MAX_POLICY_BYTES {
            let message = format!("the policy is over the limit of {MAX_POLICY_BYTES} bytes");
            return Err(PolicyError::whole_file(
                message,
                "replace long lists of files with globs",
            ));
        }
        let source = str::from_utf8(bytes)
            .ok()
            .filter(|source| !source.contains('\0'));
        let source = source.ok_or_else(|| {
            PolicyError::whole_file("the policy is not UTF-8 text", "save it as UTF-8")
        })?;
        let source = files::without_bom(source);
        Self::from_source(layer, source).map_err(|mistake| mistake.within(source))
    }

    fn from_source(layer: Layer, source: &str) -> Result<Self, Mistake> {
        let root = syntax_tree(layer, source)?;
        values::check_min_version(&root)?;
        shape::check(&root, &json_schema(), "the policy")?;
        let keys = values::keys_for(layer, &root)?;
        values::check(&root)?;
        let policy: Policy =
            serde_json::from_str(source).map_err(|error| Mistake::from_serde(&error, source))?;
        let whole = |message: String| Mistake::at(root.range(), message, "simplify the policy");
        Ok(Self {
            hash: canonical::policy_sha256(source).map_err(|error| whole(error.to_string()))?,
            respelt_hashes: respelt_hashes(source).unwrap_or_default(),
            keys,
            matchers: Matchers::of(&policy).map_err(whole)?,
            source: source.to_owned(),
            policy,
        })
    }

    /// Whether the file has this key, as against leaving it to its default.
    pub fn sets(&self, key: Key) -> bool {
        self.keys.contains(&key)
    }

    pub(crate) fn matchers(&self) -> &Matchers {
        &self.matchers
    }

    /// The file's keys and values.
    pub fn policy(&self) -> &Policy {
        &self.policy
    }

    /// The matcher for the policy's paths.
    pub fn scope(&self) -> &Scope {
        &self.matchers.scope
    }

    /// The compiled `blocked_tools`, which match a tool's name.
    pub fn blocked_tools(&self) -> &GlobList {
        &self.matchers.blocked_tools
    }

    /// The compiled `readable_globs`, which match an absolute path or one that starts with `~/`.
    pub fn readable_places(&self) -> &GlobList {
        &self.matchers.readable_places
    }

    /// The file's text, without a byte order mark.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// The hash that the lock and receipts hold.
    pub fn hash(&self) -> &str {
        &self.hash
    }

    /// Whether a lock or receipt with this hash stands for this policy, also after a formatter
    /// respelt `3.0` as `3`.
    pub fn answers_to(&self, hash: &str) -> bool {
        self.hash == hash || self.respelt_hashes.iter().any(|respelt| respelt == hash)
    }

    /// The line of a top-level key, or of one item in its list.
    pub fn line_of(&self, key: impl AsRef<str>, item: Option<&str>) -> Option<usize> {
        let range = self.range_of(key.as_ref(), item)?;
        Some(error::line_at(&self.source, range.start))
    }

    /// An error that points at one item of a list.
    pub(crate) fn fault_in(&self, key: Key, item: &str, message: &str, help: &str) -> PolicyError {
        match self.range_of(key.name(), Some(item)) {
            Some(range) => Mistake::at(range, message, help).within(&self.source),
            None => PolicyError::whole_file(scout_redact::printable(message), help),
        }
    }

    fn range_of(&self, key: &str, item: Option<&str>) -> Option<Range> {
        let root = syntax_tree(Layer::Repository, &self.source).ok()?;
        let member = root.as_object()?.get(key)?;
        let Some(item) = item else {
            return Some(member.range);
        };
        let found = values::strings(&member.value).find(|string| string.value == item)?;
        Some(found.range)
    }
}

fn syntax_tree(layer: Layer, source: &str) -> Result<ast::Value<'_>, Mistake> {
    let parsed = jsonc_parser::parse_to_ast(source, &CollectOptions::default(), &STRICT_JSON)
        .map_err(|error| Mistake::not_json(error.range(), &error.kind().to_string()))?;
    let help = match layer {
        Layer::Repository => "restore it from git, or write one with `frontier-scout init --force`",
        Layer::Organisation => "ask your administrator to restore it",
        Layer::Personal => "remove the file, or write `{}` in it",
        Layer::Task => "run `frontier-scout scope --clear`, or set the scope again",
    };
    let empty = || Mistake::at(Range::new(0, 0), "the policy is empty", help);
    parsed.value.ok_or_else(empty)
}

/// The hashes of this policy with the model's whole numbers all written as `3.0`, and all written
/// as `3`.
fn respelt_hashes(source: &str) -> Option<Vec<String>> {
    let mut file: Value = serde_json::from_str(source).ok()?;
    let mut hashes = Vec::new();
    for as_integer in [false, true] {
        for value in file
            .get_mut("decision_model")?
            .as_object_mut()?
            .values_mut()
        {
            if let Some(whole) = value.as_f64().filter(|number| number.fract() == 0.0) {
                *value = if as_integer {
                    (whole as i64).into()
                } else {
                    whole.into()
                };
            }
        }
        hashes.push(canonical::policy_sha256(&file.to_string()).ok()?);
    }
    Some(hashes)
}
