//! Turns source into a tree, and refuses what Python could read in another way than the parser.
//!
//! The parser is made for editors, and forgives more than Python does. So its tokens must cover
//! the whole text, and each string is read again by Python's own rules.

use super::tree::Node;
use super::{Refusal, strings};
use std::collections::BTreeSet;
use std::ops::ControlFlow;
use tree_sitter::{ParseOptions, ParseState, Parser, Tree};

const SOURCE_BYTES: usize = 32 << 10;
/// For each comment line in a row, the parser reads all that follow it.
const COMMENT_LINES: usize = 256;
/// The parser keeps its stack of indents in a buffer of fixed size.
const DISTINCT_INDENTS: usize = 64;
/// The parser reports after every hundred steps, so this bounds its time and its memory.
const PROGRESS_REPORTS: usize = 200;
/// The parser does not recurse, but everything after it does.
const TREE_DEPTH: usize = 64;

pub(super) fn parse(source: &str) -> Result<Tree, Refusal> {
    check_text(source)?;
    let mut parser = Parser::new();
    parser
        .set_language(&tree_sitter_python::LANGUAGE.into())
        .map_err(|_| Refusal::Syntax)?;
    let mut reports = 0;
    // Recovering from errors is slow, and of no use here.
    let mut stop_early = |state: &ParseState| {
        reports += 1;
        if reports > PROGRESS_REPORTS || state.has_error() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    };
    let options = ParseOptions::new().progress_callback(&mut stop_early);
    let mut read = |offset, _| source.as_bytes().get(offset..).unwrap_or_default();
    let tree = match parser.parse_with_options(&mut read, None, Some(options)) {
        Some(tree) if !tree.root_node().has_error() => tree,
        _ if reports > PROGRESS_REPORTS => return Err(Refusal::TooLarge),
        _ => return Err(Refusal::Syntax),
    };
    let mut tokens = Tokens {
        source,
        covered: 0,
        open_brackets: 0,
        line_may_start: true,
    };
    tokens.visit(Node::root(&tree, source), 0)?;
    tokens.check_gap(source.len(), true)?;
    Ok(tree)
}

fn check_text(source: &str) -> Result<(), Refusal> {
    if source.len() > SOURCE_BYTES {
        return Err(Refusal::TooLarge);
    }
    // For Python, a lone carriage return ends a line, and with it a comment.
    if source.contains(|next: char| next.is_control() && next != '\n' && next != '\t') {
        return Err(Refusal::Syntax);
    }
    if source.lines().take(2).any(declares_other_encoding) {
        return Err(Refusal::Unsupported);
    }
    let mut indents = BTreeSet::new();
    let mut comment_lines = 0;
    for line in source.lines() {
        let code = line.trim_start_matches([' ', '\t']);
        // This would carry an indent over to the next line.
        if code == "\\" {
            return Err(Refusal::Syntax);
        }
        indents.insert(line.strip_suffix(code));
        comment_lines += usize::from(code.starts_with('#'));
    }
    if indents.len() > DISTINCT_INDENTS || comment_lines > COMMENT_LINES {
        return Err(Refusal::TooLarge);
    }
    Ok(())
}

/// In an encoding such as UTF-7, what looks like a comment can hold code.
fn declares_other_encoding(line: &str) -> bool {
    line.trim_start().starts_with('#')
        && (line.contains("coding:") || line.contains("coding="))
        && line != "# -*- coding: utf-8 -*-"
}

/// Follows the tokens in order, and checks what lies between them.
struct Tokens<'t> {
    source: &'t str,
    /// Where the last token ended.
    covered: usize,
    open_brackets: usize,
    /// Whether the next token is the first of a statement or of a clause such as `else`.
    line_may_start: bool,
}

