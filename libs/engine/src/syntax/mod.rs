//! A strict parser for bash. What it does not fully understand, or what bash and zsh read
//! differently, it refuses.
//!
//! A `cursor` moves through the text, and each other file reads one kind of construct into the
//! `ast`. `strip` uses the tree to cut comments and file contents out of a command.

pub(crate) mod ast;
mod commands;
mod compound;
mod conditional;
mod cursor;
mod expansions;
mod old_bash;
mod quotes;
mod redirects;
pub(crate) mod strip;
#[cfg(test)]
mod tests;
mod unbraced;
mod words;

use crate::Span;
use ast::List;
use cursor::Parser;

/// What could be read of a text. With a refusal, `body` may be incomplete and can only tighten a
/// decision.
#[derive(Debug)]
pub(crate) struct Script {
    pub body: List,
    pub refusal: Option<Refusal>,
    pub notes: Notes,
}

/// Facts about the text that are no part of its tree.
#[derive(Debug, Default)]
pub(crate) struct Notes {
    pub comments: Vec<Span>,
    pub heredoc_bodies: Vec<Span>,
    /// Syntax to which a plain POSIX shell gives another meaning.
    pub bashism: Option<Span>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Refusal {
    pub problem: Problem,
    pub span: Span,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Problem {
    #[error("expected {0}")]
    Expected(&'static str),
    #[error("unexpected text")]
    Unexpected,
    #[error("shells disagree about {0}")]
    Ambiguous(&'static str),
    #[error("nesting past the limit of {} levels", crate::judge::limits::NESTING)]
    TooDeep,
}

pub(crate) fn parse(text: &str) -> Script {
    Parser::new(text, 0, None).script()
}

/// Parses text that another command carries, such as the argument of `sh -c`. Every span in it is
/// `carrier`.
pub(crate) fn parse_nested(text: &str, depth: usize, carrier: Span) -> Script {
    Parser::new(text, depth, Some(carrier)).script()
}

pub(crate) fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| !first.is_ascii_digit()) && text.chars().all(is_name_char)
}

pub(crate) fn is_name_char(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}
