//! The stake of each kind of statement.

use super::lexing::{Grammar, Statement};
use super::{Finding, calls};
use crate::Stake;
use crate::list::has;
use sqlparser::ast;
use sqlparser::parser::Parser;
use sqlparser::tokenizer::Token;

/// A longer or deeper statement is not parsed, which bounds the time and the stack.
const MOST_TOKENS: usize = 4000;
const DEEPEST: usize = 24;

const QUERIES: &str = "select values with";
const EXPLAINING: &str = "analyse analyze desc describe explain extended plan query verbose";
/// Settings that last for the connection, and only shape what it reads.
const HARMLESS_SETTINGS: &str = "client_encoding datestyle lock_timeout max_execution_time names \
    search_path statement_timeout time time_zone timezone";
/// Pragmas that only report, whatever they are given.
const REPORTING_PRAGMAS: &str = "collation_list compile_options database_list foreign_key_check \
    foreign_key_list freelist_count function_list index_info index_list index_xinfo \
    integrity_check page_count quick_check table_info table_list table_xinfo";
/// Pragmas that report when they are given nothing.
const SETTING_PRAGMAS: &str = "application_id auto_vacuum busy_timeout cache_size encoding \
    foreign_keys journal_mode page_size schema_version synchronous user_version";
/// Tables, columns and settings that hold credentials.
const CREDENTIALS: &str = "access_token api_key api_keys authentication_string client_secret \
    credentials decrypted_secret decrypted_secrets encrypted_password global_priv hashed_password \
    passwd password password_digest password_hash pg_authid pg_hba_file_rules pg_shadow \
    pg_subscription pg_user_mapping pg_user_mappings primary_conninfo private_key refresh_token \
    refresh_tokens rolpassword secret secret_key secrets sql_logins user_mapping_options";
const CREDENTIAL_TABLES: [(&str, &str); 4] = [
    ("auth", "users"),
    ("mysql", "servers"),
    ("mysql", "slave_master_info"),
    ("mysql", "user"),
];

const DROPS: Finding = Finding::new(Stake::Destroys, "drops part of a database");
const DELETES: Finding = Finding::new(Stake::Destroys, "deletes rows from a database");
const OVERWRITES: Finding = Finding::new(Stake::Destroys, "overwrites every row of a table");
const REPLACES: Finding = Finding::new(Stake::Destroys, "replaces a table or a database");
const GRANTS: Finding = Finding::new(Stake::RaisesPrivilege, "changes who may use a database");
const RECONFIGURES: Finding =
    Finding::new(Stake::RaisesPrivilege, "reconfigures the database server");
const SHOWS_CREDENTIALS: Finding =
    Finding::new(Stake::ShowsSecret, "reads credentials from a database");
const CHANGES: Finding = Finding::new(Stake::Changes, "changes a database");
const COPIES: Finding = Finding::new(Stake::Changes, "copies rows into a table or a file");
const LOCKS: Finding = Finding::new(Stake::Changes, "locks rows in a database");
const NOT_A_READ: Finding = Finding::unproved("runs SQL that is not known to only read");
const CLIENT_COMMAND: Finding =
    Finding::unproved("gives the database's client a command that can run programs or use files");

/// The most that any of the statements puts at stake, going by its words.
pub(super) fn gravest(statements: &[Statement]) -> Finding {
    let mut finding = Finding::READS;
    let mut has_begun = false;
    for statement in statements {
        has_begun |= has("begin start", statement.word(0));
        // A connection that stays open may have earlier work to commit.
        if statement.word(0) == "commit" && !has_begun {
            finding = finding.or_graver(NOT_A_READ);
        }
        finding = finding.or_graver(of_statement(statement));
    }
    finding
}

fn of_statement(statement: &Statement) -> Finding {
    let places = 0..statement.tokens.len();
    let by_words = places.filter_map(|at| of_word(statement, at));
    let finding = by_words.fold(of_kind(statement), Finding::or_graver);
    finding.or_graver(calls::most_dangerous(statement))
}

