//! The functions that a query may call and stay a read.
//!
//! Calls are found among the tokens, so that none hides in a corner of the parser's tree: any name
//! before a bracket is a call, unless it is shown to be something else.

use super::Finding;
use super::lexing::Statement;
use crate::Stake;
use crate::list::has;
use sqlparser::tokenizer::Token;

/// Keywords and types that a bracket may follow.
const SYNTAX: &str = "against all and any array as between bit by case char character cube \
    datetime decimal distinct else except exists explain filter float from group having ilike in \
    index intersect interval join lateral like limit materialized not numeric nvarchar offset on \
    or over partition rollup row select sets some struct then time timestamp timestamptz top union \
    using values varchar varying when where zone";

/// Built-in functions that change nothing and open no file, in any of the databases.
const FUNCTIONS: [&str; 7] = [
    // Aggregates and windows
    "any_value approx_count_distinct array_agg avg bit_and bit_or bool_and bool_or corr count \
    countif cume_dist dense_rank every first_value group_concat grouping lag last_value lead \
    listagg max median min mode nth_value ntile percent_rank percentile_cont percentile_disc rank \
    row_number stddev stddev_pop stddev_samp string_agg sum total var_pop var_samp variance",
    // Choices, conversions and numbers
    "abs cast cbrt ceil ceiling coalesce convert div exp floor greatest if ifnull iif isnull least \
    ln log log10 log2 mod nullif num_nonnulls num_nulls nvl pi pow power rand random round \
    safe_cast safe_divide sign sqrt to_number trunc truncate try_cast typeof width_bucket",
    // Text
    "ascii bin_to_uuid bit_length btrim char_length character_length chr concat concat_ws decode \
    encode ends_with field find_in_set format gen_random_uuid glob hex initcap instr lcase left \
    len length locate lower lpad ltrim match md5 octet_length overlay plainto_tsquery position \
    printf quote quote_ident quote_literal regexp_contains regexp_extract regexp_like \
    regexp_match regexp_matches regexp_replace regexp_split_to_array regexp_split_to_table \
    regexp_substr repeat replace reverse right rpad rtrim sha1 sha2 sha256 similarity split \
    split_part starts_with strpos substr substring substring_index to_hex to_tsquery to_tsvector \
    translate trim ts_rank ucase unhex unicode upper uuid uuid_to_bin websearch_to_tsquery",
    // Time
    "age clock_timestamp convert_tz curdate current_date current_time current_timestamp curtime \
    date date_add date_bin date_diff date_format date_part date_sub date_trunc dateadd datediff \
    day dayname dayofweek extract format_date format_timestamp from_unixtime getdate hour \
    julianday last_day make_date make_interval minute month monthname now quarter second \
    str_to_date strftime timestamp_add timestamp_diff timestamp_sub timestamp_trunc timestampadd \
    timestampdiff timezone to_char to_date to_timestamp unix_timestamp unixepoch utc_timestamp \
    week weekday year",
    // Arrays and JSON
    "array_append array_cat array_length array_position array_remove array_to_json \
    array_to_string cardinality generate_series json json_agg json_array json_array_elements \
    json_array_elements_text json_array_length json_arrayagg json_build_array json_build_object \
    json_contains json_each json_each_text json_extract json_extract_path_text json_group_array \
    json_group_object json_keys json_length json_object json_object_agg json_object_keys \
    json_query json_tree json_type json_typeof json_unquote json_valid json_value jsonb_agg \
    jsonb_array_elements jsonb_array_elements_text jsonb_array_length jsonb_build_array \
    jsonb_build_object jsonb_each jsonb_each_text jsonb_extract_path_text jsonb_object_agg \
    jsonb_object_keys jsonb_path_exists jsonb_path_query jsonb_pretty jsonb_set jsonb_typeof \
    row_to_json string_to_array to_json to_json_string to_jsonb unnest",
    // The connection
    "connection_id current_database current_schema current_schemas current_user database \
    inet_server_addr inet_server_port schema sqlite_version user version",
    // The catalogue
    "col_description format_type has_column_privilege has_database_privilege has_schema_privilege \
    has_table_privilege obj_description pg_backend_pid pg_blocking_pids pg_column_size \
    pg_current_wal_lsn pg_database_size pg_encoding_to_char pg_get_constraintdef pg_get_expr \
    pg_get_function_arguments pg_get_function_result pg_get_functiondef pg_get_indexdef \
    pg_get_serial_sequence pg_get_triggerdef pg_get_userbyid pg_get_viewdef pg_has_role \
    pg_indexes_size pg_is_in_recovery pg_last_wal_replay_lsn pg_last_xact_replay_timestamp \
    pg_postmaster_start_time pg_relation_size pg_size_pretty pg_table_is_visible pg_table_size \
    pg_total_relation_size pg_typeof pg_wal_lsn_diff pragma_foreign_key_list pragma_index_info \
    pragma_index_list pragma_table_info to_regclass",
];