impl Tokens<'_> {
    fn visit(&mut self, node: Node, depth: usize) -> Result<(), Refusal> {
        if depth > TREE_DEPTH {
            return Err(Refusal::TooLarge);
        }
        let kind = node.kind();
        if kind == "string" {
            return self.string(node, depth);
        }
        self.line_may_start |= starts_line(kind);
        let children = node.children();
        if children.is_empty() && !matches!(kind, "module" | "block") {
            return self.token(node);
        }
        for child in children {
            self.visit(child, depth + 1)?;
        }
        Ok(())
    }

    fn token(&mut self, token: Node) -> Result<(), Refusal> {
        let is_comment = token.kind() == "comment";
        self.check_gap(token.start(), is_comment || self.line_may_start)?;
        // Python normalises other letters in a name, so that many spellings mean `eval`.
        if !is_comment && !token.text().is_ascii() {
            return Err(Refusal::Unsupported);
        }
        match token.kind() {
            "(" | "[" | "{" => self.open_brackets += 1,
            ")" | "]" | "}" => self.open_brackets = self.open_brackets.saturating_sub(1),
            _ => {}
        }
        self.covered = token.end();
        self.line_may_start &= is_comment;
        Ok(())
    }

    fn string(&mut self, string: Node, depth: usize) -> Result<(), Refusal> {
        self.check_gap(string.start(), self.line_may_start)?;
        self.line_may_start = false;
        let text = string.text();
        // To Python, an empty string and one more quote open a long string.
        let after = self.source.get(string.end()..).unwrap_or_default();
        if after.starts_with(['"', '\'']) && (text.ends_with("''") || text.ends_with("\"\"")) {
            return Err(Refusal::Syntax);
        }
        for piece in strings::pieces(string)? {
            if let strings::Piece::Field(field) = piece {
                self.field(field, depth + 1)?;
            }
        }
        self.covered = string.end();
        Ok(())
    }

    /// One `{...}` of an f-string.
    fn field(&mut self, field: Node, depth: usize) -> Result<(), Refusal> {
        // Python reads `{{` as text and `:=` as the start of a format, and the parser may not.
        let text = field.text();
        if text.starts_with("{{") || text.contains(":=") || text.contains('\n') {
            return Err(Refusal::Unsupported);
        }
        if depth > TREE_DEPTH {
            return Err(Refusal::TooLarge);
        }
        self.covered = field.start();
        for child in field.children() {
            if child.kind() != "format_specifier" {
                self.visit(child, depth + 1)?;
                continue;
            }
            self.check_gap(child.start(), false)?;
            if child.text().contains(['"', '\'', '\\']) {
                return Err(Refusal::Unsupported);
            }
            for nested in child.parts() {
                self.field(nested, depth + 1)?;
            }
            self.covered = child.end();
        }
        Ok(())
    }

    /// Checks the text from the last token to `next`.
    fn check_gap(&self, next: usize, line_may_end: bool) -> Result<(), Refusal> {
        let before = self.source.get(..self.covered).ok_or(Refusal::Syntax)?;
        let gap = self.source.get(self.covered..next).ok_or(Refusal::Syntax)?;
        let after = self.source.get(next..).ok_or(Refusal::Syntax)?;
        let is_word = |next: char| next.is_alphanumeric() || next == '_';
        let splits_word = gap.is_empty()
            && before.ends_with(is_word)
            && after.starts_with(|next| is_word(next) || next == '"' || next == '\'');
        let spaces = gap.replace("\\\n", " ");
        let is_blank = spaces.chars().all(|next| matches!(next, ' ' | '\t' | '\n'));
        let joins_lines = spaces.contains('\n') && !line_may_end && self.open_brackets == 0;
        if splits_word || joins_lines || !is_blank {
            return Err(Refusal::Syntax);
        }
        Ok(())
    }
}

fn starts_line(kind: &str) -> bool {
    kind.ends_with("_statement")
        || kind.ends_with("_definition")
        || matches!(
            kind,
            "case_clause" | "elif_clause" | "else_clause" | "except_clause" | "finally_clause"
        )
}
