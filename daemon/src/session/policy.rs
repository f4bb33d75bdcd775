//! The agent can remove or loosen the policy with plain git. So a session keeps a copy of the last
//! policy that came from a person. When one of the agent's calls replaces that policy, the checkout
//! *holds* it: it applies to every session there, beside whatever is checked out, until a person
//! acts.

use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::SystemTime;

use jiff::{SignedDuration, Timestamp};
use scout_policy::{LoadedPolicy, Mode};
use scout_proto::layout::POLICY_FILE;

use super::{CallRecord, Reach, Session};
use crate::guard::Guard;

/// Another session that has been silent for longer was closed with its call unfinished.
const LONGEST_SILENCE: SignedDuration = SignedDuration::from_hours(1);

const POLICY_IS_GONE: &str = "Frontier Scout: this checkout no longer has a policy. \
    The session's last one still applies, until you start a new session.";
const POLICY_WAS_REMOVED: &str = "Frontier Scout: the policy went missing during one of an agent's calls. \
    It still applies in this checkout, until it is back or you run `frontier-scout uninstall`.";
const POLICY_WAS_REPLACED: &str = "Frontier Scout: the policy changed during one of an agent's calls. \
    The earlier policy applies too, and the stricter wins, until you run `frontier-scout compile`.";
const COPY_IS_LOST: &str = "Frontier Scout stops all calls, because it cannot read its copy of \
    the last policy that came from a person. The user can accept the checkout as it is with \
    `frontier-scout compile` or, where it has no policy, `frontier-scout uninstall`.";

/// The policies that apply to one event of a session.
pub(crate) struct SessionGuard {
    /// The trusted policy, unless that only observes and the checkout's does more.
    pub(crate) main: Rc<Guard>,
    /// The checkout's policy, where the agent put it there and it must be obeyed as well.
    pub(crate) also: Option<Rc<Guard>>,
    /// The hash of the last policy that came from a person.
    pub(crate) trusted_policy: Option<String>,
    /// Why no call may run: the trusted policy should apply, and cannot be read.
    pub(crate) fault: Option<&'static str>,
    /// What the user has not yet been told.
    pub(crate) news: Vec<&'static str>,
}

impl SessionGuard {
    pub(crate) fn only(main: Rc<Guard>) -> Self {
        Self {
            trusted_policy: hash_of(&main).map(str::to_owned),
            main,
            also: None,
            fault: None,
            news: Vec::new(),
        }
    }
}

/// When the policy is looked at, which tells who may have changed it.
#[derive(Clone, Copy)]
pub(crate) enum Moment<'a> {
    /// A call has ended, of which there may be no record.
    EndOfCall(Option<&'a CallRecord>),
    /// Another event whose reply the user sees.
    Shown,
    /// An event whose reply may not reach the user.
    Unshown,
}

impl Session {
    /// Takes in the policy that the checkout has now, and says which policies apply.
    pub(crate) fn guard(&self, current: &Rc<Guard>, moment: Moment) -> SessionGuard {
        // Every call is stopped meanwhile, and the repository's policy has not changed for that.
        if current.has_broken_layer() {
            return SessionGuard {
                trusted_policy: self.facts().trusted_policy,
                ..SessionGuard::only(Rc::clone(current))
            };
        }
        let mut guard = match self.policy_to_hold(current, moment) {
            Some(copy) if is_gone(current) => self.keep(&copy, current, moment, POLICY_WAS_REMOVED),
            Some(copy) => self.keep(&copy, current, moment, POLICY_WAS_REPLACED),
            None if is_gone(current) => self.after_a_persons_removal(current, moment),
            None => {
                self.trust(current);
                self.update(|facts| {
                    (facts.user_was_told, facts.person_removed_policy) = (false, false)
                });
                SessionGuard::only(Rc::clone(current))
            }
        };
        self.keep_task(current, moment, &mut guard);
        guard
    }

    /// The copy of the policy that an agent replaced, unless a person has acted since.
    fn policy_to_hold(&self, current: &Guard, moment: Moment) -> Option<PathBuf> {
        let held = self.all.held_policy();
        if let Ok(since) = held.metadata().and_then(|it| it.modified()) {
            let is_back = hash_of(current).is_some()
                && hash_of(current) == hash_of(&current.with_kept_policy(&held));
            if !is_back && !self.was_compiled_since(since, current) {
                return Some(held);
            }
            self.note_failure(fs::remove_file(held));
            return None;
        }
        if self.is_unreadable {
            return (!self.was_compiled_since(self.began(), current)).then(|| self.copy_of("lost"));
        }
        let (copy, since) = self.replaced_by_an_agent(current, moment)?;
        if self.was_compiled_since(since.into(), current) {
            return None;
        }
        let stored = self.note_failure(self.all.hold_policy(&copy, since.into()));
        Some(if stored { held } else { copy })
    }

    /// A session's copy of the policy that one of its calls replaced, and when that call began.
    fn replaced_by_an_agent(
        &self,
        current: &Guard,
        moment: Moment,
    ) -> Option<(PathBuf, Timestamp)> {
        if let Moment::EndOfCall(Some(call)) = moment
            && call.approval.is_established()
            && call.writes.iter().any(|path| path == POLICY_FILE)
        {
            return None;
        }
        if let Some(replaced) = self.replaced_in_this_session(current, moment) {
            return Some(replaced);
        }
        if !self.has_missed_a_change(current) {
            return None;
        }
        // A call that cannot be recorded would leave no sign that it was running.
        if !self.note_failure(self.calls().probe()) {
            let trusted = self.facts().trusted_policy?;
            return Some((self.copy_of(&trusted), Timestamp::now()));
        }
        let active_since = Timestamp::now().checked_sub(LONGEST_SILENCE).ok()?;
        self.others_active_since(active_since)
            .find_map(|other| other.replaced_in_this_session(current, Moment::Unshown))
    }

