//! Finds the values of the repository's secret files in a tool's output, and masks them.

use std::path::Path;
use std::sync::{Arc, Mutex};

use aho_corasick::{AhoCorasick, MatchKind};
use scout_repo::Context;
use scout_sys::PathExt;
use scout_sys::memo::locked;
use serde_json::Value;

use crate::file::{SecretFile, short};
use crate::tree::{self, Effort};

/// How every mask begins. The secret's name and a bracket follow.
pub const MASK_START: &str = "[masked by Frontier Scout: ";

/// A secret that some output held.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Seen {
    /// Its setting's name, or else its kind.
    pub name: String,
    /// Its file, from the checkout's root.
    pub file: String,
}

/// Output that held secrets.
#[derive(Debug)]
pub struct Masked {
    /// The same JSON, with a mask in place of each value.
    pub json: String,
    /// Each secret once, in the order of their first showing.
    pub seen: Vec<Seen>,
}

/// Masks the secrets in all the strings of a JSON text. None if it holds none. Takes linear time.
/// The secrets are those of the session's checkout, the main one and the `worktree` in use.
pub fn mask(context: &Context, worktree: &Path, json: &str) -> Option<Masked> {
    let mut roots = vec![&*context.checkout.root];
    for root in [&context.checkout.main_root, worktree] {
        if !roots.iter().any(|known| root.starts_with(known)) {
            roots.push(root);
        }
    }
    let in_root = |root| tree::secret_files(context, root, Effort::Usual);
    let files = roots.into_iter().flat_map(in_root).collect();
    let finder = Finder::of(context, files)?;
    if !finder.hints.is_match(json) {
        return None;
    }
    let mut output: Value = serde_json::from_str(json).unwrap_or_else(|_| json.into());
    let mut seen = Vec::new();
    finder.mask(&mut output, &mut seen);
    (!seen.is_empty()).then(|| Masked {
        json: output.to_string(),
        seen,
    })
}

/// Looks for all the values of some files at once.
struct Finder {
    files: Vec<SecretFile>,
    automaton: AhoCorasick,
    /// Finds a part of each value that no writer of JSON escapes, so that most output need not be
    /// parsed.
    hints: AhoCorasick,
    /// One for each of the automaton's patterns.
    secrets: Vec<Seen>,
}

impl Finder {
    /// None if the files hold no value. The last finder is kept while its files are unchanged.
    fn of(context: &Context, mut files: Vec<SecretFile>) -> Option<Arc<Self>> {
        static LAST: Mutex<Option<Arc<Finder>>> = Mutex::new(None);
        files.retain(|file| !file.values.is_empty());
        if files.is_empty() {
            return None;
        }
        let mut last = locked(&LAST);
        if last.as_ref().is_none_or(|last| last.files != files) {
            *last = Self::build(context, files).map(Arc::new);
        }
        last.clone()
    }

    fn build(context: &Context, files: Vec<SecretFile>) -> Option<Self> {
        let (mut spellings, mut secrets) = (Vec::new(), Vec::new());
        for file in &files {
            for secret in file.values.iter() {
                for spelling in spellings_of(&secret.value) {
                    spellings.push(spelling);
                    secrets.push(Seen {
                        name: secret.name.clone(),
                        file: short(context, &file.path).slashed().into_owned(),
                    });
                }
            }
        }
        Some(Self {
            hints: AhoCorasick::builder()
                .match_kind(MatchKind::LeftmostFirst)
                .build(spellings.iter().map(|it| longest_plain_part(it)))
                .ok()?,
            automaton: AhoCorasick::builder()
                .match_kind(MatchKind::LeftmostLongest)
                .build(&spellings)
                .ok()?,
            files,
            secrets,
        })
    }

    fn mask(&self, output: &mut Value, seen: &mut Vec<Seen>) {
        match output {
            Value::Array(items) => items.iter_mut().for_each(|it| self.mask(it, seen)),
            Value::Object(fields) => fields.values_mut().for_each(|it| self.mask(it, seen)),
            Value::String(text) if self.automaton.is_match(text.as_str()) => {
                let mut masked = String::with_capacity(text.len());
                (self.automaton).replace_all_with(text, &mut masked, |found, _, masked| {
                    if let Some(secret) = self.secrets.get(found.pattern().as_usize()) {
                        masked.extend([MASK_START, &secret.name, "]"]);
                        if !seen.contains(secret) {
                            seen.push(secret.clone());
                        }
                    }
                    true
                });
                *text = masked;
            }
            _ => {}
        }
    }
}

fn longest_plain_part(value: &str) -> &str {
    let parts = value.split(|it: char| !it.is_ascii_alphanumeric() && !"-_.".contains(it));
    parts.max_by_key(|part| part.len()).unwrap_or_default()
}

/// A value as its file spells it, as a program reads it from between quotes, and as a program
/// prints it between quotes.
fn spellings_of(value: &str) -> Vec<String> {
    let mut spellings = vec![value.to_owned()];
    if value.contains(['\\', '"']) {
        spellings.extend(serde_json::from_str::<String>(&format!("\"{value}\"")));
        spellings.push(value.replace('\\', r"\\").replace('"', "\\\""));
    }
    spellings
}
