use scout_testkit::run;
use serde_json::json;

use crate::mock::{Mock, Script, harmless, response};
use crate::{Guarded, KEY, UNLISTED};

#[test]
fn the_key_comes_from_each_calls_own_environment() {
    let mut guarded = Guarded::new();
    guarded.bash(UNLISTED);
    guarded.variables.clear();
    guarded
        .bash(UNLISTED)
        .is_unavailable("no key in the environment");
    guarded.variables = vec![
        ("TYPESAFE_API_KEY", "two\r\nlines".into()),
        ("TEAM_KEY", " second\n".into()),
    ];
    guarded.bash(UNLISTED).is_unavailable("not printable ASCII");
    guarded.configure(&json!({"key_env": "TEAM_KEY"}));
    guarded.bash(UNLISTED);
    let requests = guarded.mock.requests();
    assert_eq!(requests.len(), 2);
    assert!(
        requests[1]
            .head
            .contains("authorization: bearer second\r\n")
    );
}

#[test]
fn a_key_that_the_server_echoes_is_stored_nowhere() {
    let guarded = Guarded::new();
    let mut renamed = harmless();
    renamed["model"] = KEY.into();
    for text in [
        response(
            401,
            "",
            &json!({"detail": format!("{KEY} is unknown")}).to_string(),
        ),
        response(
            200,
            &format!("x-typesafe-request-id: {KEY}\r\n"),
            &harmless().to_string(),
        ),
        response(200, "", &renamed.to_string()),
    ] {
        guarded.mock.follow(Script::Send(text));
        assert!(
            guarded.bash(UNLISTED).receipt["decision_model"]
                .to_string()
                .contains("REDACTED")
        );
    }
    run(
        guarded
            .sandbox
            .command("grep")
            .args(["-r", KEY])
            .arg(&guarded.sandbox.home),
        "",
    )
    .exits(1);
}

#[test]
fn a_policy_cannot_send_claude_codes_own_key() {
    let mut guarded = Guarded::new();
    guarded.variables.push(("ANTHROPIC_API_KEY", KEY.into()));
    guarded.configure(&json!({"key_env": "ANTHROPIC_API_KEY"}));
    assert_eq!(guarded.bash(UNLISTED).summary(), "deny unconsulted");
    assert_eq!(guarded.mock.connections(), 0);
}

#[test]
fn the_users_base_url_overrides_the_policys() {
    let (mut guarded, own) = (Guarded::new(), Mock::start());
    guarded
        .variables
        .push(("TYPESAFE_BASE_URL", format!("{}/gateway/", own.url)));
    assert_eq!(guarded.bash(UNLISTED).summary(), "allow relaxed");
    assert!(
        own.requests()[0]
            .head
            .starts_with("post /gateway/v1/systemone ")
    );
    assert_eq!(guarded.mock.connections(), 0);
}

#[test]
fn a_refused_destination_is_named_in_the_receipt() {
    let guarded = Guarded::new();
    guarded.configure(&json!({"base_url": guarded.mock.url.replace("://", "://user@")}));
    guarded
        .bash(UNLISTED)
        .is_unavailable("the policy's `base_url` is refused");
    assert_eq!(guarded.mock.connections(), 0);
}

#[test]
fn neither_a_redirect_nor_a_proxy_takes_the_key_elsewhere() {
    let (mut guarded, elsewhere) = (Guarded::new(), Mock::start());
    guarded
        .variables
        .extend(["HTTP_PROXY", "ALL_PROXY"].map(|name| (name, elsewhere.url.clone())));
    for status in [302, 307] {
        guarded.mock.follow(Script::Send(response(
            status,
            &format!("location: {}/v1/systemone\r\n", elsewhere.url),
            "",
        )));
        guarded.bash(UNLISTED).is_unavailable("a redirect");
    }
    assert_eq!(elsewhere.connections(), 0);
}

/// Elsewhere the trust store is the system's keychain, which a test must not change.
#[cfg(target_os = "linux")]
#[test]
fn tls_needs_a_trusted_certificate_for_the_right_name() {
    let trusting = |mock, authority: &str| {
        let mut guarded = Guarded::by(mock);
        guarded.sandbox.write("authority.pem", authority);
        guarded.variables.push((
            "SSL_CERT_FILE",
            guarded.sandbox.path("authority.pem").display().to_string(),
        ));
        guarded
    };
    let (mock, authority) = Mock::start_tls("localhost");
    let guarded = trusting(mock, &authority);
    assert_eq!(
        [(); 3].map(|()| guarded.bash(UNLISTED).summary()),
        ["allow relaxed"; 3]
    );
    assert_eq!(guarded.mock.connections(), 1);

    let (misnamed, its_authority) = Mock::start_tls("other.test");
    for guarded in [
        trusting(Mock::start_tls("localhost").0, &authority),
        trusting(misnamed, &its_authority),
    ] {
        guarded.bash(UNLISTED).is_unavailable("certificate");
        assert!(guarded.mock.requests().is_empty());
    }
}