/// The stake of a statement by how it starts.
fn of_kind(statement: &Statement) -> Finding {
    let is_about_access = (1..4).any(|at| has("group login policy role user", statement.word(at)))
        && !has("index table view", statement.word(1));
    match statement.word(0) {
        _ if statement.is(0, &Token::Period) || statement.tokens.contains(&Token::Backslash) => {
            CLIENT_COMMAND
        }
        _ if is_query(statement) && names_credentials(statement) => SHOWS_CREDENTIALS,
        _ if is_query(statement) => calls::unknown_in(statement).unwrap_or(Finding::READS),
        "show" if names_credentials(statement) || shows_account(statement) => SHOWS_CREDENTIALS,
        "show" => calls::unknown_in(statement).unwrap_or(Finding::READS),
        _ if is_short_and_harmless(statement) => Finding::READS,
        "grant" | "revoke" | "reassign" => GRANTS,
        "alter" | "create" if is_about_access => GRANTS,
        "alter" if statement.has_any("owner security") && statement.has_any("disable to") => GRANTS,
        "set" if statement.has_any("authorization password role") => GRANTS,
        "alter" | "set" if has("global persist system", statement.word(1)) => RECONFIGURES,
        "copy" if statement.has_any("program") => Finding::new(
            Stake::RaisesPrivilege,
            "runs a program on the database server",
        ),
        "copy" if names_credentials(statement) => SHOWS_CREDENTIALS,
        "create"
            if statement.word(2) == "replace"
                && has("database schema table", statement.word(3)) =>
        {
            REPLACES
        }
        "restore" => REPLACES,
        "kill" => calls::STOPS,
        "alter" | "analyze" | "cluster" | "comment" | "copy" | "create" | "insert" | "load"
        | "merge" | "optimize" | "refresh" | "reindex" | "rename" | "replace" | "update"
        | "vacuum" => CHANGES,
        _ => NOT_A_READ,
    }
}

/// The stake of a word that counts anywhere in a statement: in a `WITH` clause, after `EXPLAIN`, or
/// where SQL Server lets a statement follow without a semicolon.
fn of_word(statement: &Statement, at: usize) -> Option<Finding> {
    let before = at.checked_sub(1);
    let previous = before.map_or("", |before| statement.word(before));
    let is_column = before.is_some_and(|before| statement.is(before, &Token::Period));
    let is_function = statement.is(at + 1, &Token::LParen);
    Some(match statement.word(at) {
        _ if is_column => return None,
        // These only name the action, as in `ON DELETE CASCADE`.
        "delete" | "truncate" | "update" if has("after before of on or", previous) => CHANGES,
        "update" if has("for key", previous) => LOCKS,
        "update" if previous == "do" || previous == "then" => CHANGES,
        "update" if !statement.has_any("where") => OVERWRITES,
        "drop" if has("default not", statement.word(at + 1)) => CHANGES,
        "drop" => DROPS,
        "delete" => DELETES,
        "truncate" if !is_function => DELETES,
        "overwrite" if previous == "insert" => OVERWRITES,
        "shutdown" => calls::STOPS,
        "insert" | "merge" | "nextval" | "update" => CHANGES,
        "into" => COPIES,
        "checkpoint" | "dbcc" | "exec" | "execute" | "reconfigure" | "revert" | "setuser" => {
            NOT_A_READ
        }
        "next" if statement.word(at + 1) == "value" => CHANGES,
        _ => return None,
    })
}

/// Whether it is a query, or explains one.
fn is_query(statement: &Statement) -> bool {
    let explains = has("desc describe explain", statement.word(0));
    has(QUERIES, statement.word(0))
        || statement.is(0, &Token::LParen)
        || (explains && statement.has_any(QUERIES))
}

