//! Assesses a task, given in words, before an agent starts on it. It is a forecast: only the hook
//! sees real calls.
//!
//! `commands` and `capabilities` read the words, this file judges what they find, and `record`
//! leaves the receipt.

mod capabilities;
mod commands;
mod record;

use std::collections::HashSet;
use std::path::Path;

use scout_engine::{Cause, Context, Engine};
use scout_policy::{Effective, Policy, PolicyError};
use scout_proto::call::{Action, Call};
use scout_proto::{Decision, RuleId};
use scout_receipts::{Reason, Severity};
use scout_redact::is_secret_name;
use scout_repo::Checkout;
use serde_json::value::RawValue;

pub use self::record::Subject;

/// What a task is likely to meet under the policy.
pub struct Assessment {
    /// The strictest decision that any part of the task would get.
    pub decision: Decision,
    /// Why.
    pub reasons: Vec<Reason>,
    /// Each capability, and whether the task is likely to need it.
    pub capabilities: Vec<(&'static str, bool)>,
}

/// One thing in a task that the policy has a rule for.
struct Concern {
    decision: Decision,
    rule_id: String,
    message: String,
}

impl Concern {
    fn new(decision: Decision, rule_id: impl Into<String>, message: String) -> Self {
        Self {
            decision,
            rule_id: rule_id.into(),
            message,
        }
    }

    fn into_reason(self) -> Reason {
        let is_minor = self.rule_id == RuleId::McpNotAllowlisted.as_str()
            || matches!(
                self.rule_id.as_str(),
                "capability.browser" | "capability.unknown"
            );
        let severity = match self.decision {
            Decision::Allow => Severity::Info,
            _ if is_minor => Severity::Medium,
            _ => Severity::High,
        };
        Reason {
            severity,
            rule_id: self.rule_id,
            message: self.message,
            tool_name: Some(String::new()),
        }
    }
}

impl Assessment {
    /// Assesses a task under the policy in force.
    pub fn of(
        task: &str,
        changed_files: &[String],
        checkout: &Checkout,
        policy: &Effective,
    ) -> Result<Self, PolicyError> {
        let (engine, context) = (
            Engine::new(policy)?,
            scout_agents::context_from_env(checkout.clone()),
        );
        let words: Vec<_> = task
            .split(|it: char| !it.is_alphanumeric() && !"_-./~".contains(it))
            .collect();
        let words: Vec<_> = words
            .iter()
            .map(|word| word.trim_end_matches('.'))
            .filter(|it| !it.is_empty())
            .collect();
        let capabilities = capabilities::of(task, words.iter().any(is_secret_name));

        let mut findings = blocked_commands(task, &engine, &context);
        findings.extend(marked_commands(task, &engine, &context));
        findings.extend(
            words
                .iter()
                .filter_map(|word| named_tool(word, policy.policy(), &engine, &context)),
        );
        findings.extend(
            needing_approval(&capabilities)
                .filter(|_| !words.is_empty())
                .map(capability),
        );
        findings.extend(unnamed_mcp_server(&words, policy.policy()));
        findings.extend(
            changed_files
                .iter()
                .map(|file| changed_file(file, &engine, &context)),
        );

        let mut seen = HashSet::new();
        findings.retain(|finding| seen.insert(finding.message.clone()));
        let decision = findings
            .iter()
            .map(|finding| finding.decision)
            .max()
            .unwrap_or(Decision::Allow);
        Ok(Self {
            decision,
            reasons: findings.into_iter().map(Concern::into_reason).collect(),
            capabilities,
        })
    }

    /// The likely capabilities that need approval, by name.
    pub fn dangerous_flags(&self) -> Vec<&'static str> {
        let mut flags: Vec<_> = needing_approval(&self.capabilities).collect();
        flags.sort_unstable();
        flags
    }
}

