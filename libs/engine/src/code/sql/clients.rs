//! The commands that `psql`, `mysql` and `sqlite3` handle themselves, among the SQL.

use super::Dialect;
use crate::list::has;

/// Beside these, each command that starts with `\d` describes something.
const PSQL: &str =
    "\\? \\a \\conninfo \\echo \\h \\l \\list \\pset \\q \\sf \\sv \\t \\timing \\x \\z";
/// These can print the password of a foreign server or a subscription.
const PSQL_SHOWING_OPTIONS: [&str; 2] = ["\\deu", "\\dRs"];
const SQLITE: &str = ".bail .changes .databases .dbinfo .echo .eqp .exit .fullschema .header \
    .headers .help .indexes .indices .mode .nullvalue .print .quit .schema .show .stats .table \
    .tables .timeout .timer .version .width";

/// The text without the client's commands that only describe the database or shape the output.
pub(super) fn without_harmless_commands(text: &str, dialect: Dialect) -> String {
    let lines = text.lines().map(|line| match dialect {
        _ if is_harmless_command(line, dialect) => String::new(),
        // This ends a statement as `;` does.
        Dialect::MySql => match line.trim_end().trim_end_matches(';').strip_suffix("\\G") {
            Some(statement) if !statement.ends_with('\\') => format!("{statement};"),
            _ => line.to_owned(),
        },
        _ => line.to_owned(),
    });
    lines.collect::<Vec<_>>().join("\n")
}

/// Whether a line may be one of `sqlite3`'s commands. Those of the others start with a backslash,
/// which no statement may hold.
pub(super) fn has_command(sql: &str, dialect: Dialect) -> bool {
    dialect == Dialect::Sqlite && sql.lines().any(|line| line.starts_with(['.', '#']))
}

fn is_harmless_command(line: &str, dialect: Dialect) -> bool {
    let line = line.trim().trim_end_matches(';');
    let (command, arguments) = line.split_once(' ').unwrap_or((line, ""));
    let is_known = match dialect {
        Dialect::Postgres => is_harmless_to_psql(command.trim_end_matches('+'), arguments),
        Dialect::Sqlite => has(SQLITE, command),
        _ => false,
    };
    // The line may really lie in a string or a comment, so it must not be able to end one.
    let is_plain = |next: char| next.is_alphanumeric() || " _.*?%\"".contains(next);
    is_known && arguments.chars().all(is_plain) && arguments.matches('"').count().is_multiple_of(2)
}

fn is_harmless_to_psql(command: &str, arguments: &str) -> bool {
    let describes = |kind: &str| kind.chars().all(|next| next.is_ascii_alphabetic());
    let shows_options = PSQL_SHOWING_OPTIONS
        .iter()
        .any(|it| command.starts_with(it));
    has(PSQL, command)
        || (command.strip_prefix("\\d").is_some_and(describes) && !shows_options)
        || (command == "\\set" && arguments.starts_with("ON_ERROR_STOP "))
}