pub(super) const STOPS: Finding = Finding::new(
    Stake::Destroys,
    "stops a database server or others' work on it",
);
const UNKNOWN: Finding = Finding::unproved("calls a SQL function that is not known to only read");

/// What a function of this name is known to put at stake.
pub(super) fn danger_of(name: &str) -> Option<Finding> {
    Some(match name {
        "pg_cancel_backend" | "pg_terminate_backend" | "pg_promote" => STOPS,
        "lo_unlink" | "pg_drop_replication_slot" => {
            Finding::new(Stake::Destroys, "drops part of a database")
        }
        "lo_export" | "pg_file_unlink" | "pg_file_write" | "writefile" => Finding::new(
            Stake::Destroys,
            "can overwrite any file that the database can",
        ),
        "load_file" | "lo_import" | "pg_read_binary_file" | "pg_read_file" | "readfile" => {
            Finding::new(
                Stake::ShowsSecret,
                "can read any file that the database can",
            )
        }
        "load_extension" | "sys_eval" | "sys_exec" | "xp_cmdshell" => {
            Finding::new(Stake::RaisesPrivilege, "runs a program as the database")
        }
        "nextval" | "setval" => Finding::new(Stake::Changes, "changes a sequence in a database"),
        _ => return None,
    })
}

/// The gravest of the dangerous functions that the statement names. PostgreSQL also calls one that
/// is written as a column, so no bracket need follow.
pub(super) fn most_dangerous(statement: &Statement) -> Finding {
    let dangers = statement.tokens.iter().filter_map(|token| match token {
        Token::Word(word) => danger_of(&word.value.to_ascii_lowercase()),
        _ => None,
    });
    dangers.fold(Finding::READS, Finding::or_graver)
}

/// A finding, if the statement may call a function that is not known to be harmless.
pub(super) fn unknown_in(statement: &Statement) -> Option<Finding> {
    let is_unknown = |(at, token): (usize, &Token)| match token {
        Token::Word(_) if statement.is(at + 1, &Token::LParen) => {
            !is_known(statement, at) && !names_columns(statement, at)
        }
        // `(42).name` is `name(42)` to PostgreSQL.
        Token::RParen => statement.is(at + 1, &Token::Period) && !statement.is(at + 2, &Token::Mul),
        Token::Placeholder(_) | Token::DoubleQuotedString(_) | Token::SingleQuotedString(_) => {
            statement.is(at + 1, &Token::LParen)
        }
        _ => false,
    };
    let mut tokens = statement.tokens.iter().enumerate();
    tokens.any(is_unknown).then_some(UNKNOWN)
}

fn is_known(statement: &Statement, at: usize) -> bool {
    let name = statement.word(at);
    let is_built_in = match at.checked_sub(1).and_then(|it| statement.tokens.get(it)) {
        Some(Token::Period) => at >= 2 && statement.word(at - 2) == "pg_catalog",
        // In SQLite such a variable's name runs to the closing bracket, over any quote.
        Some(Token::AtSign | Token::Colon | Token::Sharp) => false,
        _ => true,
    };
    is_built_in && (has(SYNTAX, name) || FUNCTIONS.iter().any(|names| has(names, name)))
}

/// Whether the bracket after this name holds the columns of an alias, as in `AS t(a, b)`, or of a
/// `WITH` clause, as in `t(a, b) AS (SELECT …)`.
fn names_columns(statement: &Statement, at: usize) -> bool {
    let inside = statement.tokens.iter().skip(at + 2);
    let names = inside.take_while(|token| matches!(token, Token::Word(_) | Token::Comma));
    let close = at + 2 + names.count();
    let is_alias = at > 0 && statement.word(at - 1) == "as";
    let defines_query = statement.word(close + 1) == "as"
        && statement.is(close + 2, &Token::LParen)
        && has("select values with", statement.word(close + 3));
    statement.is(close, &Token::RParen) && (is_alias || defines_query)
}
