//! Says what a piece of SQL puts at stake.
//!
//! `clients` takes out the harmless commands of the database's own shell. `lexing` cuts the rest
//! into statements, and refuses text that a server might cut elsewhere. `statements` gives each one
//! a stake by its words, which works on text that does not parse too. A statement is a read only if
//! `sqlparser` then agrees, and `calls` knows every function in it.
//!
//! What the database itself defines is out of sight: a view, an operator or a trigger can do more
//! than the text shows.

mod calls;
mod clients;
mod lexing;
mod statements;
#[cfg(test)]
mod tests;

use crate::Stake;
use lexing::{Grammar, Statement};

/// Longer text is only searched for grave words.
const LONGEST: usize = 128 << 10;

/// The kind of database that gets the text.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Dialect {
    Postgres,
    MySql,
    Sqlite,
    BigQuery,
    /// Not known, so the text must be a read however it is quoted and commented.
    Any,
}

/// A stake, with the words that tell a person of it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Finding {
    pub stake: Stake,
    pub says: &'static str,
}

impl Finding {
    const READS: Self = Self::new(Stake::Reads, "only reads from a database");
    /// For SQL whose text is not known in advance.
    pub(crate) const UNSEEN: Self = Self::unproved("runs SQL that cannot be seen in advance");
    const UNPARSED: Self = Self::unproved("runs SQL that cannot be checked");

    const fn new(stake: Stake, says: &'static str) -> Self {
        Self { stake, says }
    }

    /// SQL that is not proved to be a read may do anything, so listing the client does not cover it.
    const fn unproved(says: &'static str) -> Self {
        Self::new(Stake::Acts, says)
    }

    /// The one of the two with more at stake, or the first of equals.
    pub(crate) fn or_graver(self, other: Self) -> Self {
        if other.stake > self.stake {
            other
        } else {
            self
        }
    }
}

/// The most that the text puts at stake.
pub(crate) fn assess(text: &str, dialect: Dialect) -> Finding {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    if text.len() > LONGEST {
        return Finding::UNPARSED.or_graver(statements::by_words_alone(text));
    }
    let sql = clients::without_harmless_commands(text, dialect);
    let mut finding = Finding::READS;
    let mut is_parsed = false;
    for grammar in Grammar::all_for(dialect) {
        let Some(statements) = lexing::statements(&sql, *grammar) else {
            finding = finding.or_graver(Finding::UNPARSED);
            continue;
        };
        finding = finding.or_graver(statements::gravest(&statements));
        let parses = |statement: &Statement| statements::parses_as_read(statement, *grammar);
        is_parsed = is_parsed || (finding == Finding::READS && statements.iter().all(parses));
    }
    if clients::has_command(&sql, dialect) || !is_parsed {
        finding = finding.or_graver(Finding::UNPARSED);
    }
    if finding.stake == Stake::Acts {
        // Such text may carry more SQL in a string, as a `DO` block does.
        finding = finding.or_graver(statements::by_words_alone(&sql));
    }
    finding
}
