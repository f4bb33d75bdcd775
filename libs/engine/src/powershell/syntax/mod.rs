//! Parses the part of PowerShell's grammar that we read exactly as PowerShell does, and refuses the
//! rest. The tree-sitter grammar is not exact enough: it rejects `git diff -- src`, and takes no
//! curly quote for a quote.
//!
//! PowerShell has two modes. `commands` reads a command's arguments, where a bare word is text, and
//! `expressions` reads everything else. Both use `strings`, and `statements` chooses between them.

pub(super) mod ast;
mod commands;
mod cursor;
mod expressions;
mod statements;
mod strings;

use crate::Span;
use ast::Statement;
use cursor::Parser;
pub(super) use strings::{is_double_quote, is_single_quote};

/// Why a text was not parsed, and where.
#[derive(Debug, Clone, Copy)]
pub(super) struct Refusal {
    pub problem: Problem,
    pub span: Span,
}

/// What the parser met.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Problem {
    TooDeep,
    /// The thing that is not read, as a reason names it.
    Unread(&'static str),
}

type Parsed<T> = Result<T, Refusal>;

/// Parses a script that lies `depth` levels down. If it came from a word of another command, `within`
/// is that word's place, and stands for every place in it.
pub(super) fn parse(text: &str, depth: usize, within: Option<Span>) -> Parsed<Vec<Statement>> {
    let mut parser = Parser::new(text, depth, within);
    if text.contains('\0') {
        return parser.refuse("a null character");
    }
    parser.statements(None)
}
