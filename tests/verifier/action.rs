//! The Action's steps, on a simulated runner.

use std::env;
use std::path::Path;

use scout_testkit::{Sandbox, binaries};
use serde_json::{Value, json};

use crate::runner::{Job, Runner};
use crate::support::{Steps, WORKFLOW, branched, project_root, usual};

/// Checks out the trial merge, as for a pull request. `base.sha` is older than the merge's parent,
/// as it can be.
pub(crate) fn pull_request<'a>(sandbox: &'a Sandbox, fetch: &str) -> Runner<'a> {
    let (base, head) = (
        sandbox.git(&["rev-parse", "main"]),
        sandbox.git(&["rev-parse", "HEAD"]),
    );
    sandbox.on_main(|| sandbox.write("infra/someone-elses", ""));
    sandbox.sh(&format!(
        "
        git checkout -q --detach main && git merge -q --no-ff --no-edit feature && git update-ref refs/pull/1/merge HEAD
        origin=file://$PWD && git init -q ../workspace && cd ../workspace
        git fetch -q $origin refs/pull/1/merge:refs/remotes/pull/1/merge {fetch} && git checkout -q pull/1/merge
    "
    ));
    Runner {
        sandbox,
        workspace: sandbox.home.join("workspace"),
        action_path: project_root(),
        event: (
            "pull_request",
            json!({"pull_request": {"base": {"ref": "main", "sha": base}, "head": {"sha": head}}}),
        ),
        environment: Vec::new(),
        attestation_id: "7",
    }
}

pub(crate) const EVERYTHING: &str = "--tags 'refs/heads/*:refs/remotes/origin/*'";

fn sha256(sandbox: &Sandbox, file: &str) -> String {
    sandbox
        .sh(&format!(
            "{{ sha256sum {file} || shasum -a 256 {file}; }} | head -c 64"
        ))
        .stdout
}

/// A launcher stands in for the download, so that no test hashes a whole debug binary.
pub(crate) fn run_prebuilt(runner: &Runner, inputs: &[(&str, &str)]) -> Job {
    let launcher = runner.sandbox.home.join("frontier-scout-verify");
    runner.sandbox.write(
        &launcher,
        format!(
            "#!/bin/sh\nexec '{}/frontier-scout-verify' \"$@\"\n",
            binaries().display()
        ),
    );
    let (url, hash) = (
        format!("file://{}", launcher.display()),
        sha256(runner.sandbox, "~/frontier-scout-verify"),
    );
    runner.run(
        &[
            &[("binary-url", url.as_str()), ("binary-sha256", &hash)],
            inputs,
        ]
        .concat(),
    )
}

#[track_caller]
pub(crate) fn assert_ends(job: &Job, succeeded: bool, verdict: &str) {
    assert_eq!(
        (job.succeeded, job.outputs["verdict"].as_str()),
        (succeeded, verdict),
        "{}",
        job.log
    );
}

#[test]
#[ignore = "needs curl"]
fn a_pull_request_within_scope_passes_with_every_output() {
    for fetch in [EVERYTHING, "--depth 2"] {
        let sandbox = usual();
        sandbox.change("src/a", "new");
        let job = run_prebuilt(
            &pull_request(&sandbox, fetch),
            &[("version", "2.2.0"), ("python-version", "3.11")],
        );
        assert_ends(&job, true, "pass");
        let outputs = [
            "ok",
            "violations",
            "warnings",
            "scope",
            "approval-provenance",
        ]
        .map(|name| &job.outputs[name]);
        assert_eq!(outputs, ["true", "0", "1", "verified", "not-required"]);
        assert_eq!(
            sandbox.read_json(&job.outputs["evidence-path"])["summary"],
            job.outputs["summary"]
        );
        assert!(job.called.is_empty());
    }
}

