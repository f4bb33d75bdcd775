//! Cuts SQL into statements of tokens, the way one kind of database does.

use super::Dialect;
use sqlparser::dialect::{
    self, BigQueryDialect, MsSqlDialect, MySqlDialect, PostgreSqlDialect, SQLiteDialect,
    SnowflakeDialect,
};
use sqlparser::tokenizer::{Token, Tokenizer, Whitespace};

/// One way of quoting, commenting and parsing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Grammar {
    Postgres,
    MySql,
    Sqlite,
    BigQuery,
    Snowflake,
    SqlServer,
}

impl Grammar {
    /// Each grammar that a database of this dialect may have.
    pub(super) fn all_for(dialect: Dialect) -> &'static [Self] {
        use Grammar::*;
        match dialect {
            Dialect::Postgres => &[Postgres],
            Dialect::MySql => &[MySql],
            Dialect::Sqlite => &[Sqlite],
            Dialect::BigQuery => &[BigQuery],
            Dialect::Any => &[Postgres, MySql, Sqlite, BigQuery, Snowflake, SqlServer],
        }
    }

    pub(super) fn rules(self) -> &'static dyn dialect::Dialect {
        match self {
            Self::Postgres => &PostgreSqlDialect {},
            Self::MySql => &MySqlDialect {},
            Self::Sqlite => &SQLiteDialect {},
            Self::BigQuery => &BigQueryDialect {},
            Self::Snowflake => &SnowflakeDialect {},
            Self::SqlServer => &MsSqlDialect {},
        }
    }
}

/// The tokens between two semicolons, without spaces and comments. Bare words are in lower case.
pub(super) struct Statement {
    pub tokens: Vec<Token>,
}

impl Statement {
    /// The word at this place, or "" if there is none or it is quoted.
    pub(super) fn word(&self, at: usize) -> &str {
        match self.tokens.get(at) {
            Some(Token::Word(word)) if word.quote_style.is_none() => &word.value,
            _ => "",
        }
    }

    /// Whether the token at this place is that one.
    pub(super) fn is(&self, at: usize, token: &Token) -> bool {
        self.tokens.get(at) == Some(token)
    }

    /// Whether it has one of these words, unquoted.
    pub(super) fn has_any(&self, words: &str) -> bool {
        (0..self.tokens.len()).any(|at| crate::list::has(words, self.word(at)))
    }
}

/// None if the text cannot be cut, or if a server might cut it elsewhere.
pub(super) fn statements(sql: &str, grammar: Grammar) -> Option<Vec<Statement>> {
    // A server's settings say whether a backslash escapes a quote. Only some end a comment at a
    // carriage return, or the text at a NUL. MySQL and MariaDB run what is in their own comments.
    let doubtful = ["\\'", "\\\"", "\\`", "\r", "\0", "/*!", "/*M!"];
    if doubtful.iter().any(|text| sql.contains(text)) {
        return None;
    }
    let mut statements = Vec::new();
    let mut tokens = Vec::new();
    let all = Tokenizer::new(grammar.rules(), sql).tokenize().ok()?;
    for token in all.into_iter().chain([Token::SemiColon]) {
        match token {
            _ if is_doubtful(&token, grammar) => return None,
            Token::Whitespace(_) => {}
            Token::SemiColon if tokens.is_empty() => {}
            Token::SemiColon => statements.push(Statement {
                tokens: std::mem::take(&mut tokens),
            }),
            Token::Word(mut word) if word.quote_style.is_none() => {
                word.value.make_ascii_lowercase();
                tokens.push(Token::Word(word));
            }
            token => tokens.push(token),
        }
    }
    Some(statements)
}

/// Whether a client or a server may see more in this token than we do.
fn is_doubtful(token: &Token, grammar: Grammar) -> bool {
    let starts_comment = |text: &str| text.contains("--") || text.contains("/*");
    match token {
        // MySQL reads quotes in a hint, and its client acts on a backslash.
        Token::Whitespace(Whitespace::MultiLineComment(text)) => {
            text.contains("/*") || text.contains(['\'', '"', '`', '\\'])
        }
        Token::CustomBinaryOperator(text) => starts_comment(text) || text.contains('`'),
        Token::DollarQuotedString(_) => grammar != Grammar::Postgres,
        // A name in escapes could be any name.
        Token::UnicodeStringLiteral(_) | Token::CopyData { .. } => true,
        Token::Word(word) => word.value.contains('\\'),
        _ => false,
    }
}
