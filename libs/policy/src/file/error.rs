//! A mistake in the policy file, with its place and its mend.

use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use jsonc_parser::common::Range as JsonRange;

use scout_redact::printable;

use crate::Layer;

/// Why a policy file of any layer cannot be applied.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{}{message}; {help}", self.line().map(|line| format!("line {line}: ")).unwrap_or_default())]
pub struct PolicyError {
    message: String,
    help: String,
    place: Option<(String, Range<usize>)>,
    missing: bool,
    /// None for the repository's own file.
    layer_file: Option<Box<(Layer, PathBuf)>>,
}

impl PolicyError {
    pub(crate) fn whole_file(message: impl Into<String>, help: &str) -> Self {
        Self {
            message: message.into(),
            help: help.to_owned(),
            place: None,
            missing: false,
            layer_file: None,
        }
    }

    /// The repository's policy file could not be read at all.
    pub fn unreadable(error: &io::Error) -> Self {
        if error.kind() == io::ErrorKind::NotFound {
            let help = "restore it from git, or write one with `frontier-scout init`";
            return Self {
                missing: true,
                ..Self::whole_file("the policy file is missing", help)
            };
        }
        Self::whole_file(
            format!("the policy cannot be read: {error}"),
            "make it a readable file of at most 1 MB",
        )
    }

    pub(crate) fn in_layer(self, layer: Layer, path: &Path) -> Self {
        Self {
            layer_file: Some(Box::new((layer, path.to_owned()))),
            ..self
        }
    }

    /// The layer and path of the file at fault, unless that is the repository's own.
    pub fn layer_file(&self) -> Option<(Layer, &Path)> {
        let (layer, path) = self.layer_file.as_deref()?;
        Some((*layer, path))
    }

    /// The same error without its line, for a text that nobody saved.
    pub fn without_place(self) -> Self {
        Self {
            place: None,
            ..self
        }
    }

    /// Whether the fault is that there is no file.
    pub fn is_missing(&self) -> bool {
        self.missing
    }

    /// The line of the fault, counted from 1. None for a fault of the whole file.
    pub fn line(&self) -> Option<usize> {
        self.place
            .as_ref()
            .map(|(source, span)| line_at(source, span.start))
    }

    /// The message, the line with the fault underlined, and the fix. It quotes the file, so redact
    /// it before printing. `file` is what to call the repository's own.
    pub fn render(&self, file: &str, colour: bool) -> String {
        let file = match self.layer_file() {
            Some((_, path)) => printable(path.as_os_str().as_encoded_bytes()),
            None => printable(file),
        };
        let group = match &self.place {
            Some((source, span)) => Level::ERROR.primary_title(&self.message).element(
                Snippet::source(source)
                    .path(&file)
                    .annotation(AnnotationKind::Primary.span(span.clone())),
            ),
            None => annotate_snippets::Group::with_title(
                Level::ERROR.primary_title(format!("{file}: {}", self.message)),
            ),
        };
        let renderer = if colour {
            Renderer::styled()
        } else {
            Renderer::plain()
        };
        renderer.render(&[group.element(Level::HELP.message(&self.help))])
    }
}

/// A fault found while only the syntax tree is at hand.
pub(super) struct Mistake {
    span: Range<usize>,
    message: String,
    help: String,
}

impl Mistake {
    pub(super) fn at(range: JsonRange, message: impl AsRef<str>, help: impl AsRef<str>) -> Self {
        Self {
            span: range.start..range.end,
            message: printable(message.as_ref()),
            help: printable(help.as_ref()),
        }
    }

    pub(super) fn not_json(range: JsonRange, cause: &str) -> Self {
        let help = "write plain JSON: straight double quotes, a comma between items but not after the last, no comments";
        Self::at(
            range,
            format!("the policy is not valid JSON: {}", cause.to_lowercase()),
            help,
        )
    }

    /// For the few faults that the tree's parser lets pass, such as a raw tab in a string.
    pub(super) fn from_serde(error: &serde_json::Error, source: &str) -> Self {
        let earlier_lines = source
            .split_inclusive('\n')
            .take(error.line().saturating_sub(1));
        let end = earlier_lines.map(str::len).sum::<usize>() + error.column();
        Self::not_json(
            JsonRange::new(end.saturating_sub(1), end),
            &error.to_string(),
        )
    }

    pub(super) fn within(self, source: &str) -> PolicyError {
        let boundary = |at: usize| {
            (at..source.len())
                .find(|at| source.is_char_boundary(*at))
                .unwrap_or(source.len())
        };
        let span = boundary(self.span.start)..boundary(self.span.end.max(self.span.start));
        PolicyError {
            message: self.message,
            help: self.help,
            place: Some((source.to_owned(), span)),
            missing: false,
            layer_file: None,
        }
    }
}

pub(super) fn line_at(source: &str, offset: usize) -> usize {
    source
        .bytes()
        .take(offset)
        .filter(|byte| *byte == b'\n')
        .count()
        + 1
}
