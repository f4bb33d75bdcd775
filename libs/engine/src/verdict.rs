//! The engine's answer. Its text comes from the call, so redact it before it is stored or shown.

use crate::Cause;
use scout_proto::Decision;
use scout_redact::{Secrets, in_backticks, printable};
use serde::Serialize;

#[must_use]
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Verdict {
    pub decision: Decision,
    /// The decision is ask, and the policy's `unlisted` key hands it to the agent's own permission rules.
    pub left_to_agent: bool,
    pub reason: String,
    /// The cause and the place of the effect that decided.
    #[serde(rename = "rule_id")]
    pub cause: Cause,
    pub span: Option<Span>,
    pub effects: Vec<Effect>,
    /// Files, relative to the repository where they are inside it.
    pub writes: Vec<String>,
    pub reads: Vec<String>,
    /// The policy's `required_checks` that have passed if the command exits with 0.
    #[serde(skip)]
    pub checks_passed_on_success: Vec<String>,
}

impl Verdict {
    /// Whether a decision model may turn this ask into an allow: nothing but unlisted programs caused it.
    pub fn is_relaxable(&self) -> bool {
        let relaxable =
            |effect: &Effect| effect.cause == Cause::Unlisted && effect.kind == EffectKind::Run;
        self.decision == Decision::Ask && self.objections().all(relaxable)
    }

    /// The verdict for showing: parts of `command` that it quotes no longer hold the command's secrets.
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

    /// The effects that are not allowed.
    pub fn objections(&self) -> impl Iterator<Item = &Effect> {
        self.effects
            .iter()
            .filter(|effect| effect.decision != Decision::Allow)
    }
}

/// Byte offsets in a shell command.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

/// One thing that a call would do.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Effect {
    pub kind: EffectKind,
    /// A program with its subcommands, a path, a tool or a variable.
    pub subject: String,
    pub decision: Decision,
    #[serde(rename = "rule_id")]
    pub cause: Cause,
    /// The line of the policy that decided, if one did.
    pub rule: Option<PolicyEntry>,
    /// A line that would allow this effect if it were added to the policy.
    pub remedy: Option<PolicyEntry>,
    pub span: Option<Span>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum EffectKind {
    Run,
    /// Running a program in a directory.
    Enter,
    Read,
    /// Seeing the names in a directory.
    List,
    Write,
    /// Giving a path to a program whose use of it is not known.
    Pass,
    Set,
    Network,
    Tool,
    /// Shell text that could not be worked out.
    Unknown,
}

/// One item of a list in the policy.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct PolicyEntry {
    pub key: &'static str,
    pub value: String,
}

impl Effect {
    pub(crate) fn new(kind: EffectKind, subject: impl Into<String>, cause: Cause) -> Self {
        Self {
            kind,
            subject: subject.into(),
            decision: cause.decision(),
            cause,
            rule: None,
            remedy: None,
            span: None,
        }
    }

    pub(crate) fn by(self, key: &'static str, value: &str) -> Self {
        Self {
            rule: Some(PolicyEntry {
                key,
                value: value.to_owned(),
            }),
            ..self
        }
    }

    pub(crate) fn mended_by(self, key: &'static str, value: impl Into<String>) -> Self {
        Self {
            remedy: Some(PolicyEntry {
                key,
                value: value.into(),
            }),
            ..self
        }
    }

    /// One or two sentences for the agent.
    pub(crate) fn reason(&self) -> String {
        let subject = in_backticks(&self.subject);
        // The subject of an unknown effect is a phrase of ours, with backticks of its own.
        let effect = match self.kind {
            EffectKind::Run => format!("Running {subject}"),
            EffectKind::Enter => format!("Running a program in {subject}"),
            EffectKind::Read => format!("Reading {subject}"),
            EffectKind::List => format!("Listing {subject}"),
            EffectKind::Write => format!("Writing {subject}"),
            EffectKind::Pass => format!("Passing {subject} to a program"),
            EffectKind::Set => format!("Setting {subject}"),
            EffectKind::Network => format!("Using the network through {subject}"),
            EffectKind::Tool => format!("Using {subject}"),
            EffectKind::Unknown => format!("A call with {}", printable(&self.subject)),
        };
        let rule = self
            .rule
            .as_ref()
            .filter(|rule| rule.value != self.subject && rule.key != "approval_gates");
        let rule = rule
            .map(|rule| format!(" (rule {})", in_backticks(&rule.value)))
            .unwrap_or_default();
        format!("{effect}{rule} {}", self.cause.explanation())
    }
}
