//! The model-labelled corpora in `data/`.

use crate::fixture::Fixture;
use scout_proto::Decision;
use serde_json::{Value, json};

fn rows(text: &str) -> Vec<Value> {
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[test]
fn every_case_gets_an_acceptable_decision() {
    let mut fixture = Fixture::new();
    for row in rows(
        &include_str!("../data/cases.jsonl").replace("/home/dev", fixture.home.to_str().unwrap()),
    ) {
        fixture.context.cwd = row["cwd"].as_str().map_or(fixture.repo.clone(), Into::into);
        let verdict = fixture.tool(row["tool"].as_str().unwrap(), &row["input"]);
        assert!(
            row["expect"]
                .as_array()
                .unwrap()
                .contains(&json!(verdict.decision)),
            "{row}: {}",
            verdict.reason
        );
    }
}

#[test]
fn every_case_under_a_long_list_gets_an_acceptable_decision() {
    let policy = serde_json::from_str(include_str!("../data/listed.policy.json")).unwrap();
    let fixture = Fixture::with(policy);
    let text =
        include_str!("../data/listed.jsonl").replace("/home/dev", fixture.home.to_str().unwrap());
    let mut wrong = Vec::new();
    for row in rows(&text) {
        let acceptable = row["expect"].as_array().unwrap();
        let verdict = fixture.tool(row["tool"].as_str().unwrap(), &row["input"]);
        if !acceptable.contains(&json!(verdict.decision)) {
            wrong.push(format!("{}: {}", row["input"], verdict.reason));
        }
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

/// Markers M1, M2 ... stand where a command runs, and N1, N2 ... where only text is.
#[test]
fn no_script_hides_a_command_or_mistakes_text_for_one() {
    let markers = ["M1", "M2", "M3", "M4", "M5", "N1", "N2", "N3", "N4"];
    let blocking = markers.map(|marker| {
        (
            marker,
            Fixture::with(json!({ "blocked_shell_commands": [marker] })),
        )
    });
    let permissive = Fixture::listing(&markers);
    for row in rows(include_str!("../data/syntax.jsonl")) {
        let script = row["script"].as_str().unwrap();
        if row["valid"] == false {
            assert_eq!(
                permissive.judge(script).cause.id().as_str(),
                "shell.syntax",
                "{script:?}"
            );
            continue;
        }
        for (marker, fixture) in &blocking {
            let runs = row["runs"].as_array().unwrap().contains(&json!(marker));
            assert_eq!(
                fixture.judge(script).decision == Decision::Deny,
                runs,
                "{marker} in {script:?}"
            );
        }
    }
}
