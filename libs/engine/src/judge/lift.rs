//! What may overcome an objection. Every step that loosens a verdict asks here first.

use scout_proto::Decision;

use crate::programs::stakes::listing::names_script;
use crate::{Cause, Client, Effect, JudgedEffect, Request, Stake, Target};

/// Something that can overcome an objection. A person's answer about the one call, at a prompt or
/// with a pass, is not among them: it overcomes every ask, and no deny.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lift {
    /// A rule in one of the user's personal files.
    PersonalRule,
    /// A yes at an earlier prompt of the session.
    Grant,
    /// An allow rule in the agent's own settings.
    OwnRules,
    /// The decision model's answer.
    Model,
    /// The policy's `unlisted` key, where it leaves calls to the agent.
    UnlistedKey,
    /// Its `unproved` key, likewise.
    UnprovedKey,
    /// Nothing at all: we have no opinion, under any policy, and the agent decides.
    NoOpinion,
}

impl JudgedEffect {
    /// Whether `lift` may overcome this objection. Whether it then does is that step's to say.
    pub fn yields_to(&self, lift: Lift) -> bool {
        use Lift::{Grant, Model, NoOpinion, OwnRules, PersonalRule, UnlistedKey, UnprovedKey};
        if let Some(answer) = self.yields_by_origin(lift) {
            return answer;
        }
        let is_write = matches!(self.effect, Effect::Write(_) | Effect::Tree(_));
        let lifts: &[Lift] = match self.cause {
            Cause::Unlisted if self.decision == Decision::Deny => &[PersonalRule],
            Cause::Unlisted if self.shows_what_runs() => &[
                PersonalRule,
                Grant,
                OwnRules,
                UnlistedKey,
                UnprovedKey,
                Model,
            ],
            Cause::Unlisted => &[PersonalRule, Grant, OwnRules, UnlistedKey, UnprovedKey],
            Cause::ProgramByPath => &[PersonalRule, Grant, OwnRules, UnprovedKey],
            Cause::OutsideRepo if is_write => &[Grant],
            Cause::OutsideRepo if self.may_touch_private_files() => {
                &[PersonalRule, Grant, OwnRules]
            }
            Cause::OutsideRepo => &[PersonalRule, Grant, OwnRules, UnprovedKey],
            Cause::Network => &[PersonalRule, Grant],
            Cause::ActingFlag if self.stake == Some(Stake::RunsAnything) => &[Grant, UnprovedKey],
            Cause::OutOfScope | Cause::Protected | Cause::ActingFlag => &[Grant],
            Cause::UnknownFlag | Cause::InlineCode => &[Grant, UnprovedKey],
            Cause::UnknownValue | Cause::Environment => &[UnprovedKey],
            // A personal rule lifts these only by spelling the use.
            Cause::ChangesElsewhere => &[PersonalRule, Grant, UnprovedKey],
            Cause::Grave => &[PersonalRule],
            Cause::McpUnproved => &[PersonalRule, OwnRules, UnprovedKey, NoOpinion],
            Cause::McpServer => &[PersonalRule, OwnRules],
            Cause::AmbiguousServer
            | Cause::OutsideTask
            | Cause::Directory
            | Cause::Unsandboxed
            | Cause::AlwaysAskTool
            | Cause::AlwaysAskCommand
            | Cause::ProtectedBranch
            | Cause::NoCopy
            | Cause::Discards
            | Cause::Secret
            | Cause::SelfProtection
            | Cause::Syntax
            | Cause::Malformed
            | Cause::Limit
            | Cause::SelfApproval
            | Cause::BlockedTool
            | Cause::BlockedCommand => &[],
            // These allow, and so are no objections.
            Cause::Bookkeeping
            | Cause::UnprotectedBranch
            | Cause::Readable
            | Cause::KnownProgram
            | Cause::TempSpace
            | Cause::AgentState
            | Cause::InScope
            | Cause::Disposable
            | Cause::ListedTool
            | Cause::McpProved
            | Cause::ListedCommand
            | Cause::Granted
            | Cause::AllowedHost => &[],
        };
        lifts.contains(&lift)
    }

    /// Whether an effect outside the repository is a search for which no glob can be offered, or
    /// hands an unknown program a hidden file, such as a shell's start-up file.
    fn may_touch_private_files(&self) -> bool {
        match &self.effect {
            Effect::Read(_) => self.remedy.is_none(),
            Effect::Pass(Target::Path(file) | Target::AnyFileIn(file)) => file
                .absolute
                .iter()
                .any(|name| name.as_encoded_bytes().starts_with(b".")),
            _ => false,
        }
    }

    /// Whether a command's text tells what this effect runs. A script's name does not.
    fn shows_what_runs(&self) -> bool {
        match &self.effect {
            Effect::Run(invocation) => !names_script(&invocation.words),
            Effect::Request(Request { client, .. }) => matches!(client, Client::Shell(_)),
            _ => false,
        }
    }
}
