//! A session keeps its guard. The agent can remove or loosen the policy with plain git, so the last
//! policy that came from a person is kept, and goes on applying beside whatever the checkout has.

use std::io;
use std::rc::Rc;
use std::time::SystemTime;

use jiff::Timestamp;
use scout_policy::{LoadedPolicy, Mode};
use scout_proto::layout::POLICY_FILE;

use super::{CallRecord, Facts, Reach, Session};
use crate::guard::Guard;

const POLICY_IS_GONE: &str = "Frontier Scout: this checkout no longer has a policy. \
    The session's last one still applies, until you start a new session.";
const POLICY_WAS_REPLACED: &str = "Frontier Scout: the policy changed during one of the agent's calls. \
    The earlier policy applies too, and the stricter wins, until you run `frontier-scout compile`.";

/// The policies that apply to one event of a session.
pub(crate) struct SessionGuard {
    /// The session's trusted policy, unless that only observes and the checkout's does more.
    pub(crate) main: Rc<Guard>,
    /// The checkout's policy, where the agent put it there and it must be obeyed as well.
    pub(crate) also: Option<Rc<Guard>>,
    /// The hash of the last policy that came from a person.
    pub(crate) trusted_policy: Option<String>,
    /// What the user has not yet been told.
    pub(crate) news: Vec<&'static str>,
}

impl SessionGuard {
    pub(crate) fn only(main: Rc<Guard>) -> Self {
        Self {
            trusted_policy: main.repository_policy().map(|it| it.hash().to_owned()),
            main,
            also: None,
            news: Vec::new(),
        }
    }
}

/// When the policy is looked at, which tells who may have changed it.
#[derive(Clone, Copy)]
pub(crate) enum Moment<'a> {
    EndOfCall(&'a CallRecord),
    /// An event whose reply the user sees.
    Shown,
    /// An event whose reply may not reach the user.
    Unshown,
}

impl Session {
    /// Takes in the policy that the checkout has now, and says which policies apply.
    pub(crate) fn guard(&self, current: &Rc<Guard>, moment: Moment) -> io::Result<SessionGuard> {
        let facts = self.facts();
        // Every call is stopped meanwhile, and the repository's policy has not changed for that.
        if current.has_broken_layer() {
            return Ok(SessionGuard {
                trusted_policy: facts.trusted_policy.clone(),
                ..SessionGuard::only(Rc::clone(current))
            });
        }
        let mut guard = self.keep_policy(&facts, current, moment)?;
        self.keep_task(&facts, current, moment, &mut guard)?;
        Ok(guard)
    }

    fn keep_policy(
        &self,
        facts: &Facts,
        current: &Rc<Guard>,
        moment: Moment,
    ) -> io::Result<SessionGuard> {
        let loaded = current.repository_policy();
        let current_hash = loaded.map(LoadedPolicy::hash);
        let trusted_at_start = match moment {
            Moment::EndOfCall(call) => call.trusted_policy.as_deref(),
            Moment::Shown | Moment::Unshown => None,
        };
        let is_unchanged = current_hash.is_some()
            && current_hash == facts.trusted_policy.as_deref()
            && trusted_at_start.is_none_or(|hash| Some(hash) == current_hash);
        if is_unchanged {
            if facts.held_since.is_some() || facts.user_was_told {
                self.trust(loaded)?;
            }
            return Ok(SessionGuard::only(Rc::clone(current)));
        }

        let is_gone = loaded.is_none() && !scout_agents::has_opted_in(&current.checkout);
        let held = self.policy_to_hold(facts, current, moment);
        if let Some((hash, since)) = &held {
            self.update(|facts| {
                facts.trusted_policy = Some(hash.clone());
                facts.held_since = Some(*since);
            })?;
        } else if !is_gone {
            self.trust(loaded)?;
            return Ok(SessionGuard::only(Rc::clone(current)));
        }
        let Some(hash) = self.facts().trusted_policy else {
            return self.without_any_policy(facts, current);
        };
        let kept = current.with_kept_policy(&self.directory.join(copy_name(&hash)));

        let mut guard = if is_gone || current.mode() == Mode::Observe {
            SessionGuard::only(kept)
        } else if kept.mode() == Mode::Observe {
            SessionGuard::only(Rc::clone(current))
        } else {
            SessionGuard {
                also: Some(Rc::clone(current)),
                ..SessionGuard::only(kept)
            }
        };
        guard.trusted_policy = Some(hash);
        if !facts.user_was_told && !matches!(moment, Moment::Unshown) {
            self.update(|facts| facts.user_was_told = true)?;
            guard.news.push(if is_gone {
                POLICY_IS_GONE
            } else {
                POLICY_WAS_REPLACED
            });
        }
        Ok(guard)
    }

    /// The guard where neither the checkout nor the session has a policy.
    fn without_any_policy(&self, facts: &Facts, current: &Rc<Guard>) -> io::Result<SessionGuard> {
        if !facts.had_only_a_baseline && current.rules.is_ok() {
            self.update(|facts| facts.had_only_a_baseline = true)?;
        }
        // When the organisation withdraws its baseline, no policy has gone missing.
        if facts.had_only_a_baseline && current.rules.is_err() {
            return Ok(SessionGuard::only(current.without_repository_policy()));
        }
        Ok(SessionGuard::only(Rc::clone(current)))
    }

    /// The policy that the agent replaced, and since when; none if the change is a person's.
    fn policy_to_hold(
        &self,
        facts: &Facts,
        current: &Guard,
        moment: Moment,
    ) -> Option<(String, Timestamp)> {
        let trusted = facts.trusted_policy.as_ref()?;
        let current_hash = current.repository_policy().map(LoadedPolicy::hash);
        let is_edit = current.drift.is_some();
        let (hash, since) = match (facts.held_since, moment) {
            (Some(since), _) => (trusted, since),
            (None, Moment::EndOfCall(call)) if is_approved_policy_write(call) => return None,
            (None, Moment::EndOfCall(call)) if call.reach != Reach::NoFile => {
                (call.trusted_policy.as_ref()?, call.at)
            }
            (None, _) if facts.has_background_call => (trusted, Timestamp::UNIX_EPOCH),
            // A call with no end may have been refused by the agent's own rules. So an edit counts
            // as a person's until that call does end; a policy that came with its lock is git's.
            (None, _) if is_edit => return None,
            (None, _) => (trusted, self.calls().running_since()?),
        };
        let was_compiled = self.all.last_compilation().is_some_and(|compilation| {
            Some(compilation.policy_hash.as_str()) == current_hash
                && compilation.at > SystemTime::from(since)
        });
        (!was_compiled && Some(hash.as_str()) != current_hash).then(|| (hash.clone(), since))
    }

    /// Accepts the checkout's policy as a person's. One that is broken leaves the last good one
    /// kept.
    fn trust(&self, policy: Option<&LoadedPolicy>) -> io::Result<()> {
        let Some(policy) = policy else { return Ok(()) };
        self.replace(&copy_name(policy.hash()), policy.source().as_bytes())?;
        self.update(|facts| {
            facts.trusted_policy = Some(policy.hash().to_owned());
            facts.held_since = None;
            facts.user_was_told = false;
        })
    }
}

/// Whether a call that has ended wrote the policy with a person's approval.
fn is_approved_policy_write(call: &CallRecord) -> bool {
    call.approval.is_established() && call.writes.iter().any(|path| path == POLICY_FILE)
}

fn copy_name(hash: &str) -> String {
    format!("policy-{hash}.json")
}