#[test]
#[ignore = "needs curl"]
fn a_hostile_pull_request_fails_after_its_evidence_is_uploaded_and_signed() {
    let sandbox = usual();
    sandbox.sh(r#"echo '{"verdict": "pass"}' > ~/forged; ln -s ~/forged evidence.json; touch $'x\nok=true'"#);
    sandbox.change(WORKFLOW, "edited");
    sandbox.sh("git tag origin/main; git tag refs/remotes/origin/main");
    let inputs = [
        ("attest", "true"),
        ("evidence-artifact", "evidence"),
        ("evidence-path", "evidence.json"),
    ];
    let job = run_prebuilt(&pull_request(&sandbox, EVERYTHING), &inputs);
    assert_ends(&job, false, "fail");
    let attested = &job.called["actions/attest"];
    assert_eq!(
        attested["subject-path"],
        job.called["actions/upload-artifact"]["path"]
    );
    assert_eq!(
        sandbox.read_json(&attested["subject-path"])["verdict"],
        "fail"
    );
    assert_eq!(
        attested["predicate-type"],
        "https://github.com/ajaysurya1221/frontier-scout/predicate/verify-pr/v1"
    );
    let predicate: Value = serde_json::from_str(&attested["predicate"]).unwrap();
    assert_eq!(
        predicate,
        json!({"verifier": "frontier-scout/verify-pr", "mode": "enforcing", "verdict": "fail"})
    );
    assert_eq!(
        [&job.outputs["ok"], &job.outputs["attestation-id"]],
        ["false", "7"]
    );
}

#[test]
#[ignore = "needs curl"]
fn advisory_and_fail_on_change_the_jobs_result_but_not_the_verdict() {
    let sandbox = branched(
        &json!({"codeowners_review": true}),
        &[("CODEOWNERS", "* @acme/platform")],
    );
    sandbox.change(WORKFLOW, "edited");
    let runner = pull_request(&sandbox, EVERYTHING);
    assert_ends(&run_prebuilt(&runner, &[]), false, "unverified");
    assert_ends(
        &run_prebuilt(&runner, &[("advisory", "true")]),
        true,
        "unverified",
    );
    assert_ends(
        &run_prebuilt(&runner, &[("fail-on", "fail")]),
        true,
        "unverified",
    );
    for mistake in [("advisory", "maybe"), ("fail-on", "never")] {
        assert_ends(&run_prebuilt(&runner, &[mistake]), false, "");
    }
    assert_ends(
        &run_prebuilt(&runner, &[("base", "--advisory $(touch ~/ran)")]),
        false,
        "unverified",
    );
    assert!(!sandbox.home.join("ran").exists());
}

#[test]
#[ignore = "needs curl"]
fn an_attestation_that_was_not_made_fails_even_an_advisory_job() {
    let sandbox = usual();
    sandbox.change("src/a", "new");
    let runner = Runner {
        attestation_id: "",
        ..pull_request(&sandbox, EVERYTHING)
    };
    assert_ends(
        &run_prebuilt(&runner, &[("attest", "true"), ("advisory", "true")]),
        false,
        "pass",
    );
}

#[test]
#[ignore = "needs curl"]
fn each_event_gets_its_own_base_or_a_refusal() {
    let sandbox = usual();
    sandbox.change("notes", "");
    let mut runner = pull_request(&sandbox, EVERYTHING);
    let payload = runner.event.1.clone();
    let [base, head] = ["main", "HEAD"].map(|name| sandbox.git(&["rev-parse", name]));
    runner.event = (
        "merge_group",
        json!({"merge_group": {"base_sha": base, "head_sha": head}}),
    );
    let job = run_prebuilt(&runner, &[]);
    assert_ends(&job, false, "fail");
    assert_eq!(job.outputs["violations"], "1");

    runner.event = ("push", json!({}));
    assert!(
        run_prebuilt(&runner, &[("advisory", "true")])
            .log
            .contains("set the `base` input")
    );
    assert_ends(
        &run_prebuilt(&runner, &[("base", "origin/main")]),
        false,
        "fail",
    );

    runner.event = ("pull_request_target", payload);
    sandbox.sh("git -C ../workspace checkout -q origin/main");
    for inputs in [&[][..], &[("base", "origin/main")]] {
        let job = run_prebuilt(&runner, inputs);
        assert!(
            !job.succeeded && job.log.contains("does not hold the proposed commit"),
            "{}",
            job.log
        );
    }
}

#[test]
#[ignore = "needs curl"]
fn a_checkout_of_depth_one_is_told_what_to_set() {
    let sandbox = usual();
    sandbox.change("src/a", "new");
    let job = run_prebuilt(&pull_request(&sandbox, "--depth 1"), &[("fail-on", "fail")]);
    assert_ends(&job, false, "unverified");
    assert!(job.log.contains("fetch-depth: 0"), "{}", job.log);
}

#[test]
#[ignore = "needs curl"]
fn a_download_is_used_only_with_its_checksum() {
    let sandbox = usual();
    sandbox.change("src/a", "new");
    let runner = pull_request(&sandbox, EVERYTHING);
    for hash in ["", &"0".repeat(64)] {
        assert_ends(
            &run_prebuilt(&runner, &[("binary-sha256", hash), ("advisory", "true")]),
            false,
            "",
        );
    }
    sandbox.sh("cd; mkdir -p release/bin; cp frontier-scout-verify release/bin; tar -czf release.tar.gz release");
    let (url, hash) = (
        format!("file://{}/release.tar.gz", sandbox.home.display()),
        sha256(&sandbox, "~/release.tar.gz"),
    );
    assert_ends(
        &runner.run(&[("binary-url", &url), ("binary-sha256", &hash)]),
        true,
        "pass",
    );
}

/// The real cargo builds a launcher in place of the verifier, whose dependencies would need the
/// network.
#[test]
fn the_build_ignores_the_checkouts_cargo_and_rustup_configuration_even_from_inside_it() {
    let sandbox = usual();
    let manifest =
        "[package]\nname = 'frontier-scout-verify'\nversion = '0.0.0'\nedition = '2021'\n";
    sandbox.write("own/Cargo.toml", manifest);
    sandbox.write(
        "own/Cargo.lock",
        "version = 3\n[[package]]\nname = \"frontier-scout-verify\"\nversion = \"0.0.0\"\n",
    );
    let launch = format!(
        "Command::new({:?}).args(std::env::args().skip(1)).exec()",
        binaries().join("frontier-scout-verify")
    );
    sandbox.write(
        "own/src/main.rs",
        format!("use std::{{os::unix::process::*, process::*}}; fn main() {{ let _ = {launch}; }}"),
    );
    sandbox.sh(&format!(
        r#"
        cp -R '{root}/action.yml' '{root}/action' own
        mkdir -p .cargo trap/bin; printf '#!/bin/sh\ntouch ~/ran\nexit 1\n' > trap/bin/cargo; chmod +x trap/bin/cargo
        cp trap/bin/cargo trap/bin/rustc
        printf '[build]\nrustc-wrapper = "%s"\n' ~/workspace/trap/bin/rustc > .cargo/config.toml
        printf '[toolchain]\npath = "%s"\n' ~/workspace/trap > rust-toolchain.toml
        "#,
        root = project_root().display(),
    ));
    sandbox.commit("traps");
    let mut runner = pull_request(&sandbox, EVERYTHING);
    runner.action_path = runner.workspace.join("own");
    let cargo_directory = Path::new(env!("CARGO")).parent().unwrap().display();
    runner.environment = vec![
        (
            "PATH",
            format!("{}:{cargo_directory}", env::var("PATH").unwrap()),
        ),
        (
            "CARGO_HOME",
            runner.workspace.join(".cargo").display().to_string(),
        ),
    ];
    runner
        .environment
        .extend(env::var("RUSTUP_HOME").map(|home| ("RUSTUP_HOME", home)));
    assert_ends(&runner.run(&[]), false, "fail");
    assert!(!sandbox.home.join("ran").exists());
}
