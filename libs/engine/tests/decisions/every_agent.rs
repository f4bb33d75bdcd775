//! The corpora in `data/`, through each other agent's adapter.

use scout_proto::event::EventKind;
use scout_proto::{Agent, Decision};
use scout_testkit::dialect::{DIALECTS, Dialect};
use serde_json::{Value, json};

use crate::fixture::Fixture;

#[test]
fn every_adapter_decides_the_cases_as_claude_codes_does() {
    compare(Fixture::new(), include_str!("../data/cases.jsonl"));
}

#[test]
fn every_adapter_decides_the_listed_commands_as_claude_codes_does() {
    let policy = serde_json::from_str(include_str!("../data/listed.policy.json")).unwrap();
    compare(Fixture::with(policy), include_str!("../data/listed.jsonl"));
}

fn compare(mut fixture: Fixture, corpus: &str) {
    let corpus = corpus.replace("/home/dev", fixture.home.to_str().unwrap());
    let mut wrong = Vec::new();
    for dialect in DIALECTS {
        let mut compared = 0;
        for line in corpus.lines() {
            let row: Value = serde_json::from_str(line).unwrap();
            fixture.context.cwd = row["cwd"].as_str().map_or(fixture.repo.clone(), Into::into);
            let Some(decision) = decide(&fixture, *dialect, &row) else {
                continue;
            };
            compared += 1;
            let claudes = fixture.tool(row["tool"].as_str().unwrap(), &row["input"]);
            let input = format!("{} {}", row["tool"], row["input"]);
            let mut differences = dialect.differing_cases().iter();
            if decision != claudes.decision && !differences.any(|(text, _)| input.contains(text)) {
                wrong.push(format!("{}: {decision:?} for {row}", dialect.name()));
            }
        }
        let is_most = compared * 10 > corpus.lines().count() * 8;
        assert!(is_most, "{} words only {compared} rows", dialect.name());
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

/// None if the agent has no tool for the row.
fn decide(fixture: &Fixture, dialect: &dyn Dialect, row: &Value) -> Option<Decision> {
    let event = dialect.event(&json!({
        "hook_event_name": "PreToolUse",
        "session_id": "session-1",
        "tool_use_id": "call-1",
        "cwd": fixture.context.cwd,
        "tool_name": row["tool"],
        "tool_input": row["input"],
    }))?;
    let agent = Agent::named(dialect.name()).unwrap();
    let event = scout_agents::decode(agent, Some(event.to_string().as_bytes()));
    Some(match event.kind {
        EventKind::CallStart(tool_use) if tool_use.refusal.is_none() => {
            let verdict = fixture.engine.judge(&tool_use.call, &fixture.context);
            verdict.decision
        }
        _ => Decision::Deny,
    })
}
