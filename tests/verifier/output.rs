//! The report, the annotations, the step summary and the evidence.

use scout_testkit::{Ran, Sandbox, run};
use serde_json::json;

use crate::support::{Steps, findings, outcome, project_root, usual};

/// The log and the step summary.
fn on_github(sandbox: &Sandbox, args: &[&str]) -> (Ran, String) {
    let summary = sandbox.home.join("summary.md");
    let mut command = sandbox.command("frontier-scout-verify");
    command
        .env("GITHUB_ACTIONS", "true")
        .env("GITHUB_STEP_SUMMARY", &summary)
        .arg("--base=main")
        .args(args);
    (run(&mut command, ""), sandbox.read(summary))
}

#[test]
fn the_evidence_begins_with_the_fields_of_2_2_0_and_all_are_in_the_manual() {
    let sandbox = usual();
    sandbox.change("notes", "");
    sandbox
        .verify(&["--json-out", "new/directory/evidence.json"])
        .exits(1)
        .says("FAIL: scope violated");
    let evidence = sandbox.read_json("new/directory/evidence.json");
    assert_eq!(
        evidence,
        sandbox
            .scout(&["agent", "verify-pr", "--base", "main", "--json"])
            .exits(1)
            .json()
    );

    let keys: Vec<_> = evidence
        .as_object()
        .unwrap()
        .keys()
        .map(String::as_str)
        .collect();
    let inherited = "ok violations warnings annotations checked_files receipt_count summary unverified advisory verdict \
                     scope approval_provenance policy_source receipts_in_pr reason_codes findings";
    assert!(keys.join(" ").starts_with(inherited), "{keys:?}");
    let manual = sandbox.read(project_root().join("docs/reference/verifier.md"));
    keys.iter().for_each(|key| {
        assert!(
            manual.contains(&format!("`{key}`")),
            "docs/reference/verifier.md lacks `{key}`"
        )
    });

    let base = sandbox.git(&["rev-parse", "main"]);
    assert_eq!(evidence["policy_source"], format!("base {base:.12}"));
    assert_eq!(
        [&evidence["base_commit"], &evidence["head_commit"]],
        [&base, &sandbox.git(&["rev-parse", "HEAD"])]
    );
    assert_eq!(evidence["policy_hash"], sandbox.policy_hash());
    assert_eq!(evidence["frontier_scout_version"], scout_proto::VERSION);
}

#[test]
fn advisory_mode_keeps_the_verdict_and_only_warns() {
    let sandbox = usual();
    sandbox.change("notes", "");
    let log = sandbox
        .verify(&["--adv"])
        .ok()
        .says("FAIL (advisory")
        .says("::warning file=notes::")
        .stdout;
    assert!(!log.contains("::error") && !log.contains("PASS"), "{log}");
    let evidence = sandbox.evidence(&["--advisory"]);
    assert_eq!(
        [&evidence["verdict"], &evidence["violations"]],
        [&json!("fail"), &json!([])]
    );
}

#[test]
fn without_a_base_it_is_unverified_and_suggests_one() {
    let sandbox = usual();
    sandbox
        .scout(&["verify-pr"])
        .exits(1)
        .says("UNVERIFIED")
        .says("try `--base main`");
    sandbox.sh("git update-ref refs/remotes/origin/trunk main; git symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/trunk");
    let evidence = sandbox
        .scout(&["verify-pr", "--json", "--fail-on=fail"])
        .exits(1)
        .says("--base origin/trunk")
        .json();
    assert_eq!(outcome(&evidence), "unverified DIFF_BASE_MISSING");
    assert_eq!(
        [&evidence["scope"], &evidence["policy_source"]],
        ["not-evaluated", "working tree"]
    );
}

#[test]
fn a_directory_that_is_no_repository_is_unverified_and_a_subdirectory_is_its_repository() {
    let sandbox = usual();
    sandbox.change("notes", "");
    for directory in ["--repo=..", "--repo=absent"] {
        assert_eq!(
            outcome(&sandbox.evidence(&[directory])),
            "unverified DIFF_FAILED"
        );
    }
    assert_eq!(
        outcome(&sandbox.evidence(&["--repo=src"])),
        "fail SCOPE_OUTSIDE_ALLOWED"
    );
}

