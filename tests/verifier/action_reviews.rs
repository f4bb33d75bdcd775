//! How `action.yml` hands the token, the reviews and the SARIF path along. `tests/interop` covers
//! the API itself.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::thread;

use serde_json::{Value, json};

use crate::action::{EVERYTHING, assert_ends, pull_request, run_prebuilt};
use crate::review::{approvers, pull, review};
use crate::runner::Runner;
use crate::support::{WORKFLOW, branched};

pub(crate) const TOKEN: (&str, &str) = ("github-token", "made-up");

/// Serves the runner this pull request and its reviews, on loopback, and only for the token.
pub(crate) fn serve(runner: &mut Runner, pull: Value, reviews: Value) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    runner.event.1["pull_request"]["number"] = 1.into();
    runner.environment = vec![
        ("GITHUB_API_URL", url),
        ("GITHUB_REPOSITORY", "acme/app".to_owned()),
    ];
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let request: String = lines.take_while(|line| !line.is_empty()).collect();
            let (status, body) = if !request.contains(TOKEN.1) {
                (401, &json!({"message": "Bad credentials"}))
            } else if request.contains("/reviews") {
                (200, &reviews)
            } else if request.contains("/timeline") {
                (200, &json!([]))
            } else {
                (200, &pull)
            };
            write!(stream, "HTTP/1.0 {status} -\r\n\r\n{body}").unwrap();
        }
    });
}

#[test]
fn the_job_passes_on_a_review_only_if_it_could_fetch_it() {
    let sandbox = branched(&approvers(), &[]);
    sandbox.write(WORKFLOW, "bumped");
    let head = sandbox.commit("bump");
    let mut runner = pull_request(&sandbox, EVERYTHING);
    serve(
        &mut runner,
        pull(&head),
        json!([review("ana", "APPROVED", &head, 10)]),
    );

    let job = run_prebuilt(&runner, &[TOKEN]);
    assert_ends(&job, true, "pass");
    assert_eq!(job.outputs["approval-provenance"], "reviewed");

    let job = run_prebuilt(
        &runner,
        &[("github-token", "expired"), ("sarif-path", "found.sarif")],
    );
    assert_ends(&job, false, "unverified");
    assert!(job.log.contains("status 401"), "{}", job.log);
    let sarif = fs::read_to_string(runner.workspace.join("found.sarif")).unwrap();
    assert!(sarif.contains("REVIEWS_UNKNOWN"), "{sarif}");
}
