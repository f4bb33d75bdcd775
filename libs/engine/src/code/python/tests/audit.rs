//! Checks the proof against the real Python.

use super::{ARGUMENTS, generator, predicted};
use crate::code::python::{library, shadow_of};
use serde::de::DeserializeOwned;
use std::io::{Seek, Write};
use std::process::Command;

const PROGRAMS: u64 = 4_000;

/// Runs a script of ours in a throwaway directory, and reads the JSON that it prints.
fn python<T: DeserializeOwned>(script: &str, input: &str) -> T {
    let tree = tempfile::tempdir().unwrap();
    let mut stdin = tempfile::tempfile().unwrap();
    stdin.write_all(input.as_bytes()).unwrap();
    stdin.rewind().unwrap();
    let output = Command::new("python3")
        .args(["-I", "-c", script])
        .args(&ARGUMENTS[1..])
        .current_dir(tree.path())
        .stdin(stdin)
        .output()
        .expect("this test needs python3");
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    serde_json::from_slice(&output.stdout).unwrap()
}

fn observed(programs: &[String]) -> Vec<Vec<String>> {
    python(
        include_str!("audit.py"),
        &serde_json::to_string(programs).unwrap(),
    )
}

#[test]
#[ignore = "needs python3"]
fn allowed_programs_touch_only_what_was_predicted() {
    let mut programs = Vec::new();
    let mut predictions = Vec::new();
    for seed in 0..PROGRAMS {
        let program = generator::program(&mut fastrand::Rng::with_seed(seed));
        if let Ok(prediction) = predicted(&program) {
            programs.push(program);
            predictions.push(prediction);
        }
    }
    let observations = observed(&programs);
    for ((program, prediction), events) in programs.iter().zip(&predictions).zip(&observations) {
        for event in events {
            assert!(
                prediction.contains(event),
                "`{event}` is not in {prediction:?}:\n{program}"
            );
        }
    }
    let active = observations
        .iter()
        .filter(|events| !events.is_empty())
        .count();
    println!(
        "{} programs were allowed, and {active} used a file",
        programs.len()
    );
    assert!(
        active as u64 > PROGRAMS / 10,
        "only {active} programs used a file"
    );
}

#[test]
#[ignore = "needs python3"]
fn the_audit_sees_what_a_refused_program_does() {
    let programs = [
        "import os; os.rename('a', 'b')",
        "list(map(open, 'a', 'w'))",
    ];
    assert_eq!(
        observed(&programs.map(str::to_owned)),
        [["os.rename"], ["write a"]]
    );
}

#[test]
#[ignore = "needs python3"]
fn no_variable_can_fall_back_to_a_builtin_that_acts() {
    let names: Vec<String> = python(
        "import builtins, json; print(json.dumps(dir(builtins)))",
        "",
    );
    assert!(names.contains(&"eval".to_owned()));
    for name in names {
        let is_constant = ["True", "False", "None"].contains(&name.as_str());
        let is_safe = library::is_harmless_builtin(&name) || !library::may_be_bound(&name);
        assert!(is_constant || is_safe, "{name}");
    }
}

#[test]
#[ignore = "needs python3"]
fn every_module_that_the_subset_brings_in_can_be_a_shadow() {
    let script = format!(
        "import sys\n\
        sought = []\n\
        sys.addaudithook(lambda event, arguments: event == 'import' and sought.append(arguments[0]))\n\
        for name in {:?}:\n  try: __import__(name)\n  except ImportError: pass\n\
        import datetime, json, traceback\n\
        datetime.datetime.strptime('1', '%d'), 'é'.encode('idna')\n\
        print(json.dumps(sought))",
        library::MEMBERS
            .iter()
            .map(|(module, _)| *module)
            .filter(|module| *module != "yaml")
            .collect::<Vec<_>>()
    );
    let sought: Vec<String> = python(&script, "");
    assert!(sought.contains(&"stringprep".to_owned()));
    for module in sought {
        let package = module.split('.').next().unwrap();
        assert!(shadow_of(&format!("{package}.py")).is_some(), "{module}");
    }
}
