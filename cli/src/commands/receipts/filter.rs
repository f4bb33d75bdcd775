//! The flags that narrow a listing, and the values that they take.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp, civil};
use scout_proto::{Agent, Decision};
use scout_receipts::{Filter, Pattern};

#[derive(clap::Args)]
#[command(next_help_heading = "Filters")]
pub(super) struct FilterArgs {
    /// Only these decisions
    #[arg(long, value_delimiter = ',', value_parser = decision())]
    decision: Vec<Decision>,
    /// Only this agent
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(Agent::ALL.map(Agent::name)))]
    agent: Option<String>,
    /// Only this tool, by name or glob
    #[arg(long)]
    tool: Option<Pattern>,
    /// Only receipts that name this file, a file in this directory, or a match of this glob
    #[arg(long)]
    path: Option<Pattern>,
    /// Only what this rule decided, by id or glob, such as path.protected or 'shell.*'
    #[arg(long)]
    rule: Option<Pattern>,
    /// Only receipts that write a file, or report a changed one
    #[arg(long)]
    writes: bool,
    /// Only receipts that write a protected file, or report a changed one
    #[arg(long)]
    protected: bool,
    /// Only receipts made on this branch
    #[arg(long)]
    branch: Option<String>,
    /// Only this session, by its id or the start of it that `list` shows
    #[arg(long, value_name = "ID", alias = "session")]
    session_id: Option<String>,
    /// From this time on: an age such as 90m, 2h or 7d, a date in UTC, or an RFC 3339 time
    #[arg(long, value_name = "TIME", value_parser = moment)]
    since: Option<Timestamp>,
    /// Before this time
    #[arg(long, value_name = "TIME", value_parser = moment)]
    until: Option<Timestamp>,
}

impl From<FilterArgs> for Filter {
    fn from(args: FilterArgs) -> Self {
        Self {
            decisions: args.decision,
            agent: args.agent,
            tool: args.tool,
            path: args.path,
            rule: args.rule,
            only_writes: args.writes,
            only_protected: args.protected,
            branch: args.branch,
            session_id: args.session_id,
            since: args.since,
            until: args.until,
        }
    }
}

fn decision() -> impl TypedValueParser<Value = Decision> {
    PossibleValuesParser::new(["allow", "ask", "deny"])
        .try_map(|name| serde_json::from_value::<Decision>(name.into()))
}

/// A time as people type it: an age, a date or a full time.
pub(crate) fn moment(text: &str) -> Result<Timestamp, &'static str> {
    let in_utc = || {
        text.parse::<civil::DateTime>()
            .ok()?
            .to_zoned(TimeZone::UTC)
            .ok()
    };
    let ago = || {
        let age = text
            .strip_suffix(" ago")
            .unwrap_or(text)
            .parse::<Span>()
            .ok()
            .filter(|age| !age.is_negative())?;
        Timestamp::now()
            .to_zoned(TimeZone::UTC)
            .checked_sub(age)
            .ok()
    };
    let moment = text
        .parse()
        .ok()
        .or_else(|| Some(in_utc().or_else(ago)?.timestamp()));
    moment
        .ok_or("write an age such as 90m, 2h or 7d, a date such as 2026-01-02, or an RFC 3339 time")
}
