//! Checks a policy against its own `examples`.

use crate::{Context, Engine, Verdict};
use scout_proto::Decision;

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

impl Engine {
    /// Judges each of the policy's `examples`, and returns those that fail.
    pub fn failed_examples(&self, context: &Context) -> Vec<FailedExample> {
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
            let verdict = self.judge_command(command, context);
            (verdict.decision != expected).then(|| FailedExample {
                command: command.clone(),
                expected,
                verdict,
            })
        })
        .collect()
    }
}
