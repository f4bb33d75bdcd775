//! The values of a justfile's expressions. Strings, variables, `+` and `/` are worked out.

use super::parse::{line_of_tokens, literal};
use crate::judge::limits;
use crate::tasks::read::formats::digest;
use crate::tasks::read::words::fill;
use std::collections::BTreeMap;
use std::path::Path;

/// A text, or all that an expression which cannot be worked out depends on.
pub(super) type Value = Result<String, String>;

/// The variables and parameters that an expression can use.
#[derive(Clone, Default)]
pub(super) struct Scope {
    pub values: BTreeMap<String, Value>,
    /// The commands that the expressions so far would run. `Err` is one that cannot be worked out.
    pub commands: Vec<Value>,
}

impl Scope {
    /// Evaluates a file's variables, which may use each other in any order.
    pub(super) fn define(
        &mut self,
        name: &str,
        all: &BTreeMap<&str, &[String]>,
        root: &Path,
        depth: usize,
    ) {
        let Some(tokens) = all.get(name).filter(|_| !self.values.contains_key(name)) else {
            return;
        };
        self.values
            .insert(name.to_owned(), Err(digest(&tokens.concat())));
        if depth > limits::NESTING {
            return self.commands.push(Err(digest(&format!("{all:?}"))));
        }
        for token in *tokens {
            self.define(token, all, root, depth + 1);
        }
        let value = self.evaluate(tokens, root);
        self.values.insert(name.to_owned(), value);
    }

    /// `root` is the directory of the justfile.
    pub(super) fn evaluate(&mut self, tokens: &[String], root: &Path) -> Value {
        let (mut text, mut source, mut is_known) = (String::new(), String::new(), true);
        for token in tokens {
            let part = match token.as_str() {
                "+" | "(" | ")" => Ok(String::new()),
                "/" => Ok("/".to_owned()),
                "justfile_dir" | "justfile_directory" => Ok(root.to_string_lossy().into_owned()),
                "just_executable" => Ok("just".to_owned()),
                _ => literal(token)
                    .map(Ok)
                    .or_else(|| self.values.get(token).cloned())
                    .unwrap_or_else(|| Err(token.clone())),
            };
            if token.starts_with('`') {
                self.commands.push(Ok(token.trim_matches('`').to_owned()));
            }
            is_known &= part.is_ok() && text.len() < limits::COMMAND_BYTES;
            let (Ok(part) | Err(part)) = &part;
            source = digest(&format!("{source} {token} {part}"));
            if is_known {
                text.push_str(part);
            }
        }
        if tokens.windows(2).any(|pair| pair == ["shell", "("]) {
            self.commands.push(Err(source.clone()));
        }
        if is_known { Ok(text) } else { Err(source) }
    }

    /// A recipe's line with its `{{ ... }}` filled in, and the source of what could not be.
    pub(super) fn filled(&mut self, line: &str, root: &Path) -> (String, String) {
        // `{{{{` is how a line says `{{`.
        let parts = line.split("{{{{").map(|part| {
            fill(part, |mut inside| {
                self.evaluate(&line_of_tokens(&mut inside), root)
            })
        });
        let (texts, unread): (Vec<_>, String) = parts.unzip();
        (texts.join("{{"), unread)
    }
}
