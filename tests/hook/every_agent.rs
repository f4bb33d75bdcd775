//! Runs this suite again through each other agent's adapter.

use std::env;
use std::process::Command;

use scout_testkit::dialect::{AGENT_VARIABLE, DIALECTS, differing_tests};
use scout_testkit::run;

/// The parts in which an adapter has most to do. The switch runs them all.
const PARTS: [&str; 6] = [
    "events::",
    "mcp::",
    "required_checks::",
    "turn::approvals::",
    "turn::reporting::",
    "undo::saving::for_any_agent",
];

#[test]
fn the_core_of_the_suite_holds_through_each_adapter() {
    let suite = || Command::new(env::current_exe().unwrap());
    let tests = run(suite().arg("--list"), "").ok().stdout;
    for part in PARTS {
        assert!(
            tests.lines().any(|test| test.starts_with(part)),
            "no test is in {part}"
        );
    }
    for dialect in DIALECTS {
        let mut again = suite();
        again.env(AGENT_VARIABLE, dialect.name()).args(PARTS);
        for start in differing_tests(*dialect) {
            let exists = tests.lines().any(|test| test.starts_with(start));
            assert!(exists, "{} names no test: {start}", dialect.name());
            again.args(["--skip", start]);
        }
        let ran = run(&mut again, "");
        assert_eq!(ran.code, 0, "{}: {}", dialect.name(), ran.stdout);
    }
}
