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
use crate::support::{Steps, WORKFLOW, branched, findings};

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
            } else if request.contains("/issues/") {
                (200, &json!([]))
            } else {
                (200, &pull)
            };
            write!(stream, "HTTP/1.0 {status} -\r\n\r\n{body}").unwrap();
        }
    });
}

#[test]
#[ignore = "needs curl and jq"]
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

#[test]
#[ignore = "needs curl and jq"]
fn a_layer_of_a_stack_is_judged_by_the_trunks_policy_and_for_its_own_changes() {
    // The simulated pull request always targets `main`, which here is the layer below.
    let sandbox = branched(&json!({}), &[]);
    sandbox.git(&["branch", "trunk", "main"]);
    sandbox.on_main(|| sandbox.lock(&json!({"allowed_file_globs": ["**"]})));
    sandbox.git(&["merge", "-q", "main"]);
    sandbox.write(WORKFLOW, "bumped");
    let head = sandbox.commit("bump");
    let mut runner = pull_request(&sandbox, EVERYTHING);
    assert_ends(&run_prebuilt(&runner, &[]), true, "pass");

    let mut stacked = pull(&head);
    stacked["stack"] = json!({"base": {"ref": "trunk"}});
    serve(&mut runner, stacked, json!([]));
    let job = run_prebuilt(&runner, &[TOKEN]);
    assert_ends(&job, false, "fail");
    let evidence = sandbox.read_json(&job.outputs["evidence-path"]);
    assert_eq!(
        findings(&evidence, "PROTECTED_NO_RECEIPT", "path"),
        [WORKFLOW]
    );
    assert_eq!(evidence["checked_files"], 1);
}

#[test]
#[ignore = "needs curl"]
fn editing_a_merged_pull_request_fails_no_job_and_claims_nothing() {
    let sandbox = branched(&json!({}), &[]);
    sandbox.change("src/a", "new");
    let mut runner = pull_request(&sandbox, EVERYTHING);
    sandbox.sh("cd ../workspace && git checkout -q origin/main");
    runner.event.1["action"] = "edited".into();
    runner.event.1["pull_request"]["merged_at"] = "2026-01-01T10:00:00Z".into();
    let job = run_prebuilt(&runner, &[]);
    assert_ends(&job, true, "unverified");
    assert!(job.log.contains("already merged"), "{}", job.log);
}
