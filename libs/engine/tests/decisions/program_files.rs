//! The examples in `libs/engine/programs/*.toml`.

use crate::fixture::Fixture;
use scout_engine::Cause;
use scout_proto::Decision;
use serde::Deserialize;
use serde_json::json;
use std::fs;

#[derive(Deserialize)]
pub(crate) struct File {
    names: String,
    #[serde(default)]
    pub examples: Examples,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Examples {
    /// Allowed with nothing listed.
    pub known: Vec<String>,
    /// Allowed once the file's programs are listed, and not before.
    pub covered: Vec<String>,
    /// These ask even then.
    pub asks: Vec<String>,
    /// So do these, and as grave uses.
    pub grave: Vec<String>,
}

pub(crate) fn files() -> Vec<File> {
    let directory = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/programs")).unwrap();
    let texts = directory.map(|entry| fs::read_to_string(entry.unwrap().path()).unwrap());
    texts.map(|text| toml::from_str(&text).unwrap()).collect()
}

/// A policy that lists these commands, and blocks none.
pub(crate) fn listing(commands: &[&str]) -> Fixture {
    Fixture::with(json!({ "allowed_shell_commands": commands, "blocked_shell_commands": [] }))
}

#[test]
fn each_example_gets_its_decision() {
    let unlisted = listing(&[]);
    let (mut wrong, mut count) = (Vec::new(), 0);
    for File { names, examples } in files() {
        let listed = listing(&names.split_whitespace().collect::<Vec<_>>());
        let expectations = [
            (&examples.known, &unlisted, Decision::Allow),
            (&examples.covered, &unlisted, Decision::Ask),
            (&examples.covered, &listed, Decision::Allow),
            (&examples.asks, &listed, Decision::Ask),
            (&examples.grave, &listed, Decision::Ask),
        ];
        for command in examples.asks.iter().chain(&examples.grave) {
            let verdict = listed.judge(command);
            let is_grave = verdict.objections().any(|it| it.cause == Cause::Grave);
            if is_grave != examples.grave.contains(command) {
                wrong.push(format!(
                    "{command}\n    is in the wrong list: {}",
                    verdict.reason
                ));
            }
        }
        for (commands, fixture, expected) in expectations {
            for command in commands {
                let verdict = fixture.judge(command);
                count += 1;
                if verdict.decision != expected {
                    wrong.push(format!(
                        "{command}\n    not {expected:?}: {}",
                        verdict.reason
                    ));
                }
            }
        }
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
    assert!(count > 0);
}
