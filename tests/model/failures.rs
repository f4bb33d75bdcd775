use serde_json::{Value, json};

use crate::mock::{Script, harmless, response};
use crate::{Guarded, LISTED, UNLISTED};

/// Then shows that the next answer counts again, which also keeps failures from adding up to a
/// pause.
#[track_caller]
fn assert_unavailable(guarded: &Guarded, script: Script, cause: &str) {
    guarded.mock.follow(script);
    guarded.bash(UNLISTED).is_unavailable(cause);
    assert_eq!(guarded.bash(LISTED).summary(), "allow unavailable");
    guarded.mock.answer(&harmless());
    assert_eq!(guarded.bash(UNLISTED).summary(), "allow relaxed");
}

#[test]
fn every_status_is_recorded_with_its_own_cause() {
    let guarded = Guarded::new();
    for (status, body, cause) in [
        (
            400,
            r#"{"detail":"Needs criteria"}"#,
            "HTTP 400: Bad Request (Needs criteria)",
        ),
        (
            400,
            r#"{"detail":{"error_type":"api_usage_error","message":"Unknown model: x"}}"#,
            "(Unknown model: x)",
        ),
        (
            400,
            r#"{"detail":{"error_type":"max_tokens_exceeded"}}"#,
            "(max_tokens_exceeded)",
        ),
        (
            401,
            r#"{"error":"Bad key"}"#,
            "HTTP 401: the key was refused (Bad key)",
        ),
        (
            402,
            r#"{"error":{"message":"No credit"}}"#,
            "HTTP 402: Payment Required (No credit)",
        ),
        (
            403,
            r#"{"message":"No permission"}"#,
            "HTTP 403: Forbidden (No permission)",
        ),
        (403, "<html>Blocked</html>", "HTTP 403: a firewall refused"),
        (408, "", "HTTP 408"),
        (413, "too big", "(too big)"),
        (415, "", "HTTP 415"),
        (
            422,
            r#"{"detail":[{"loc":["body","state"],"msg":"Field required","type":"missing"}]}"#,
            "(Field required)",
        ),
        (429, "", "HTTP 429: rate limit"),
        (500, &harmless().to_string(), "HTTP 500"),
        (503, &"x".repeat(100_000), "HTTP 503"),
        (529, "", "HTTP 529: overloaded"),
    ] {
        assert_unavailable(&guarded, Script::Send(response(status, "", body)), cause);
    }
}

#[test]
fn a_reply_with_any_bad_field_counts_for_nothing() {
    let guarded = Guarded::new();
    for (place, value) in [
        ("/model", Value::Null),
        ("/answers/effect/choice", json!(["read_only"])),
        ("/answers/effect/choice", json!({"read_only": null})),
        ("/answers/effect/choice", json!("harmless")),
        ("/answers/effect/confidence", json!(true)),
        ("/answers/effect/confidence", json!(1.5)),
        ("/answers/destructive/noul", json!(-0.1)),
        ("/answers/secret_exposure/noul", json!("0")),
        ("/answers/privilege", Value::Null),
        ("/answers", json!([])),
    ] {
        let mut reply = harmless();
        *reply.pointer_mut(place).unwrap() = value;
        let script = Script::Send(response(200, "", &reply.to_string()));
        assert_unavailable(&guarded, script, &format!("malformed reply: `{place}"));
    }
}

#[test]
fn a_broken_body_or_connection_still_gives_a_decision() {
    let guarded = Guarded::new();
    let whole = response(200, "", &harmless().to_string());
    for (script, cause) in [
        (Script::Send(response(200, "", "")), "not JSON"),
        (
            Script::Send(response(200, "", r#"{"model":NaN}"#)),
            "not JSON",
        ),
        (
            Script::Send(response(200, "", &"[".repeat(50_000))),
            "not JSON",
        ),
        (
            Script::Send(response(
                200,
                "",
                &format!("{}{}", harmless(), " ".repeat(1 << 20)),
            )),
            "too large",
        ),
        (
            Script::SendAndClose(whole.split_at(100).0.to_owned()),
            "truncated",
        ),
        (
            Script::SendAndClose("not HTTP\r\n\r\n".to_owned()),
            "connection failed",
        ),
        (Script::SendAndClose(String::new()), "connection failed"),
    ] {
        assert_unavailable(&guarded, script, cause);
    }
}

#[test]
fn one_deadline_covers_the_whole_reply() {
    let guarded = Guarded::new();
    guarded.configure(&json!({"timeout_seconds": 0.3}));
    guarded
        .mock
        .follow(Script::Drip(response(200, "", &harmless().to_string())));
    guarded
        .bash(UNLISTED)
        .is_unavailable("timeout: no whole answer within 300ms");
}

#[test]
fn a_command_too_long_for_the_service_is_not_sent() {
    let guarded = Guarded::new();
    guarded
        .bash(&format!("frobnicate {}", "abc ".repeat(8000)))
        .is_unavailable("over the limit of 30000 bytes");
    assert_eq!(guarded.mock.connections(), 0);
}