#[test]
fn names_are_shown_escaped_with_only_secrets_redacted() {
    let sandbox = usual();
    sandbox.sh(r#"
        for name in $'a\tb\nc' $'b\xff' npm_install.sh sk-learn.py $'t\nghp_'$(printf 'aB3%.0s' {1..12}); do
            git update-index --add --cacheinfo "100644,$(git rev-parse HEAD:src/a),$name"
        done
        git commit -qm names
    "#);
    let evidence = sandbox.evidence(&[]);
    let paths = findings(&evidence, "SCOPE_OUTSIDE_ALLOWED", "path");
    assert_eq!(
        paths[..4],
        [r"a\tb\nc", r"b\xff", "npm_install.sh", "sk-learn.py"]
    );
    assert!(
        paths[4].contains("REDACTED") && !evidence.to_string().contains("aB3aB3"),
        "{paths:?}"
    );
}

#[test]
fn names_stay_text_for_the_runner_and_in_the_summary() {
    let sandbox = usual();
    for name in [
        "##[warning]a",
        "b\n::add-mask::x",
        "c,line=1::%0A",
        "d|<img src=x>`[e](f)`@g",
        "h\x1b[2J",
    ] {
        sandbox.write(name, "");
    }
    sandbox.commit("names");
    let (log, summary) = on_github(&sandbox, &["--json-out=../evidence.json"]);
    let json = on_github(&sandbox, &["--json"]).0;
    for text in [
        &log.stdout,
        &json.stdout,
        &summary,
        &sandbox.read("../evidence.json"),
    ] {
        assert!(!text.contains("##[") && !text.contains('\x1b'), "{text}");
        let mut commands = text
            .lines()
            .filter(|line| line.trim_start().starts_with("::"));
        assert!(
            commands.all(|line| line.starts_with("::error file=")),
            "{text}"
        );
    }
    log.says("::error file=c%2Cline=1%3A%3A%250A::[SCOPE_OUTSIDE_ALLOWED] c,line=1::%250A: added");
    assert_eq!(json.json()["findings"][0]["path"], "##[warning]a");
    assert!(
        ["<img", "[e]", "@g", "d|"]
            .iter()
            .all(|markup| !summary.contains(markup)),
        "{summary}"
    );
}

#[test]
fn under_github_the_annotations_and_summary_keep_to_the_runners_limits() {
    let sandbox = usual();
    sandbox.sh("mkdir infra; touch src/a{1..2000} z{1..30} infra/x");
    sandbox.commit("many");
    let (log, summary) = on_github(&sandbox, &[]);
    let starting = |start| {
        log.stdout
            .lines()
            .filter(|line| line.starts_with(start))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        [
            starting("::error").len(),
            starting("::warning").len(),
            starting("  violation").len()
        ],
        [10, 10, 31]
    );
    assert!(
        starting("::")[0].contains("PROTECTED_NO_RECEIPT")
            && starting("::error")[9].contains("22 more")
    );
    assert!(
        summary.starts_with("### Frontier Scout: FAIL") && summary.contains("1931 more"),
        "{summary}"
    );

    let advisory = on_github(&sandbox, &["--advisory"]).0.ok().stdout;
    assert!(
        advisory.starts_with("::warning file=infra/x::")
            && advisory.matches("::warning").count() == 10
    );
}

#[test]
fn a_terminal_gets_a_short_coloured_report_with_next_steps() {
    let sandbox = usual();
    sandbox.sh("touch src/a{1..50} notes");
    sandbox.commit("many");
    let verify = "frontier-scout-verify --base=main";
    let on_terminal = if cfg!(target_os = "linux") {
        format!("-c '{verify}' /dev/null")
    } else {
        format!("/dev/null {verify}")
    };
    let report = sandbox
        .sh(&format!("TERM=xterm script -q {on_terminal} || true"))
        .stdout;
    assert!(
        [
            "\x1b[31mFailed",
            "Next:",
            "Warnings",
            "and 47 more",
            "1 of 51 changed files needs a person's approval."
        ]
        .iter()
        .all(|it| report.contains(it)),
        "{report}"
    );
    assert!(
        report.lines().count() < 20 && !report.contains("::"),
        "{report}"
    );
}

#[test]
fn a_closed_pipe_leaves_the_exit_code_to_the_verdict() {
    let sandbox = usual();
    sandbox.change("notes", "");
    for binary in [
        &["frontier-scout-verify"][..],
        &["frontier-scout", "verify-pr"],
    ] {
        let closed = std::io::pipe().unwrap().1;
        let output = sandbox
            .command(binary[0])
            .args(&binary[1..])
            .arg("--base=main")
            .stdout(closed)
            .output()
            .unwrap();
        assert_eq!(Ran::from(output).exits(1).stderr, "");
    }
}
