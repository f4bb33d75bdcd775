//! Grants: what a person's yes at a prompt covers for the rest of the session.
//!
//! A call is judged by the policy first, and a grant then lifts single objections. `needs` says which
//! grants an objection needs. For a run that goes by its stake (`repeats`), and for a path by where
//! it lies (`places`).

mod needs;
mod places;
mod repeats;

pub(crate) use repeats::{Raised, Raisers, Repeat, SameCall};

use std::fmt::{self, Display, Formatter};
use std::path::{Path, PathBuf};

use scout_policy::{Key, Unproved};
use scout_proto::Decision;
use scout_proto::call::{Action, Call};
use scout_proto::state::GRANTS_FILE;
use scout_redact::in_backticks;
use scout_repo::files::{MAX_SETTINGS_BYTES, read_limited};
use serde::{Deserialize, Serialize};

use crate::judge::rules::Prefixes;
use crate::judge::{Judge, tools};
use crate::{Cause, Context, Effect, Engine, JudgedEffect, Lift, Verdict};

/// Something that a person has approved for one session.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "covers", rename_all = "snake_case")]
pub enum Grant {
    /// One subcommand, with its arguments still judged.
    Command {
        /// The program and the subcommand.
        pattern: String,
        /// The flags, operands and variables that pick what it works on.
        #[serde(default)]
        target: Vec<String>,
    },
    /// All that one program only reads.
    Reads {
        /// The program, after any runner that starts it.
        program: String,
        /// The flags, operands and variables that pick what it reads.
        target: Vec<String>,
    },
    /// One run with the same words, variables, directory and input.
    SameCall {
        /// The SHA-256 of all that, and of each file that it runs.
        digest: String,
        /// Whether it runs any file.
        runs_files: bool,
    },
    /// The lines of a task, a script or a manifest that were judged.
    Lines {
        /// The file that holds them, from the repository's root if it lies in there.
        file: PathBuf,
        /// Their SHA-256.
        digest: String,
    },
    /// An unlisted tool.
    Tool {
        /// The tool's name.
        name: String,
    },
    /// Plain pushes of one unprotected branch to one remote.
    Push {
        /// The remote's name.
        remote: String,
        /// The branch, here and there.
        branch: String,
    },
    /// Requests that only read from one host.
    Get {
        /// The host, in lower case.
        host: String,
        /// Its port.
        port: u16,
    },
    /// Reading this file, or anything in this directory.
    Reading {
        /// The real path.
        place: PathBuf,
        /// Whether all below it is covered too.
        is_directory: bool,
    },
    /// Running listed commands in another checkout.
    Running {
        /// The checkout's root.
        root: PathBuf,
    },
    /// Running listed commands in a directory that lies in no checkout, but not in those below it.
    RunningIn {
        /// The real path.
        directory: PathBuf,
    },
    /// Writing one file.
    Writing {
        /// The real path.
        file: PathBuf,
    },
}

/// A verdict in which the session's grants count.
#[derive(Debug)]
pub struct GrantedVerdict {
    /// The verdict, with the covered objections lifted.
    pub verdict: Verdict,
    /// The grants that lifted an objection.
    pub used: Vec<Grant>,
    /// What a yes to this call would grant.
    pub offered: Vec<Grant>,
}

impl Engine {
    /// Judges a call in a session that holds these grants. They count only under
    /// `remember_approvals`, and are fetched only for a call that would ask.
    pub fn judge_with_grants<Held: AsRef<[Grant]>>(
        &self,
        call: &Call,
        context: &Context,
        held: impl FnOnce() -> Held,
    ) -> GrantedVerdict {
        let mut verdict = self.judge(call, context);
        let (mut used, mut offered) = (Vec::new(), Vec::new());
        let policy = self.effective.policy();
        if verdict.decision != Decision::Ask
            || !(policy.remember_approvals
                || policy.personal_rules
                || policy.unproved != Unproved::Ask)
        {
            return GrantedVerdict {
                verdict,
                used,
                offered,
            };
        }
        let mut effects = verdict.effects.clone();
        let further = self.objections_once_listed(call, context, &effects);
        effects.extend(further);

        let held = held();
        let all = effects.clone();
        let text = match &call.action {
            Action::Shell { command, .. } => command.as_str(),
            _ => "",
        };
        let asking = needs::Asking {
            text,
            effects: &all,
            context,
        };
        let may_be_lifted =
            |judged: &&mut JudgedEffect| policy.remember_approvals && judged.yields_to(Lift::Grant);
        for judged in effects.iter_mut().filter(may_be_lifted) {
            let needed = asking.grants_for(judged).unwrap_or_default();
            let mut is_lifted = !needed.is_empty();
            let mut covering = Vec::new();
            for grant in needed {
                match held.as_ref().iter().find(|held| held.covers(&grant)) {
                    Some(held) => covering.push(held.clone()),
                    None => {
                        is_lifted = false;
                        add_once(&mut offered, grant);
                    }
                }
            }
            if is_lifted {
                covering
                    .into_iter()
                    .for_each(|grant| add_once(&mut used, grant));
                judged.decision = Decision::Allow;
                judged.cause = Cause::Granted;
                judged.layer = None;
                judged.rule = None;
                judged.remedy = None;
                judged.says = None;
            }
        }
        let decided = Judge::new(self, context).verdict(effects);
        verdict = Verdict {
            writes: verdict.writes,
            reads: verdict.reads,
            checks_come_last: verdict.checks_come_last,
            checks_passed_on_success: verdict.checks_passed_on_success,
            checks_with_hidden_status: verdict.checks_with_hidden_status,
            only_tidies: verdict.only_tidies,
            git_parts: verdict.git_parts,
            losses: verdict.losses,
            work: verdict.work,
            ..decided
        };
        GrantedVerdict {
            verdict,
            used,
            offered,
        }
    }

