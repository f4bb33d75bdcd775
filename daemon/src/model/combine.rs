//! What the model's answers do to the static decision.

use scout_engine::{Verdict, starts_shell_or_gains_privileges};
use scout_policy::DecisionModel;
use scout_proto::{Decision, RuleId};
use scout_receipts::{Answers, Applied, Consultation, Effect};

/// In floating point, 1 - 0.9 is just under 0.1.
const ROUNDING: f64 = 1e-9;
const LOSS: &str = "be destructive";
const PRIVILEGE: &str = "escalate privileges";

/// The static decision. A deny is none of these: it is never put to the model.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Standing {
    /// Allowed, or left to the agent, which may allow it.
    Passes,
    /// It asks, and only because a program is unlisted.
    Unlisted,
    Asks,
}

impl Standing {
    pub(crate) fn of(verdict: &Verdict) -> Option<Self> {
        match verdict.decision {
            Decision::Deny => None,
            Decision::Allow => Some(Self::Passes),
            Decision::Ask if verdict.left_to_agent => Some(Self::Passes),
            Decision::Ask if verdict.is_relaxable() => Some(Self::Unlisted),
            Decision::Ask => Some(Self::Asks),
        }
    }
}

/// The engine reads through `sh -c` and `sudo` to the program inside, but neither is ever relaxed.
pub(super) fn names_a_shell_or_sudo(command: &str) -> bool {
    let unquoted = command.replace(['\'', '"', '\\'], "");
    let mut words = unquoted.split(|it: char| !it.is_alphanumeric() && !"._-".contains(it));
    words.any(starts_shell_or_gains_privileges)
}

pub(super) fn apply(settings: &DecisionModel, standing: Standing, answers: &Answers) -> Applied {
    let (risk, _) = greatest_risk(answers);
    let (effect, confidence, sure_at) = (
        answers.effect.choice,
        answers.effect.confidence,
        settings.relax_ask_to_allow_at,
    );
    let seems_harmful = matches!(effect, Effect::Destructive | Effect::PrivilegeEscalation)
        && confidence >= settings.ask_at;
    let seems_harmless =
        matches!(effect, Effect::ReadOnly | Effect::BuildOrTest) && confidence >= sure_at;
    match standing {
        _ if risk >= settings.deny_at => Applied::Tightened,
        Standing::Passes if risk >= settings.ask_at || seems_harmful => Applied::TightenedToAsk,
        Standing::Unlisted if seems_harmless && risk <= 1.0 - sure_at + ROUNDING => {
            Applied::Relaxed
        }
        _ => Applied::Abstained,
    }
}

/// The new decision, with its rule id and its reason, if the model changed it.
pub(crate) fn change(consultation: &Consultation) -> Option<(Decision, RuleId, String)> {
    let answers = consultation.answers.as_ref()?;
    let (risk, harm) = match (
        greatest_risk(answers),
        answers.effect.choice,
        consultation.applied,
    ) {
        ((risk, _), Effect::Destructive, Applied::TightenedToAsk)
            if answers.effect.confidence > risk =>
        {
            (answers.effect.confidence, LOSS)
        }
        ((risk, _), Effect::PrivilegeEscalation, Applied::TightenedToAsk)
            if answers.effect.confidence > risk =>
        {
            (answers.effect.confidence, PRIVILEGE)
        }
        (greatest, ..) => greatest,
    };
    let finding = format!("The decision model expects this command to {harm} ({risk:.2}).");
    Some(match consultation.applied {
        Applied::Tightened => (
            Decision::Deny,
            RuleId::DecisionModelTightened,
            format!("{finding} Find a safer way, or ask the user to run it."),
        ),
        Applied::TightenedToAsk => (
            Decision::Ask,
            RuleId::DecisionModelTightenedToAsk,
            format!("{finding} It needs the user's approval."),
        ),
        Applied::Relaxed => {
            let finding =
                "The decision model expects this unlisted command only to read, build or test.";
            (
                Decision::Allow,
                RuleId::DecisionModelRelaxed,
                finding.to_owned(),
            )
        }
        Applied::Abstained | Applied::Unavailable | Applied::StaticDeny => return None,
    })
}

fn greatest_risk(answers: &Answers) -> (f64, &'static str) {
    let others = [
        (answers.secret_exposure, "expose a secret"),
        (answers.privilege, PRIVILEGE),
    ];
    others
        .into_iter()
        .fold((answers.destructive, LOSS), |greatest, risk| {
            if risk.0 > greatest.0 { risk } else { greatest }
        })
}