    fn replaced_in_this_session(
        &self,
        current: &Guard,
        moment: Moment,
    ) -> Option<(PathBuf, Timestamp)> {
        let facts = self.facts();
        if facts.person_removed_policy && hash_of(current).is_none() {
            return None;
        }
        let trusted = facts.trusted_policy.as_ref()?;
        let (hash, since) = match (moment, facts.background_since) {
            (Moment::EndOfCall(Some(call)), _) if call.reach != Reach::NoFile => {
                (call.trusted_policy.as_ref()?, call.at)
            }
            _ if !self.has_missed_a_change(current) => return None,
            (_, Some(since)) => (trusted, since),
            (Moment::EndOfCall(None), _) => {
                (trusted, self.calls().turn_began().unwrap_or_default())
            }
            // A call with no end may have been refused by the agent's own rules. So an edit, which
            // leaves the lock behind, counts as a person's until that call does end.
            _ if current.drift.is_some() => return None,
            _ => (trusted, self.calls().running_since()?),
        };
        (Some(hash.as_str()) != hash_of(current)).then(|| (self.copy_of(hash), since))
    }

    /// Whether the checkout's policy is another than the one that this session last took in.
    fn has_missed_a_change(&self, current: &Guard) -> bool {
        let facts = self.facts.borrow();
        let last = facts.trusted_policy.as_deref();
        last.filter(|_| !facts.person_removed_policy) != hash_of(current)
    }

    fn was_compiled_since(&self, time: SystemTime, current: &Guard) -> bool {
        self.all.last_compilation().is_some_and(|compilation| {
            Some(compilation.policy_hash.as_str()) == hash_of(current) && compilation.at > time
        })
    }

    /// Applies the policy in `copy`, beside the checkout's or in its place.
    fn keep(
        &self,
        copy: &Path,
        current: &Rc<Guard>,
        moment: Moment,
        news: &'static str,
    ) -> SessionGuard {
        let kept = current.with_kept_policy(copy);
        self.trust(&kept);
        let fault = kept.rules.is_err().then_some(COPY_IS_LOST);
        let (main, also) = if is_gone(current) || current.mode() == Mode::Observe {
            (kept, None)
        } else if kept.mode() == Mode::Observe {
            (Rc::clone(current), None)
        } else {
            (kept, Some(Rc::clone(current)))
        };
        let is_news = !self.facts().user_was_told && !matches!(moment, Moment::Unshown);
        if is_news {
            self.update(|facts| facts.user_was_told = true);
        }
        SessionGuard {
            main,
            also,
            trusted_policy: self.facts().trusted_policy,
            fault,
            news: Vec::from_iter(is_news.then_some(fault.unwrap_or(news))),
        }
    }

    /// A running session goes on under its last policy, and a new one has only the baseline.
    fn after_a_persons_removal(&self, current: &Rc<Guard>, moment: Moment) -> SessionGuard {
        if let Some(hash) = self.facts().trusted_policy {
            self.update(|facts| facts.person_removed_policy = true);
            return self.keep(&self.copy_of(&hash), current, moment, POLICY_IS_GONE);
        }
        if current.rules.is_ok() {
            self.update(|facts| facts.had_only_a_baseline = true);
        } else if self.facts().had_only_a_baseline {
            // When the organisation withdraws its baseline, no policy has gone missing.
            return SessionGuard::only(current.without_repository_policy());
        }
        SessionGuard::only(Rc::clone(current))
    }

    /// Accepts the guard's policy as a person's. One that is broken leaves the last good one kept.
    fn trust(&self, guard: &Guard) {
        let Some(policy) = guard.repository_policy() else {
            return;
        };
        if self.facts.borrow().trusted_policy.as_deref() != Some(policy.hash()) {
            self.note_failure(self.replace(&self.copy_of(policy.hash()), policy.source()));
            self.update(|facts| facts.trusted_policy = Some(policy.hash().to_owned()));
            self.all.mark(&guard.checkout.root, &guard.checkout.git_dir);
        }
    }

    fn copy_of(&self, hash: &str) -> PathBuf {
        self.directory.join(format!("policy-{hash}.json"))
    }

    /// The hash of the newest copy in the session's directory, and when it was made.
    pub(super) fn newest_copy(&self) -> Option<(String, SystemTime)> {
        let copies = fs::read_dir(&self.directory)
            .ok()?
            .flatten()
            .filter_map(|entry| {
                let name = entry.file_name().into_string().ok()?;
                let hash = name.strip_prefix("policy-")?.strip_suffix(".json")?;
                Some((hash.to_owned(), entry.metadata().ok()?.modified().ok()?))
            });
        copies.max_by_key(|(_, made)| *made)
    }

    /// A time at which the session existed.
    fn began(&self) -> SystemTime {
        let modified = self.directory.metadata().and_then(|it| it.modified());
        modified.unwrap_or_else(|_| SystemTime::now())
    }
}

fn hash_of(guard: &Guard) -> Option<&str> {
    guard.repository_policy().map(LoadedPolicy::hash)
}

/// Whether the policy has gone, with every other sign of the guard.
fn is_gone(guard: &Guard) -> bool {
    hash_of(guard).is_none() && !scout_agents::has_opted_in(&guard.checkout)
}
