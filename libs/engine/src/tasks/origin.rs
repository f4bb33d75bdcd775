//! Where an objection comes from, when that is a file and not the call's own text.

use super::read::formats::digest;
use crate::judge::Judge;
use crate::{Cause, JudgedEffect, Lift, Location};
use scout_proto::Decision;
use scout_redact::in_backticks;
use std::fmt::{self, Display, Formatter};
use std::path::Path;
use std::sync::Arc;

/// The file from which an effect comes, where the call's own text does not show it.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Origin {
    /// The task's file, the script or the manifest.
    pub file: Location,
    /// Why the file was looked into.
    pub difference: Difference,
    /// The SHA-256 of what was judged, so that a yes covers just that.
    pub digest: String,
    /// Whether a rule lists the command that leads to the file.
    pub is_listed: bool,
}

/// How a file differs from the one that the team committed.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Difference {
    /// Its lines do, or it is new.
    Lines,
    /// It has gained these packages or registries.
    Gained(Vec<String>),
    /// There is no commit to compare it with.
    NoHistory,
    /// The call itself changes it.
    Rewritten,
    /// The call itself checks out a pull request.
    PullRequest,
}

impl Origin {
    pub(super) fn new(
        judge: &Judge,
        file: &Path,
        difference: Difference,
        judged: &str,
    ) -> Arc<Self> {
        Arc::new(Self {
            file: judge.location(file),
            difference,
            digest: digest(judged),
            is_listed: judge.tasks.is_listed,
        })
    }
}

/// A sentence for a reason.
impl Display for Origin {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        let file = in_backticks(&self.file.to_string());
        match &self.difference {
            Difference::Lines => write!(
                formatter,
                "That comes from {file}, and is not on the default branch."
            ),
            Difference::NoHistory => {
                write!(formatter, "That comes from {file}, which is not committed.")
            }
            Difference::Gained(names) => {
                let names: Vec<_> = names.iter().map(|name| in_backticks(name)).collect();
                write!(
                    formatter,
                    "{file} has gained {}, which the default branch lacks.",
                    names.join(", ")
                )
            }
            Difference::Rewritten => write!(
                formatter,
                "This call changes {file} and then runs it, so run it in a call of its own."
            ),
            Difference::PullRequest => formatter.write_str(
                "This call first checks out a pull request, whose code nobody has looked at.",
            ),
        }
    }
}

/// Whether a cause says only that something is not listed or could not be worked out. None of these
/// is grave, and none comes from a rule of the policy.
pub(super) fn is_for_want_of_proof(cause: Cause) -> bool {
    matches!(
        cause,
        Cause::Unlisted
            | Cause::UnknownValue
            | Cause::UnknownFlag
            | Cause::ProgramByPath
            | Cause::InlineCode
            | Cause::ActingFlag
            | Cause::ChangesElsewhere
            | Cause::Environment
            | Cause::Directory
            | Cause::Syntax
    )
}

impl JudgedEffect {
    /// Whether a yes to the lines that this objection comes from may cover it.
    pub(crate) fn is_for_want_of_proof(&self) -> bool {
        self.decision == Decision::Ask && is_for_want_of_proof(self.cause)
    }

    /// Whether `lift` may overcome this objection, if its origin settles that.
    pub(crate) fn yields_by_origin(&self, lift: Lift) -> Option<bool> {
        let origin = self.origin.as_ref()?;
        match (lift, &origin.difference) {
            (_, Difference::PullRequest) | (Lift::Grant, Difference::Rewritten) => Some(false),
            (Lift::Grant, _) => self.is_for_want_of_proof().then_some(true),
            (Lift::PersonalRule, _) => None,
            // The model sees the call's text, and not the file.
            (Lift::Model, _) => Some(false),
            // So does the agent, which may also hold a rule that allows the listed command.
            _ => origin.is_listed.then_some(false),
        }
    }
}
