//! What a replay found. All of its text is redacted.

use scout_decide::{Rules, Ruling};
use scout_engine::{Cause, Target, Verdict};
use scout_policy::Effective;
use scout_receipts::bounded::Tally;
use scout_redact::{Secrets, redact};
use serde::Serialize;

use super::Skipped;
use super::candidates::Prompt;
use super::past_call::PastCall;
use super::suggest::{Suggester, Suggestion};

/// Each list has its most frequent first.
#[derive(Debug, Serialize)]
pub struct Report {
    /// How many calls got each outcome.
    #[serde(flatten)]
    pub shares: Shares,
    /// The denied calls, by cause.
    pub denied: Vec<CallGroup>,
    /// The calls that asked, by cause.
    pub prompts: Vec<CallGroup>,
    /// The rules that would save the most prompts.
    pub suggestions: Vec<Suggestion>,
    /// By all of the suggestions together.
    pub prompts_saved: usize,
    /// The shares under the policy that this one is compared with.
    pub baseline: Option<Shares>,
    /// The calls whose outcome differs under the other policy.
    pub changes: Vec<Difference>,
    /// The records that held no call to judge.
    pub skipped: Skipped,
}

/// How many calls got each outcome.
#[derive(Debug, Clone, Copy, Default, Serialize)]
pub struct Shares {
    /// All of them.
    pub calls: usize,
    /// Those that run unprompted.
    pub allow: usize,
    /// Those that prompt.
    pub ask: usize,
    /// Those that are refused.
    pub deny: usize,
    /// Those that are left to the agent's own rules.
    pub deferred: usize,
}

/// The calls that one rule stopped for the same thing.
#[derive(Debug, Serialize)]
pub struct CallGroup {
    /// How many calls there are.
    pub count: usize,
    /// The rule that decided them.
    pub rule_id: &'static str,
    /// The program, place or line of the policy that these calls have in common.
    pub subject: String,
    /// One of the calls.
    pub example: String,
    /// The reason that the example gets.
    pub reason: String,
}

/// Calls whose outcome differs between two policies. The cause is that of the stricter.
#[derive(Debug, Serialize)]
pub struct Difference {
    /// The ruling before.
    pub from: Ruling,
    /// The ruling after.
    pub to: Ruling,
    /// The calls, and why they now get it.
    #[serde(flatten)]
    pub cause: CallGroup,
}

/// What the policies make of one past call.
pub(super) struct Judged {
    outcome: Ruling,
    before: Ruling,
    objection: Option<Objection>,
    /// Set when the two outcomes differ.
    stricter: Option<Objection>,
    prompt: Option<Prompt>,
}

#[derive(Clone)]
struct Objection {
    rule: Cause,
    subject: String,
    reason: String,
}

pub(super) fn judge(past: &PastCall, rules: &Rules, baseline: Option<&Rules>) -> Option<Judged> {
    let (outcome, verdict) = past.decide(rules)?;
    let earlier = baseline.and_then(|baseline| past.decide(baseline));
    let (before, earlier) = match &earlier {
        Some((before, earlier)) => (*before, earlier),
        None => (outcome, &verdict),
    };
    Some(Judged {
        outcome,
        before,
        objection: (outcome >= Ruling::Ask).then(|| Objection::of(past, &verdict)),
        stricter: (outcome != before)
            .then(|| Objection::of(past, if outcome > before { &verdict } else { earlier })),
        prompt: (outcome == Ruling::Ask).then(|| Prompt::of(past, &verdict)),
    })
}

impl Shares {
    /// How many calls got this ruling.
    pub fn of(mut self, outcome: Ruling) -> usize {
        *self.count(outcome)
    }

    fn add(&mut self, outcome: Ruling, times: usize) {
        self.calls += times;
        *self.count(outcome) += times;
    }

    fn count(&mut self, outcome: Ruling) -> &mut usize {
        match outcome {
            Ruling::Allow => &mut self.allow,
            Ruling::LeaveToAgent => &mut self.deferred,
            Ruling::Ask => &mut self.ask,
            Ruling::Deny => &mut self.deny,
        }
    }
}

