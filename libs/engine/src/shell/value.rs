//! What is known about a piece of text before the command runs.

use crate::Span;
use std::ops::Deref;

/// Takes the place of unknown text.
const GAP: char = '…';
/// Takes the place of an unknown number or name.
const STAND_IN: &str = "0";

/// From most to least known.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Known {
    Exact,
    /// Exact but for numbers, such as an exit status.
    Number,
    /// Exact but for names that hold no space or wildcard and are no flag, such as a commit id.
    Name,
    /// Some of the lines of the text, which are paths, in any order.
    Listing,
    /// Any one word.
    Word,
    /// Any number of words.
    Words,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Value {
    pub text: String,
    pub known: Known,
}

impl Value {
    pub(crate) fn of(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            known: Known::Exact,
        }
    }

    pub(crate) fn some(known: Known) -> Self {
        Self {
            text: if known <= Known::Name {
                STAND_IN.into()
            } else {
                GAP.into()
            },
            known,
        }
    }

    pub(crate) fn unknown() -> Self {
        Self::some(Known::Word)
    }

    /// Every path must be listable.
    pub(crate) fn listing(paths: &[String]) -> Self {
        Self {
            text: paths.join("\n"),
            known: Known::Listing,
        }
    }

    /// Whether a path stays one word, unchanged, when a shell or `xargs` reads it from a program's output.
    pub(crate) fn is_listable(path: &str) -> bool {
        !path.contains(|next: char| next.is_whitespace() || "'\"\\*?[".contains(next))
    }

    pub(crate) fn exact(&self) -> Option<&str> {
        (self.known == Known::Exact).then_some(&self.text)
    }

    pub(crate) fn is_numeric(&self) -> bool {
        let digits = self.text.trim().trim_start_matches('-');
        self.known <= Known::Number && digits.bytes().all(|byte| byte.is_ascii_digit())
    }

    /// Whether this part of the text could hold a stand-in.
    pub(crate) fn is_unsure_in(&self, part: &str) -> bool {
        self.known > Known::Name || (self.known > Known::Exact && part.contains(STAND_IN))
    }

    pub(crate) fn may_split(&self) -> bool {
        self.known == Known::Words
    }

    /// Whether the unknown part could begin a flag or lie in a flag's name.
    pub(crate) fn may_hide_flag(&self) -> bool {
        match self.known {
            Known::Exact | Known::Number => false,
            Known::Name => self.text.starts_with('-') && !self.text.contains('='),
            Known::Listing | Known::Words => true,
            Known::Word => {
                let start = self.text.split(GAP).next().unwrap_or_default();
                start.is_empty()
                    || (start.starts_with('-') && !(start.starts_with("--") && start.contains('=')))
            }
        }
    }

    /// Whether it is a lone number or name, which a command that failed would leave empty.
    pub(crate) fn may_be_empty(&self) -> bool {
        matches!(self.known, Known::Number | Known::Name)
            && self.text.trim_start_matches(STAND_IN).is_empty()
    }

    pub(crate) fn append(&mut self, next: &Self) {
        if self.known == Known::Exact && self.text.is_empty() {
            return self.clone_from(next);
        }
        if next.text.is_empty() {
            return;
        }
        if self.known == Known::Listing || (self.may_be_empty() && next.text.starts_with('-')) {
            *self = Self::unknown();
        }
        if next.known == Known::Listing {
            return self.append(&Self::unknown());
        }
        self.text.push_str(&next.text);
        self.known = self.known.max(next.known);
    }

    /// A value that covers both.
    pub(crate) fn or(&self, other: &Self) -> Self {
        let is_name = |value: &Self| {
            let plain = |next: char| next.is_ascii_alphanumeric() || "_-".contains(next);
            value.known <= Known::Name
                && !value.text.starts_with('-')
                && value.text.chars().all(plain)
        };
        match () {
            () if self == other => self.clone(),
            () if self.is_numeric() && other.is_numeric() => Self::some(Known::Number),
            () if self.known.max(other.known) == Known::Name && is_name(self) && is_name(other) => {
                Self::some(Known::Name)
            }
            () => Self::unknown(),
        }
    }

    /// The text with its unknown parts marked.
    pub(crate) fn shown(&self) -> String {
        match self.known {
            Known::Number | Known::Name => {
                self.text.replace(STAND_IN, GAP.encode_utf8(&mut [0; 4]))
            }
            _ => self.text.clone(),
        }
    }
}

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

    /// A part of this word, or a path derived from it.
    pub(crate) fn with_text(&self, text: impl Into<String>) -> Self {
        Self {
            value: Value {
                text: text.into(),
                known: self.known,
            },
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
