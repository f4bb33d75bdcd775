//! Checks a policy against its own `examples`.

use crate::{Context, Engine, Verdict};
use scout_proto::Decision;

#[derive(Debug, Clone)]
pub struct FailedExample {
    pub command: String,
    pub expected: Decision,
    pub verdict: Verdict,
}

impl Engine {
    pub fn failed_examples(&self, context: &Context) -> Vec<FailedExample> {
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