fn needing_approval(capabilities: &[(&'static str, bool)]) -> impl Iterator<Item = &'static str> {
    capabilities
        .iter()
        .filter(|(name, likely)| *likely && *name != capabilities::HARMLESS)
        .map(|(name, _)| *name)
}

fn capability(name: &str) -> Concern {
    let message = match name {
        capabilities::UNKNOWN => "The task's words do not say what it needs.".to_owned(),
        _ => format!("The task seems to need the `{name}` capability."),
    };
    Concern::new(Decision::Ask, format!("capability.{name}"), message)
}

fn blocked_commands(task: &str, engine: &Engine, context: &Context) -> Vec<Concern> {
    let marked = commands::marked(task).map(str::to_owned);
    let candidates = marked
        .chain([task.to_owned()])
        .chain(commands::possible(task));
    let effects = candidates.flat_map(|command| engine.judge_command(&command, context).effects);
    let blocked = effects
        .filter(|effect| effect.cause == Cause::BlockedCommand)
        .map(|effect| {
            let pattern = effect.rule.map_or(effect.subject, |rule| rule.value);
            Concern::new(
                Decision::Deny,
                RuleId::ShellBlocked,
                format!("The task names the blocked command `{pattern}`."),
            )
        });
    blocked.collect()
}

fn marked_commands(
    task: &str,
    engine: &Engine,
    context: &Context,
) -> impl Iterator<Item = Concern> {
    let verdicts = commands::marked(task).map(|command| engine.judge_command(command, context));
    // Code in a task need not be a command at all, so only a blocked pattern blocks.
    let doubtful =
        verdicts.filter(|it| it.decision != Decision::Allow && it.cause != Cause::BlockedCommand);
    doubtful.map(|verdict| Concern::new(Decision::Ask, verdict.cause.id(), verdict.reason))
}

fn named_tool(word: &str, policy: &Policy, engine: &Engine, context: &Context) -> Option<Concern> {
    let tool = policy
        .blocked_tools
        .iter()
        .find(|tool| tool.eq_ignore_ascii_case(word))
        .map_or(word, String::as_str);
    let cause = engine
        .judge(
            &scout_agents::call_in_policy_terms(tool, RawValue::NULL),
            context,
        )
        .cause;
    let (decision, message) = match cause {
        Cause::BlockedTool => (
            Decision::Deny,
            format!("The task names the blocked tool `{tool}`."),
        ),
        Cause::McpServer => (
            Decision::Ask,
            format!("The server of `{tool}` is not in `mcp_server_allowlist`."),
        ),
        _ => return None,
    };
    Some(Concern::new(decision, cause.id(), message))
}

fn unnamed_mcp_server(words: &[&str], policy: &Policy) -> Option<Concern> {
    let mentions = |name: &str| words.iter().any(|word| word.eq_ignore_ascii_case(name));
    let message = "The task speaks of MCP, but names no server in `mcp_server_allowlist`.";
    (mentions("mcp")
        && !policy
            .mcp_server_allowlist
            .iter()
            .any(|server| mentions(server)))
    .then(|| Concern::new(Decision::Ask, Cause::McpServer.id(), message.to_owned()))
}

/// Judges a write to the file as the hook would, so that symlinks count.
fn changed_file(file: &str, engine: &Engine, context: &Context) -> Concern {
    let write = |path: &Path| {
        let path = path.to_string_lossy().into_owned();
        engine.judge(&Call::new("", Action::Write { path }), context)
    };
    let path = context.checkout.root.join(file);
    let mut verdict = write(&path);
    // The hook asks about a whole directory, but a task may well change a file in one.
    if verdict.cause == Cause::Directory {
        verdict = write(&path.join("new-file"));
    }
    let deciding = verdict.effects.iter().find(|it| it.cause == verdict.cause);
    let rule = deciding.and_then(|effect| effect.rule.as_ref());
    let by_rule = match rule {
        Some(rule) => format!(" by `{}`", rule.value),
        None => String::new(),
    };
    let (decision, cause, standing) = match verdict.cause {
        Cause::InScope => (Decision::Allow, Cause::InScope, "allowed"),
        Cause::Protected | Cause::SelfProtection => (Decision::Ask, Cause::Protected, "protected"),
        Cause::BlockedCommand => (Decision::Deny, Cause::BlockedCommand, "blocked"),
        Cause::OutsideTask => (
            Decision::Ask,
            Cause::OutsideTask,
            "outside the task's scope",
        ),
        _ => (Decision::Ask, Cause::OutOfScope, "out of scope"),
    };
    Concern::new(
        decision,
        cause.id().as_str(),
        format!("`{file}` is {standing}{by_rule}."),
    )
}
