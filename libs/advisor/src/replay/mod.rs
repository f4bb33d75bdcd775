//! Judges past tool calls under a policy, and finds the rules that would have saved prompts. It
//! runs nothing.
//!
//! `history` streams each `past_call`, and `batch` judges them into a `report`. For the prompts
//! among them, `candidates` finds the rules that would help (with `cover` and `places` for paths),
//! `suggest` picks the best, and `amend` writes those into a policy.

mod amend;
mod batch;
mod candidates;
mod cover;
mod history;
mod past_call;
mod places;
mod report;
mod servers;
mod suggest;

use std::sync::mpsc;
use std::thread;

use scout_decide::Rules;
use scout_policy::{Effective, LoadedPolicy, PolicyError};
use scout_repo::{Checkout, FileError};

pub use self::amend::amend;
use self::batch::Batch;
pub use self::history::{History, Skipped};
use self::report::Tallies;
pub use self::report::{CallGroup, Difference, Report, Shares};
pub use self::servers::mcp_servers_used;
pub use self::suggest::Suggestion;

/// Why past calls could not be judged.
#[derive(Debug, thiserror::Error)]
pub enum ReplayError {
    /// The policy cannot be applied.
    #[error(transparent)]
    Policy(#[from] PolicyError),
    /// A file of past calls cannot be read.
    #[error(transparent)]
    History(#[from] FileError),
}

/// With a `baseline`, the report also says what `policy` changes. `progress` is told each number of
/// bytes read.
pub fn replay(
    history: &History,
    policy: &Effective,
    baseline: Option<&Effective>,
    progress: impl FnMut(u64),
) -> Result<Report, ReplayError> {
    let rules = Rules::new(policy)?;
    let baseline = baseline.map(Rules::new).transpose()?;
    let mut tallies = Tallies::default();
    let (full_batches, to_judge) = mpsc::sync_channel::<Batch>(0);
    let skipped = thread::scope(|scope| {
        scope.spawn(|| {
            let judge =
                |batch: Batch| batch.map(|past| report::judge(past, &rules, baseline.as_ref()));
            to_judge
                .into_iter()
                .flat_map(judge)
                .for_each(|(past, times, judged)| tallies.add(past, times, judged));
        });
        // One batch is judged while the next is read. Dropping the sender ends the other thread.
        let hand_over = move |batch| _ = full_batches.send(batch);
        let mut batch = Batch::default();
        let skipped = history.read(progress, |past| {
            batch.add(past).into_iter().for_each(&hand_over)
        });
        hand_over(batch);
        skipped
    })?;
    Ok(tallies.into_report(policy, baseline.is_some(), skipped))
}

/// The result in one line, if the repository has history that can be read.
pub fn headline(checkout: &Checkout, policy: &LoadedPolicy) -> Option<String> {
    let Report {
        shares,
        prompts_saved,
        ..
    } = replay(
        &History::of(checkout),
        &Effective::of(policy.clone()),
        None,
        |_| {},
    )
    .ok()?;
    let Shares {
        calls,
        allow,
        ask,
        deny,
        ..
    } = shares;
    let advice = match prompts_saved {
        0 => "`frontier-scout replay` has the details".to_owned(),
        saved => format!("`frontier-scout replay` suggests rules that save {saved} of the prompts"),
    };
    (calls > 0).then(|| {
        format!(
            "Of {calls} past tool calls, this policy would allow {allow}, ask about {ask} and \
            deny {deny}; {advice}."
        )
    })
}