impl Objection {
    fn of(past: &PastCall, verdict: &Verdict) -> Self {
        let deciding = verdict
            .objections()
            .find(|effect| effect.cause == verdict.cause);
        let subject = deciding.map(|effect| match (effect.cause, &effect.rule) {
            (Cause::Protected | Cause::BlockedCommand | Cause::BlockedTool, Some(rule)) => {
                rule.value.clone()
            }
            (Cause::OutOfScope | Cause::OutsideRepo, _) => {
                match effect.effect.target().and_then(directory_of) {
                    Some(directory) => Secrets::of(past.subject()).hide(&directory).into_owned(),
                    None => effect.subject.clone(),
                }
            }
            (Cause::UnknownValue | Cause::Syntax | Cause::Directory, _) => String::new(),
            _ => effect.subject.clone(),
        });
        Self {
            rule: verdict.cause,
            subject: redact(&subject.unwrap_or_default()).into_owned(),
            reason: verdict.reason.clone(),
        }
    }
}

/// The directory under which a path is counted, with a `/` at its end. A file at the root has none.
fn directory_of(target: &Target) -> Option<String> {
    let directory = match target {
        Target::Path(file) => file.short().parent()?,
        Target::AnyFileIn(directory) => directory.short(),
        Target::Pattern(_) | Target::Unresolved(_) => return None,
    };
    let text = directory.join("").to_string_lossy().into_owned();
    (!text.is_empty()).then_some(text)
}

/// Causes, kept apart by a further key, each with its first call and that call's reason.
struct Causes<K>(Tally<(Cause, String, K), (String, String)>);

impl<K> Default for Causes<K> {
    fn default() -> Self {
        Self(Tally::default())
    }
}

impl<K: Ord + std::hash::Hash> Causes<K> {
    fn add(
        &mut self,
        key: K,
        Objection {
            rule,
            subject,
            reason,
        }: Objection,
        past: &PastCall,
        times: usize,
    ) {
        self.0.add((rule, subject.clone(), key), times, || {
            (past.example(&subject), redact(&reason).into_owned())
        });
    }

    fn ranked(self) -> impl Iterator<Item = (K, CallGroup)> {
        self.0
            .ranked()
            .map(|((rule, subject, key), count, (example, reason))| {
                (
                    key,
                    CallGroup {
                        count,
                        rule_id: rule.id().as_str(),
                        subject,
                        example,
                        reason,
                    },
                )
            })
    }
}

#[derive(Default)]
pub(super) struct Tallies {
    shares: Shares,
    baseline: Shares,
    /// Kept apart by the call itself.
    denied: Causes<String>,
    prompts: Causes<()>,
    changes: Causes<(Ruling, Ruling)>,
    suggester: Suggester,
}

impl Tallies {
    pub(super) fn add(&mut self, past: PastCall, times: usize, judged: Judged) {
        self.shares.add(judged.outcome, times);
        self.baseline.add(judged.before, times);
        match (judged.objection, judged.outcome) {
            (Some(objection), Ruling::Deny) => {
                self.denied
                    .add(past.example(&objection.subject), objection, &past, times)
            }
            (Some(objection), _) => self.prompts.add((), objection, &past, times),
            (None, _) => {}
        }
        if let Some(objection) = judged.stricter {
            self.changes
                .add((judged.before, judged.outcome), objection, &past, times);
        }
        if let Some(prompt) = judged.prompt {
            self.suggester.add(prompt, past, times);
        }
    }

    pub(super) fn into_report(
        self,
        policy: &Effective,
        has_baseline: bool,
        skipped: Skipped,
    ) -> Report {
        let (suggestions, prompts_saved) = self.suggester.suggest(policy);
        Report {
            shares: self.shares,
            denied: self.denied.ranked().map(|(_, cause)| cause).collect(),
            prompts: self.prompts.ranked().map(|((), cause)| cause).collect(),
            suggestions,
            prompts_saved,
            baseline: has_baseline.then_some(self.baseline),
            changes: self
                .changes
                .ranked()
                .map(|((from, to), cause)| Difference { from, to, cause })
                .collect(),
            skipped,
        }
    }
}
