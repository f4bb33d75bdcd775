//! The words of a command.

use crate::Span;
use crate::values::Value;
use std::ops::Deref;

/// One word of a command after expansion.
#[derive(Debug, Clone)]
pub(crate) struct Argument {
    pub value: Value,
    pub span: Span,
    /// It is one of several paths whose order is not certain.
    pub unordered: bool,
}

impl Argument {
    pub(crate) fn new(value: Value, span: Span) -> Self {
        Self {
            value,
            span,
            unordered: false,
        }
    }

    pub(crate) fn all(words: &[String]) -> Vec<Self> {
        words
            .iter()
            .map(|word| Self::new(Value::of(word), Span::default()))
            .collect()
    }

    /// The paths that a wildcard matches. Their order depends on the locale.
    pub(crate) fn matches(paths: Vec<String>, span: Span) -> Vec<Self> {
        let unordered = paths.len() > 1;
        let word = |path| Self {
            value: Value::of(path),
            span,
            unordered,
        };
        paths.into_iter().map(word).collect()
    }

    /// A part of this word, or a path derived from it.
    pub(crate) fn with_text(&self, text: impl AsRef<str>) -> Self {
        Self {
            value: self.part(text.as_ref()),
            ..*self
        }
    }
}

impl Deref for Argument {
    type Target = Value;

    fn deref(&self) -> &Value {
        &self.value
    }
}
