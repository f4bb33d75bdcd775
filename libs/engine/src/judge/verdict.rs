//! The engine's answer. Its text comes from the call, so redact it before it is stored or shown.

use crate::grants::Raisers;
use crate::{Cause, Effect, EffectKind, GitPart, Lift};
use scout_policy::{Key, Layer};
use scout_proto::Decision;
use scout_redact::Secrets;
use scout_repo::losses::Losses;
use serde::Serialize;

/// The decision on a call, with all that led to it.
#[must_use]
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Verdict {
    /// The strictest decision among the effects.
    pub decision: Decision,
    /// The decision is ask, and the policy hands it to the agent's own permission rules.
    pub left_to_agent: bool,
    /// A sentence or two on the effect that decided.
    pub reason: String,
    /// The cause and the place of the effect that decided.
    #[serde(rename = "rule_id")]
    pub cause: Cause,
    /// The part of the command that decided.
    pub span: Option<Span>,
    /// The layer whose rule decided. None where the engine's own knowledge did.
    pub layer: Option<Layer>,
    /// All that the call would do, in the order that it was found.
    pub effects: Vec<JudgedEffect>,
    /// Files, relative to the repository where they are inside it.
    pub writes: Vec<String>,
    /// Like `writes`, for the files that it reads.
    pub reads: Vec<String>,
    /// The policy's `required_checks` that have passed if the command exits with 0.
    #[serde(skip)]
    pub checks_passed_on_success: Vec<String>,
    /// Those that the command runs in full, but whose exit status it hides, as a pipe does.
    #[serde(skip)]
    pub checks_with_hidden_status: Vec<String>,
    /// Whether the files that the call writes are all written before those checks run.
    pub checks_come_last: bool,
    /// What the call could destroy, to be copied before it runs.
    #[serde(skip)]
    pub losses: Losses,
    /// All that the command does to a file is to format it, or to put it away and back.
    #[serde(skip)]
    pub only_tidies: bool,
    /// The parts of git's own directory that the command is there to change.
    #[serde(skip)]
    pub git_parts: Vec<GitPart>,
    /// Where the command works, and whether it commits.
    #[serde(skip)]
    pub work: crate::Work,
}

impl Verdict {
    /// Whether something stands against the call, and `lift` may overcome all of it.
    pub fn yields_to(&self, lift: Lift) -> bool {
        self.decision != Decision::Allow && self.objections().all(|it| it.yields_to(lift))
    }

    /// The verdict for showing: parts of `command` that it quotes no longer hold the command's
    /// secrets. The typed contents of its effects stay as they are.
    pub fn without_secrets_of(mut self, command: &str) -> Self {
        let secrets = Secrets::of(command);
        let mut texts = vec![&mut self.reason];
        texts.extend(self.writes.iter_mut().chain(&mut self.reads));
        for effect in &mut self.effects {
            texts.push(&mut effect.subject);
            texts.extend(effect.remedy.as_mut().map(|remedy| &mut remedy.value));
        }
        for text in texts {
            *text = secrets.hide(text).into_owned();
        }
        self
    }

    /// Whether a rule of the organisation's baseline is against the call.
    pub fn breaks_baseline(&self) -> bool {
        self.objections()
            .any(|objection| objection.layer == Some(Layer::Organisation))
    }

    /// The effects that are not allowed.
    pub fn objections(&self) -> impl Iterator<Item = &JudgedEffect> {
        self.effects
            .iter()
            .filter(|effect| effect.decision != Decision::Allow)
    }
}

/// Byte offsets in a shell command.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct Span {
    /// The first byte.
    pub start: usize,
    /// The byte after the last.
    pub end: usize,
}

/// One effect of a call, with its decision.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct JudgedEffect {
    /// What the call would do. Code goes by this, and `kind` and `subject` are for showing.
    #[serde(skip)]
    pub effect: Effect,
    /// The word for the effect.
    pub kind: EffectKind,
    /// A program with its subcommands, a path, a tool or a variable.
    pub subject: String,
    /// What the policy says of it.
    pub decision: Decision,
    /// Why it says so.
    #[serde(rename = "rule_id")]
    pub cause: Cause,
    /// The line of the policy that decided, if one did.
    pub rule: Option<PolicyEntry>,
    /// The layer that has that line, or that lacks one.
    pub layer: Option<Layer>,
    /// A line that would allow this effect if it were added to the policy.
    pub remedy: Option<PolicyEntry>,
    /// The task, script or manifest that an objection comes from, if the call's text does not show it.
    #[serde(skip)]
    pub origin: Option<std::sync::Arc<crate::Origin>>,
    /// What is at stake, in words that follow the subject, where the cause alone does not say.
    #[serde(skip)]
    pub says: Option<&'static str>,
    /// The stake that the program's file gives this use, if that is why it is objected to.
    #[serde(skip)]
    pub stake: Option<crate::Stake>,
    /// The runs that raise this objection, for the grants that could lift it.
    #[serde(skip)]
    pub(crate) raisers: Raisers,
    /// The part of the command that it comes from.
    pub span: Option<Span>,
}

/// One item of a list in the policy.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct PolicyEntry {
    /// The list.
    pub key: Key,
    /// The item.
    pub value: String,
}
