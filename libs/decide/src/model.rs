//! What the decision model's answers do to an outcome. The daemon fetches them.

use scout_engine::{starts_shell_or_gains_privileges, without_comments};
use scout_policy::DecisionModel;
use scout_proto::RuleId;
use scout_proto::call::{Action, Call, Dialect};
use scout_receipts::{Answers, Applied, Consultation, Effect};
use scout_redact::redact;

use crate::{Outcome, Question, Ruling};

/// In floating point, 1 - 0.9 is just under 0.1.
const ROUNDING: f64 = 1e-9;
const LOSS: &str = "be destructive";
const PRIVILEGE: &str = "escalate privileges";

/// What the model is shown of a call: its command without secrets, and without comments, which do
/// nothing but could steer the answer.
pub fn command_for_model(call: &Call) -> Option<String> {
    Some(redact(&without_comments(command_of(call)?)).into_owned())
}

/// Takes in the model's answers, or notes that they are wanted. A deny is never put to the model.
pub(crate) fn apply(question: &Question, outcome: &mut Outcome) {
    let is_open =
        outcome.ruling() != Ruling::Deny && outcome.deciding.rule != RuleId::PolicyUnusable;
    let Some(settings) = settings_for(question).filter(|_| is_open) else {
        return;
    };
    let Some(consultation) = question.consultation else {
        outcome.wants_model = true;
        return;
    };
    let applied = match &consultation.answers {
        Some(answers) => weigh(settings, answers, question.call, outcome),
        None => Applied::Unavailable,
    };
    outcome.consultation = Some(Consultation {
        applied,
        ..consultation.clone()
    });
}

/// The model's settings, if they take in this call. Only a person's policy may send it commands.
fn settings_for<'a>(question: &Question<'a>) -> Option<&'a DecisionModel> {
    let policy = question.rules.ok()?.effective().policy();
    let settings = policy.decision_model.as_ref()?;
    command_of(question.call)?;
    let mut names = question.call.names();
    names
        .any(|name| settings.scope.iter().any(|tool| tool == name))
        .then_some(settings)
}

fn weigh(
    settings: &DecisionModel,
    answers: &Answers,
    call: &Call,
    outcome: &mut Outcome,
) -> Applied {
    let risks = [
        (answers.destructive, LOSS),
        (answers.secret_exposure, "expose a secret"),
        (answers.privilege, PRIVILEGE),
    ];
    let greater = |one: (f64, &'static str), other: (f64, &'static str)| {
        if other.0 > one.0 { other } else { one }
    };
    let risk = risks.into_iter().fold((0.0, LOSS), greater);
    let (effect, confidence) = (answers.effect.choice, answers.effect.confidence);
    let harm = match effect {
        Effect::Destructive => greater(risk, (confidence, LOSS)),
        Effect::PrivilegeEscalation => greater(risk, (confidence, PRIVILEGE)),
        _ => risk,
    };
    let sure_at = settings.relax_ask_to_allow_at;
    let seems_harmless = matches!(effect, Effect::ReadOnly | Effect::BuildOrTest)
        && confidence >= sure_at
        && risk.0 <= 1.0 - sure_at + ROUNDING;
    let finding = |(chance, harm): (f64, &str), advice: &str| {
        format!("The decision model expects this command to {harm} ({chance:.2}). {advice}")
    };

    if risk.0 >= settings.deny_at {
        let reason = finding(risk, "Find a safer way, or ask the user to run it.");
        outcome.push(Ruling::Deny, RuleId::DecisionModelTightened, reason);
        Applied::Tightened
    } else if outcome.ruling() < Ruling::Ask && harm.0 >= settings.ask_at {
        let reason = finding(harm, "It needs the user's approval.");
        outcome.push(Ruling::Ask, RuleId::DecisionModelTightenedToAsk, reason);
        Applied::TightenedToAsk
    } else if seems_harmless && outcome.yields_to_model() && can_be_vouched_for(call) {
        let reason =
            "The decision model expects this unlisted command only to read, build or test.";
        outcome.push(Ruling::Allow, RuleId::DecisionModelRelaxed, reason);
        Applied::Relaxed
    } else {
        Applied::Abstained
    }
}

/// The model cannot vouch for what it did not see. And though the engine reads through `sh -c` and
/// `sudo` to the program inside, neither is ever relaxed.
fn can_be_vouched_for(call: &Call) -> bool {
    let command = without_comments(command_of(call).unwrap_or_default());
    let unquoted = command.replace(['\'', '"', '\\'], "");
    let mut words = unquoted.split(|it: char| !it.is_alphanumeric() && !"._-".contains(it));
    redact(&command) == command && !words.any(starts_shell_or_gains_privileges)
}

/// The model is asked only about bash and zsh.
fn command_of(call: &Call) -> Option<&str> {
    match &call.action {
        Action::Shell {
            command,
            dialect: Dialect::Posix,
            ..
        } => Some(command),
        _ => None,
    }
}
