//! What becomes of a secret in a call's output.

use scout_testkit::{Ran, Sandbox};
use serde_json::{Value, json};

use crate::{bash_event, finished, merged, policy, policy_with, user_message};

const VALUE: &str = "k9-Zq41-vv/p0";
const MASK: &str = "[masked by Frontier Scout: API_KEY]";

fn with_secrets(policy: &Value) -> Sandbox {
    let sandbox = Sandbox::guarded(policy);
    sandbox.write(".gitignore", ".env\nlocal/\n");
    sandbox.write(".env", format!("export API_KEY=\"{VALUE}\" # live\r\n"));
    sandbox
}

/// Judges a command, and reports that it printed this.
fn prints(sandbox: &Sandbox, command: &str, stdout: &str) -> Ran {
    let call = bash_event(sandbox, command);
    sandbox.hook(&call).ok();
    let response = json!({"stdout": stdout, "stderr": "", "interrupted": false});
    sandbox.hook(&finished(&call, &response)).ok()
}

fn replacement(ran: &Ran) -> Value {
    ran.json()["hookSpecificOutput"]["updatedToolOutput"].clone()
}

#[track_caller]
fn assert_noted(sandbox: &Sandbox, outcome: &str) {
    let receipts = sandbox.receipts();
    let noted = json!([{"name": "API_KEY", "file": ".env", "outcome": outcome}]);
    assert_eq!(receipts.last().unwrap()["secrets"], noted);
    assert!(!json!(receipts).to_string().contains(VALUE));
}

#[test]
fn a_value_is_masked_and_the_user_is_told() {
    let sandbox = with_secrets(&policy());
    for filler in [String::new(), "a line of output\n".repeat(70_000)] {
        let ran = prints(
            &sandbox,
            "make test",
            &format!("{filler}key={VALUE}, again {VALUE}"),
        );
        let stdout = format!("{filler}key={MASK}, again {MASK}");
        assert!(replacement(&ran) == json!({"stdout": stdout, "stderr": "", "interrupted": false}));
        assert!(user_message(&ran).contains("masked `API_KEY` from `.env`"));
        assert_noted(&sandbox, "masked");
    }
}

#[test]
fn what_a_person_agreed_to_show_is_shown() {
    let sandbox = with_secrets(&policy());
    assert_eq!(prints(&sandbox, "cat .env", VALUE).stdout, "");
    assert_noted(&sandbox, "approved");
    // This prompt said nothing of a secret.
    assert_eq!(
        replacement(&prints(&sandbox, "make other", VALUE))["stdout"],
        MASK
    );
}

#[test]
fn output_that_cannot_be_masked_is_reported_as_exposed() {
    let sandbox = with_secrets(&policy());
    let call = bash_event(&sandbox, "make test");
    sandbox.hook(&call).ok();
    let failure =
        json!({"hook_event_name": "PostToolUseFailure", "error": format!("Exit code 2\n{VALUE}")});
    let ran = sandbox.hook(&merged(call, &failure)).ok();
    assert!(user_message(&ran).contains("the model has seen `API_KEY` from `.env`"));
    assert!(!ran.stdout.contains(VALUE));
    assert_noted(&sandbox, "exposed");
}

#[test]
fn observe_mode_only_tells() {
    let sandbox = with_secrets(&policy_with(&json!({"mode": "observe"})));
    let ran = prints(&sandbox, "make test", VALUE);
    assert_eq!(ran.json().get("hookSpecificOutput"), None);
    assert_noted(&sandbox, "exposed");
}

#[test]
fn values_come_from_every_kind_of_secret_file() {
    let sandbox = with_secrets(&policy());
    let hex = "9f86d081884c7d659a2feaa0c55ad015";
    for (file, text, printed) in [
        (
            ".env",
            "DATABASE_URL=postgres://app:s3cr3t@db/app",
            ":s3cr3t@",
        ),
        (".env", "DB_PASSWORD=p;a&ss w0rd", "p;a&ss w0rd"),
        (
            ".npmrc",
            "//npm.acme.dev/:_authToken=t0k-3n-Zq41",
            "t0k-3n-Zq41",
        ),
        (
            ".netrc",
            "machine h login me password h7Gq-2pLx",
            "h7Gq-2pLx",
        ),
        ("local/master.key", hex, hex),
        (
            "local/app.json",
            r#"{"a":{"clientSecret":"q\"7Gq-2pLx"}}"#,
            "q\"7Gq-2pLx",
        ),
        (
            "local/app.yml",
            "db:\n  password: 'Tr0ub4dor-horse9'",
            "Tr0ub4dor-horse9",
        ),
    ] {
        sandbox.write(file, format!("{text}\n"));
        let ran = prints(&sandbox, "make test", &format!("<{printed}>"));
        let masked = replacement(&ran)["stdout"].to_string();
        assert!(
            masked.starts_with("\"<[masked") && masked.ends_with("]>\""),
            "{text}: {masked}"
        );
        assert!(user_message(&ran).contains(file), "{text}");
    }
}

#[test]
fn short_commonplace_and_public_values_are_left_alone() {
    let sandbox = with_secrets(&policy());
    let settings = "PORT=3000\nNODE_ENV=development\nAPP_NAME=acme-shop-2\nDB_PASSWORD=postgres\n\
        BASE_URL=http://localhost:3000\nPIN_SECRET=1234\nAPI_KEY=your-key-here\n\
        JWT_SECRET=dev-secret-key\nSSH_KEY=/home/me/.ssh/id_ed25519\nTOKEN=from-the-t3mplate\n\
        TENANT_ID=9f86d081884c7d659a2feaa0c55ad015\nDB_URL=postgres://app:app@db/app\n";
    sandbox.write(".env", settings);
    sandbox.write(".env.example", "TOKEN=from-the-t3mplate\n");
    assert_eq!(prints(&sandbox, "make test", settings).stdout, "");
}

#[test]
fn the_agents_own_deny_rules_name_secrets() {
    let sandbox = with_secrets(&policy());
    sandbox.write("data/customers.csv", "Ada\n");
    assert_eq!(sandbox.bash("grep -r Ada .").decision(), "allow");
    let settings = json!({"permissions": {"deny": ["Read(./data/**)"]}});
    sandbox.write(".claude/settings.local.json", settings.to_string());
    assert_eq!(sandbox.bash("grep -r Ada .").decision(), "ask");
    assert_eq!(sandbox.bash("grep -r Grace .").decision(), "allow");
}
