//! What is known of a PowerShell value before the command runs.
//!
//! Besides texts, what matters is whether a value may hold a file's object: `Select-String` opens
//! such a file, and its methods and properties change it.

use crate::values::{Known, Value};
use std::rc::Rc;

/// A value, from most to least known.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Data {
    /// One string.
    Text(Value),
    /// An array of just these strings.
    Texts(Rc<[Value]>),
    Number,
    /// The object for a working directory, which reads as this path.
    Location(Value),
    /// Objects for some of these files.
    Files(Rc<[Selection]>),
    /// The full paths of some of these files.
    PathsOf(Rc<[Selection]>),
    /// Strings, numbers, and objects that hold only such things.
    Plain,
    /// Anything.
    Any,
}

/// Files that a cmdlet finds.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Selection {
    /// An absolute path.
    pub root: String,
    pub reach: Reach,
    /// Wildcards, of which a file's name matches one. With none, any name will do.
    pub names: Vec<String>,
}

/// Which files a [`Selection`] takes from its root.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    Itself,
    Children,
    Descendants,
}

impl Data {
    /// Whether it is sure to hold no file's object and no code.
    pub(super) fn is_plain(&self) -> bool {
        !matches!(self, Self::Location(_) | Self::Files(_) | Self::Any)
    }

    /// Something made of parts of this value.
    pub(super) fn vaguely(&self) -> Self {
        if self.is_plain() {
            Self::Plain
        } else {
            Self::Any
        }
    }

    /// Some of this value's items.
    pub(super) fn some_items(&self) -> Self {
        match self {
            Self::Files(_) | Self::PathsOf(_) => self.clone(),
            _ => self.vaguely(),
        }
    }

    /// A value that covers both, or that holds both.
    pub(super) fn with(&self, other: &Self) -> Self {
        match self {
            Self::Files(_) | Self::PathsOf(_) if self == other => self.clone(),
            _ if other.is_plain() => self.vaguely(),
            _ => Self::Any,
        }
    }

    /// A value that is either of these.
    pub(super) fn or(&self, other: &Self) -> Self {
        if self == other {
            self.clone()
        } else {
            self.with(other)
        }
    }

    /// Each value that a loop over this one may take.
    pub(super) fn items(&self) -> Vec<Self> {
        match self {
            Self::Texts(texts) => texts.iter().cloned().map(Self::Text).collect(),
            _ => vec![self.clone()],
        }
    }

    /// What it becomes inside a string.
    pub(super) fn text(&self) -> Value {
        match self {
            Self::Text(text) | Self::Location(text) => text.clone(),
            Self::Number => Value::some(Known::Number),
            _ => Value::unknown(),
        }
    }

    /// What it becomes as arguments.
    pub(super) fn words(&self) -> Vec<Value> {
        match self {
            Self::Texts(texts) => texts.to_vec(),
            Self::Text(_) | Self::Location(_) | Self::Number => vec![self.text()],
            _ => vec![Value::some(Known::Words)],
        }
    }

    /// The string, if it is one that is known exactly.
    pub(super) fn exact(&self) -> Option<&str> {
        match self {
            Self::Text(text) => text.exact(),
            _ => None,
        }
    }

    /// An array of these items.
    pub(super) fn array(items: &[Self]) -> Self {
        let text = |item: &Self| match item {
            Self::Text(text) => Some(text.clone()),
            _ => None,
        };
        match items.iter().map(text).collect() {
            Some(texts) => Self::Texts(texts),
            None => items.iter().fold(Self::Plain, |all, item| all.with(item)),
        }
    }
}
