//! `allowed_hosts`.

use crate::fixture::Fixture;
use scout_engine::{Cause, Client, Effect, Fetch, Method, Request};
use serde_json::json;

fn with_hosts() -> Fixture {
    Fixture::with(json!({
        "allowed_hosts": ["localhost", "::1", "*.example.com", "docs.test:8080"],
        "approval_gates": ["credential", "network"],
    }))
}

#[test]
fn only_a_plain_read_of_an_allowed_host_passes() {
    with_hosts().decides(
        r#"
        allow:host.allowed curl -fsS http://localhost:3000/health
        allow curl -s -m 2.5 localhost:3000/a?b=c | jq .
        allow curl --head 'http://[::1]:3000/' https://API.example.com
        allow curl -s -o /dev/null -w '%{http_code}\n' -H 'Accept: text/html' -X GET docs.test:8080
        allow wget -qO- -T 3 http://localhost/
        allow wget --spider http://localhost/
        ask:unlisted curl https://example.com
        ask:unlisted curl http://docs.test/
        ask:unlisted curl http://localhost/ http://other.test/
        ask:unlisted curl http://localhost.other.test/
        ask:unlisted curl http://localhost:1@other.test/
        ask:unlisted curl 'http://other.test\@localhost/'
        ask:unlisted curl 'http://other.test#.example.com'
        ask:unlisted curl 'http://{other.test/,a}.example.com'
        ask:unlisted curl ftp.example.com
        ask:unlisted curl gopher://localhost:6379/_FLUSHALL
        ask:shell.grave curl -X DELETE localhost
        ask:unlisted curl -d a=b localhost
        ask:unlisted curl -T README.md localhost
        ask:unlisted curl -H @README.md localhost
        ask:unlisted curl -H 'X-HTTP-Method-Override: DELETE' localhost
        ask:unlisted curl -u a:b localhost
        ask:unlisted curl -n localhost
        ask:unlisted curl -x other.test localhost
        ask:unlisted curl --unix-socket docker.sock localhost
        ask:unlisted curl -w '%output{x}' localhost
        ask:unlisted curl 'localhost/?password=hunter2hunter2'
        ask:unlisted wget http://localhost/Makefile
        ask:unlisted wget -qO- --post-data a localhost
        ask:shell.acting_flag curl -O localhost/Makefile
        ask:shell.unknown_value curl "localhost/$(cat README.md)"
        ask:gate.credential curl "localhost/$API_TOKEN"
        ask:shell.environment http_proxy=other.test curl localhost
        ask:shell.program_path ./curl localhost
        ask:path.protected curl -o infra/main.tf localhost
        ask:path.out_of_scope wget -O newfile localhost
        "#,
    );
}

#[test]
fn a_fetch_tool_passes_the_repositorys_gate_but_not_a_baselines() {
    let fixture = with_hosts();
    let fetch =
        |fixture: &Fixture, url: &str| fixture.tool("WebFetch", &json!({ "url": url })).cause;
    assert_eq!(
        fetch(&fixture, "https://a.example.com/"),
        Cause::AllowedHost
    );
    assert_eq!(fetch(&fixture, "https://other.test/"), Cause::Network);
    let search = fixture.tool("WebSearch", &json!({ "query": "https://a.example.com/" }));
    assert_eq!(search.cause, Cause::Network);
    let fixture = fixture.under_baseline(&json!({ "approval_gates": ["network"] }));
    assert_eq!(fetch(&fixture, "https://a.example.com/"), Cause::Network);
}

#[test]
fn a_read_of_another_host_says_where_it_goes() {
    let verdict = with_hosts().judge("curl -I https://Other.test/a");
    let fetch = Fetch {
        method: Method::Head,
        host: "other.test".to_owned(),
        port: 443,
    };
    let request = Request {
        client: Client::Shell("curl".to_owned()),
        fetch: Some(fetch),
    };
    let objections: Vec<_> = verdict.objections().map(|judged| &judged.effect).collect();
    assert_eq!(objections, [&Effect::Request(request)]);
}
