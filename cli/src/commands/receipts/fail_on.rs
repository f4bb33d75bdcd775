//! What `receipts stats --fail-on` can hold against an unattended job.

use scout_receipts::Counts;

use crate::output::count;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum FailOn {
    /// A call was allowed
    Allow,
    /// A call needed a person's approval
    Ask,
    /// A call was denied
    Deny,
    /// A turn changed a protected or out-of-scope file that no approved call accounts for, as a
    /// script can
    Unaccounted,
    /// Neither a session's start nor a call is on record, so the guard never loaded
    Unguarded,
    /// A call was left to the agent's own rules, and did not run
    Refused,
}

impl FailOn {
    /// What happened, if it did.
    pub(super) fn found_in(self, counts: &Counts) -> Option<String> {
        let (number, noun, what) = match self {
            Self::Allow => (counts.allow, "call", "allowed"),
            Self::Ask => (counts.ask, "call", "asked"),
            Self::Deny => (counts.deny, "call", "denied"),
            Self::Unaccounted => (
                counts.end_of_turn_findings,
                "turn",
                "changed protected or out-of-scope files unasked",
            ),
            Self::Refused => (
                counts.left_and_not_run,
                "call",
                "left to the agent did not run",
            ),
            Self::Unguarded => {
                let silence =
                    "no session or call was recorded; check the guard with `frontier-scout doctor`";
                return (counts.sessions + counts.calls == 0).then(|| silence.to_owned());
            }
        };
        (number > 0).then(|| format!("{} {what}", count(number, noun)))
    }
}
