//! Checks a policy against its own `examples`.

use crate::{Cause, Context, Engine, Verdict};
use scout_proto::Decision;
use scout_proto::call::{Action, Call};
use serde_json::value::RawValue;

/// One of a policy's `examples` that gets another decision than it names.
#[derive(Debug, Clone)]
pub struct FailedExample {
    /// The call, as the example gives it.
    pub command: String,
    /// The decision that the example asks for.
    pub expected: Decision,
    /// The one that it gets.
    pub verdict: Verdict,
}

impl FailedExample {
    /// What the example got, in a word or two.
    pub fn outcome(&self) -> &'static str {
        match self.verdict.cause {
            Cause::McpUnproved | Cause::Malformed => "no decision",
            _ => self.verdict.decision.as_str(),
        }
    }
}

impl Engine {
    /// Judges each of the policy's `examples`, and returns those that fail. `call_of` makes the call
    /// for a tool and its input.
    pub fn failed_examples(
        &self,
        context: &Context,
        call_of: fn(&str, &RawValue) -> Call,
    ) -> Vec<FailedExample> {
        // An example tests the policy, whatever a task or a script holds at the moment.
        let context = &Context {
            committed: None,
            ..context.clone()
        };
        let examples = &self.effective.policy().examples;
        [
            (Decision::Allow, &examples.allow),
            (Decision::Ask, &examples.ask),
            (Decision::Deny, &examples.deny),
        ]
        .into_iter()
        .flat_map(|(expected, commands)| commands.iter().map(move |command| (expected, command)))
        .filter_map(|(expected, command)| {
            let call = tool_and_input(command).map(|(tool, input)| call_of(tool, input));
            // A slip in the input must not turn the call into an unlisted command, which asks.
            let malformed = || Call::new(command, Action::Malformed { field: "input" });
            let call = call.or_else(|| command.starts_with("mcp__").then(malformed));
            let verdict = self.judge(&call.unwrap_or_else(|| Call::shell(command)), context);
            // Nobody need be asked about a call on which we have no opinion.
            (verdict.decision != expected
                || matches!(verdict.cause, Cause::McpUnproved | Cause::Malformed))
            .then(|| FailedExample {
                command: command.clone(),
                expected,
                verdict,
            })
        })
        .collect()
    }
}

/// The parts of an example such as `Write {"file_path": ".env"}`. An MCP tool needs no input. None
/// for a shell command.
fn tool_and_input(example: &str) -> Option<(&str, &RawValue)> {
    let is_mcp = example.starts_with("mcp__");
    let (tool, input) = example
        .split_once(' ')
        .or(is_mcp.then_some((example, "{}")))?;
    let input: &RawValue = serde_json::from_str(input).ok()?;
    let is_own_tool = tool.starts_with(char::is_uppercase) && tool.chars().all(char::is_alphabetic);
    ((is_mcp || is_own_tool) && input.get().starts_with('{')).then_some((tool, input))
}
