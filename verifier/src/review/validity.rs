//! Which of a pull request's reviews count as an approval, and why the others do not.

use std::collections::BTreeMap;

use jiff::Timestamp;
use scout_policy::Approver;
use scout_redact::shown;

use super::saved::{Review, Saved, User};
use super::teams::Teams;

/// Events after which a review no longer shows what its writer saw, even if it names the head
/// commit: GitHub moves a review to the new head after a force-push, and another base makes another
/// diff.
const VOIDING_EVENTS: [(&str, &str); 4] = [
    ("head_ref_force_pushed", "the branch was force-pushed"),
    ("base_ref_changed", "the base branch was changed"),
    ("base_ref_force_pushed", "the base branch was force-pushed"),
    (
        "automatic_base_change_succeeded",
        "GitHub moved it to another base branch",
    ),
];

/// Why a review approves nothing. The more telling causes sort first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Invalid {
    /// It would count if its writer were in a team whose members cannot be read, for this reason.
    UnknownTeam(String),
    /// Its writer is an approver, and this is wrong with it.
    Flawed(String),
    /// Its writer is no approver.
    Stranger(String),
}

/// Each person's last review that is neither a comment nor unsent, in the order of their logins.
pub(super) fn last_decisions(saved: &Saved) -> Vec<(&User, &Review)> {
    // The list is in the order in which reviews were begun, not that in which they were sent.
    let mut decisions: Vec<_> = saved
        .reviews
        .iter()
        .filter(|review| review.decides())
        .collect();
    decisions.sort_by_key(|review| review.submitted_at.unwrap_or(Timestamp::MAX));
    let mut last = BTreeMap::new();
    for review in decisions {
        if let Some(user) = &review.user {
            last.insert(user.login.to_ascii_lowercase(), (user, review));
        }
    }
    last.into_values().collect()
}

/// The approver whose approval this review is, or why it is none.
pub(super) fn approver_behind<'a>(
    user: &User,
    review: &Review,
    saved: &Saved,
    approvers: &'a [Approver],
    teams: &Teams<'a>,
) -> Result<&'a Approver, Invalid> {
    let by_login = approvers
        .iter()
        .find(|it| it.github_login().is_some_and(|login| user.is(login)));
    let approver = by_login.map_or_else(|| teams.with_member(user), |it| Ok(Some(it)));
    match (approver, check(user, review, saved)) {
        (Ok(Some(approver)), Ok(())) => Ok(approver),
        (Ok(Some(_)), Err(flaw)) => Err(Invalid::Flawed(flaw)),
        (Err(cause), Ok(())) => Err(Invalid::UnknownTeam(cause)),
        (_, Err(flaw)) => Err(Invalid::Stranger(flaw)),
        (Ok(None), Ok(())) => Err(Invalid::Stranger(
            "they are not among the `approvers` of the base's policy".to_owned(),
        )),
    }
}

/// Why the review would approve nothing, even if it were an approver's.
fn check(user: &User, review: &Review, saved: &Saved) -> Result<(), String> {
    if review.has_state("CHANGES_REQUESTED") {
        return Err("it asks for changes".to_owned());
    }
    if review.has_state("DISMISSED") {
        return Err("it was dismissed".to_owned());
    }
    if !review.has_state("APPROVED") {
        return Err("it is not an approval".to_owned());
    }
    if user.is_bot() {
        return Err("it is a bot's".to_owned());
    }
    if user.is(&saved.pull.user.login) {
        return Err("they are the pull request's author".to_owned());
    }
    let head = &saved.pull.head.sha;
    if review.commit_id.as_ref() != Some(head) {
        let reviewed = shown(review.commit_id.as_deref().unwrap_or("lost"));
        return Err(format!(
            "it is of commit {reviewed:.12}, and the head is now {head:.12}; they must approve \
            again"
        ));
    }
    let Some(submitted_at) = review.submitted_at else {
        return Err("it does not say when it was sent".to_owned());
    };
    match voiding_event_since(submitted_at, saved) {
        Some(event) => Err(format!("{event} after it; they must approve again")),
        None => Ok(()),
    }
}

/// Times are in whole seconds, so an event in the same second, or with no time, may have come
/// later.
fn voiding_event_since(time: Timestamp, saved: &Saved) -> Option<&'static str> {
    let has_happened = |name: &str| {
        saved.timeline.iter().any(|event| {
            event.event.as_deref() == Some(name) && event.created_at.is_none_or(|at| at >= time)
        })
    };
    let (_, words) = VOIDING_EVENTS
        .into_iter()
        .find(|(name, _)| has_happened(name))?;
    Some(words)
}
