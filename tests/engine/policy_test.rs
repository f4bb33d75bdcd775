use scout_testkit::Sandbox;
use serde_json::json;

#[test]
fn it_passes_when_every_example_gets_its_decision() {
    let sandbox = Sandbox::new();
    sandbox.write_policy(&json!({
        "blocked_shell_commands": ["sudo"],
        "examples": { "allow": ["ls"], "ask": ["pytest"], "deny": ["env sudo ls"] },
    }));
    sandbox
        .scout(&["policy", "test"])
        .ok()
        .says("3 examples passed");
}

#[test]
fn it_fails_on_a_mismatch_and_so_does_compile() {
    let sandbox = Sandbox::new();
    sandbox.write_policy(&json!({ "examples": { "allow": ["ls", "pytest -q"] } }));
    sandbox
        .scout(&["policy", "test"])
        .exits(1)
        .says("FAIL pytest -q")
        .says("expected allow, got ask")
        .says("1 of 2 examples");
    sandbox.scout(&["compile"]).exits(1).says("pytest -q");
}

#[test]
fn it_warns_of_a_rule_that_allows_anything_and_so_does_compile() {
    let sandbox = Sandbox::new();
    sandbox.write_policy(&json!({ "allowed_shell_commands": ["bash"] }));
    sandbox
        .scout(&["policy", "test"])
        .ok()
        .says("`bash` lets the agent run any code")
        .says("no `examples`");
    sandbox
        .scout(&["compile"])
        .ok()
        .says("`bash` lets the agent run any code");
}
