//! Runs the cases of `matrix.sh`.

use std::thread;

use scout_testkit::{Sandbox, run};

use crate::support::{Steps, outcome, project_root};

fn script(sandbox: &Sandbox, case: Option<&str>) -> String {
    run(
        sandbox
            .command("bash")
            .arg(project_root().join("tests/verifier/matrix.sh"))
            .args(case),
        "",
    )
    .ok()
    .stdout
}

fn mismatch(case: &str) -> Option<String> {
    let sandbox = Sandbox::new();
    let printed = script(&sandbox, Some(case));
    let values = |key| {
        printed
            .lines()
            .filter_map(move |line| line.strip_prefix(key))
    };
    let mut expected: Vec<_> = values("expect ").next().expect(case).split(' ').collect();
    expected[1..].sort_unstable();
    let arguments: Vec<_> = values("argument ").collect();
    let evidence = sandbox.evidence(&arguments);
    let should_succeed = expected[0] == "pass" || arguments.contains(&"--advisory");
    let is_right = outcome(&evidence) == expected.join(" ") && evidence["ok"] == should_succeed;
    (!is_right).then(|| {
        format!(
            "{case}: expected {expected:?}, got {:#}",
            evidence["findings"]
        )
    })
}

#[test]
fn every_case_gets_its_verdict_and_codes() {
    let listing = script(&Sandbox::new(), None);
    let cases: Vec<_> = listing.lines().collect();
    assert!(!cases.is_empty());
    let mismatches: Vec<_> = thread::scope(|scope| {
        let check = |share: &[&str]| {
            share
                .iter()
                .copied()
                .filter_map(mismatch)
                .collect::<Vec<_>>()
        };
        let shares: Vec<_> = cases
            .chunks(cases.len().div_ceil(4))
            .map(|it| scope.spawn(move || check(it)))
            .collect();
        shares
            .into_iter()
            .flat_map(|share| share.join().unwrap())
            .collect()
    });
    assert!(mismatches.is_empty(), "{}", mismatches.join("\n"));
}