    /// The objections that would be left, or would first arise, if the call's unlisted commands
    /// were listed: only a listed command is searched for uses that are not its ordinary one.
    fn objections_once_listed(
        &self,
        call: &Call,
        context: &Context,
        effects: &[JudgedEffect],
    ) -> Vec<JudgedEffect> {
        let patterns: Vec<String> = effects
            .iter()
            .filter_map(|judged| match &judged.effect {
                Effect::Run(invocation) if judged.cause == Cause::Unlisted => {
                    let remedy = judged.remedy.as_ref();
                    let remedy = remedy.filter(|it| it.key == Key::AllowedShellCommands);
                    Some(remedy.map_or_else(|| invocation.pattern(), |it| it.value.clone()))
                }
                _ => None,
            })
            .collect();
        if patterns.is_empty() {
            return Vec::new();
        }
        let listed = Prefixes::new(patterns.iter().map(String::as_str));
        let mut judge = Judge::new(self.personal.as_deref().unwrap_or(self), context);
        judge.also_listed = Some(&listed);
        tools::judge_call(&mut judge, call);
        let is_known = |new: &JudgedEffect| {
            effects
                .iter()
                .any(|old| old.cause == new.cause && old.effect == new.effect)
        };
        let mut found = judge.verdict(Vec::new()).effects;
        found.retain(|judged| judged.decision != Decision::Allow && !is_known(judged));
        found
    }
}

impl Grant {
    /// The grants that the session with this directory holds.
    pub fn held_in(session: &Path) -> Vec<Self> {
        let stored =
            read_limited(&session.join(GRANTS_FILE), MAX_SETTINGS_BYTES).unwrap_or_default();
        serde_json::from_slice(&stored).unwrap_or_default()
    }

    fn covers(&self, needed: &Self) -> bool {
        match (self, needed) {
            (
                Self::Reading {
                    place,
                    is_directory: true,
                },
                Self::Reading { place: inside, .. },
            ) => inside.starts_with(place),
            (
                Self::Running { root },
                Self::Running { root: inside } | Self::Reading { place: inside, .. },
            ) => inside.starts_with(root),
            _ => self == needed,
        }
    }
}

/// What the grant covers, as it follows "covers".
impl Display for Grant {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        let quoted = |path: &PathBuf| in_backticks(&path.to_string_lossy());
        let on = |target: &[String]| match target {
            [] => String::new(),
            _ => format!(" with {}", in_backticks(&target.join(" "))),
        };
        match self {
            Self::Tool { name } => formatter.write_str(&in_backticks(name)),
            Self::Command { pattern, target } => {
                write!(formatter, "{}{}", in_backticks(pattern), on(target))
            }
            Self::Reads { program, target } => {
                write!(
                    formatter,
                    "reads by {}{}",
                    in_backticks(program),
                    on(target)
                )
            }
            Self::SameCall {
                runs_files: true, ..
            } => formatter.write_str("the same command while the files that it runs are unchanged"),
            Self::Lines { file, .. } => write!(formatter, "this change to {}", quoted(file)),
            Self::SameCall { .. } => formatter.write_str("the same command"),
            Self::Reading {
                place,
                is_directory: true,
            } => write!(formatter, "reading in {}", quoted(place)),
            Self::Reading { place, .. } => write!(formatter, "reading {}", quoted(place)),
            Self::Push { remote, branch } => write!(
                formatter,
                "plain pushes of {} to {}",
                in_backticks(branch),
                in_backticks(remote)
            ),
            Self::Get {
                host,
                port: 80 | 443,
            } => write!(formatter, "GET requests to {}", in_backticks(host)),
            Self::Get { host, port } => write!(
                formatter,
                "GET requests to {}",
                in_backticks(&format!("{host}:{port}"))
            ),
            Self::Running { root: place } | Self::RunningIn { directory: place } => {
                write!(formatter, "listed commands in {}", quoted(place))
            }
            Self::Writing { file } => write!(formatter, "writing {}", quoted(file)),
        }
    }
}

fn add_once(grants: &mut Vec<Grant>, grant: Grant) {
    if !grants.contains(&grant) {
        grants.push(grant);
    }
}