/// The statements that are harmless by their few words, most of which the parser takes only in part.
fn is_short_and_harmless(statement: &Statement) -> bool {
    let length = statement.tokens.len();
    let all_among = |words| (1..length).all(|at| has(words, statement.word(at)));
    let is_one_name = |from: usize| {
        let mut parts = statement.tokens.iter().skip(from).enumerate();
        parts.all(|(at, token)| match token {
            Token::Word(_) => at % 2 == 0,
            token => *token == Token::Period,
        })
    };
    let is_plain = |token: &Token| {
        use Token::*;
        matches!(
            token,
            Word(_) | Number(..) | SingleQuotedString(_) | Eq | Comma
        )
    };
    match statement.word(0) {
        "begin" | "commit" | "rollback" | "start" => all_among("only read transaction work"),
        "desc" | "describe" | "explain" => !has(EXPLAINING, statement.word(1)) && is_one_name(1),
        "use" => is_one_name(1),
        "set" => {
            let name = 1 + usize::from(has("local session", statement.word(1)));
            let mut value = statement.tokens.iter().skip(name + 2);
            has(HARMLESS_SETTINGS, statement.word(name))
                && statement.tokens.iter().all(is_plain)
                && !value.any(|token| *token == Token::Eq)
                && !statement.has_any("for global persist")
                && length > name + 1
        }
        "pragma" => {
            let has_one_argument = length == 5 && statement.is(2, &Token::LParen);
            let reports = has(REPORTING_PRAGMAS, statement.word(1));
            (length == 2 && has(SETTING_PRAGMAS, statement.word(1)))
                || (reports && (length == 2 || has_one_argument))
        }
        _ => false,
    }
}

/// MySQL and MariaDB show an account with the hash of its password.
fn shows_account(statement: &Statement) -> bool {
    statement.word(1) == "grants" || (statement.word(1), statement.word(2)) == ("create", "user")
}

fn names_credentials(statement: &Statement) -> bool {
    let name = |at: usize| match statement.tokens.get(at) {
        Some(Token::Word(word)) => word.value.to_ascii_lowercase(),
        _ => String::new(),
    };
    (0..statement.tokens.len()).any(|at| {
        let first = name(at);
        // BigQuery quotes a whole path as one name.
        let last_part = first.rsplit('.').next().unwrap_or_default();
        let is_table = |(schema, table): &(&str, &str)| first == *schema && name(at + 2) == *table;
        has(CREDENTIALS, last_part) || CREDENTIAL_TABLES.iter().any(is_table)
    })
}

/// Whether the parser agrees that a statement, whose words are those of a read, is one.
pub(super) fn parses_as_read(statement: &Statement, grammar: Grammar) -> bool {
    if !is_query(statement) {
        // The words of `SHOW` differ with each server, and only its expressions can act.
        return statement.word(0) == "show" || is_short_and_harmless(statement);
    }
    if statement.tokens.len() > MOST_TOKENS {
        return false;
    }
    let parser = Parser::new(grammar.rules()).with_recursion_limit(DEEPEST);
    let parsed = parser
        .with_tokens(statement.tokens.clone())
        .parse_statements();
    match parsed.as_deref() {
        Ok([ast::Statement::Explain { statement, .. }]) => is_plain_query(statement),
        Ok([statement]) => is_plain_query(statement),
        _ => false,
    }
}

fn is_plain_query(statement: &ast::Statement) -> bool {
    matches!(statement, ast::Statement::Query(query) if query.locks.is_empty())
}

/// What text that is not understood may put at stake, going by its words, quoted or not.
pub(super) fn by_words_alone(text: &str) -> Finding {
    let words = text.split(|next: char| !next.is_ascii_alphanumeric() && next != '_');
    let findings = words.map(|word| match word.to_ascii_lowercase().as_str() {
        "drop" => Finding::new(Stake::Destroys, "may drop part of a database"),
        "delete" | "truncate" => Finding::new(Stake::Destroys, "may delete rows from a database"),
        "grant" | "revoke" => {
            Finding::new(Stake::RaisesPrivilege, "may change who can use a database")
        }
        word if has(CREDENTIALS, word) => SHOWS_CREDENTIALS,
        word => calls::danger_of(word).unwrap_or(Finding::READS),
    });
    findings.fold(Finding::READS, Finding::or_graver)
}
