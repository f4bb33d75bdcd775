use std::thread;

use scout_testkit::eventually;
use serde_json::json;

use crate::mock::{Script, harmless, response};
use crate::{Guarded, UNLISTED};

#[test]
fn one_connection_serves_many_calls_and_a_closed_one_is_replaced() {
    let guarded = Guarded::new();
    assert_eq!(
        [(); 4].map(|()| guarded.bash(UNLISTED).summary()),
        ["allow relaxed"; 4]
    );
    assert_eq!(guarded.mock.connections(), 1);
    guarded.mock.follow(Script::SendAndClose(response(
        200,
        "",
        &harmless().to_string(),
    )));
    assert_eq!(
        [(); 2].map(|()| guarded.bash(UNLISTED).summary()),
        ["allow relaxed"; 2]
    );
}

#[test]
fn three_failures_in_a_row_begin_a_pause() {
    let guarded = Guarded::new();
    guarded.mock.follow(Script::Send(response(503, "", "")));
    (0..3).for_each(|_| guarded.bash(UNLISTED).is_unavailable("HTTP 503"));
    guarded.bash(UNLISTED).is_unavailable("paused");
    assert_eq!(guarded.mock.requests().len(), 3);
}

#[test]
fn commands_that_the_firewall_refuses_begin_none() {
    let guarded = Guarded::new();
    guarded
        .mock
        .follow(Script::Send(response(403, "", "<html>")));
    (0..5).for_each(|_| guarded.bash(UNLISTED).is_unavailable("firewall"));
    assert_eq!(guarded.mock.requests().len(), 5);
}

#[test]
fn retry_after_is_obeyed_in_each_spelling() {
    for header in [
        "retry-after: 300",
        "retry-after-ms: 300000",
        "retry-after: Fri, 01 Jan 2100 00:00:00 GMT",
    ] {
        let guarded = Guarded::new();
        guarded
            .mock
            .follow(Script::Send(response(429, &format!("{header}\r\n"), "")));
        guarded.bash(UNLISTED).is_unavailable("HTTP 429");
        guarded.bash(UNLISTED).is_unavailable("paused");
        assert_eq!(guarded.mock.requests().len(), 1);
    }
}

#[test]
fn a_pause_ends_and_milliseconds_outrank_seconds() {
    let guarded = Guarded::new();
    guarded.mock.follow(Script::Send(response(
        429,
        "retry-after: 600\r\nretry-after-ms: 50\r\n",
        "",
    )));
    guarded.bash(UNLISTED).is_unavailable("HTTP 429");
    guarded.mock.answer(&harmless());
    eventually("the model was asked again", || {
        guarded.bash(UNLISTED).decision == "allow"
    });
}

#[test]
fn a_slow_answer_holds_up_no_other_call() {
    let guarded = Guarded::new();
    guarded.mock.follow(Script::Hold);
    thread::scope(|scope| {
        let slow = [(); 2].map(|()| scope.spawn(|| guarded.bash(UNLISTED).summary()));
        eventually("both requests were under way", || {
            guarded.mock.requests().len() == 2
        });
        assert_eq!(
            guarded
                .call("Write", &json!({"file_path": "src/a"}))
                .decision,
            "allow"
        );
        guarded.mock.answer(&harmless());
        assert_eq!(slow.map(|call| call.join().unwrap()), ["allow relaxed"; 2]);
    });
}
