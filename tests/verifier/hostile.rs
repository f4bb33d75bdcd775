//! Checkouts that try to pass, run code or hang the job.

use scout_testkit::run;
use serde_json::json;

use crate::support::{Steps, branched, findings, outcome, usual};

#[test]
fn a_receipt_that_is_no_small_regular_file_is_malformed() {
    for plant in [
        "mkfifo $R/r.json",
        "ln -s /dev/zero $R/r.json",
        "ln -s r.json $R/r.json",
        "ln -s ~/valid.json $R/r.json",
        "mkdir $R/r.json",
        "dd if=/dev/null of=$R/r.json bs=1 seek=50000000000",
        "rmdir $R && ln -s ~ $R",
        "ln -s ~ .frontier-scout",
        "mkdir -p .frontier-scout/receipts && mkfifo .frontier-scout/receipts/receipts.jsonl",
    ] {
        let sandbox = usual();
        let valid = json!({"receipt_id": "r", "kind": "agent-action", "decision": "ask", "policy_hash": sandbox.policy_hash()});
        sandbox.write(sandbox.home.join("valid.json"), valid.to_string());
        sandbox.sh(&format!("R=frontier-scout-receipts; mkdir $R; {plant}"));
        assert_eq!(
            outcome(&sandbox.evidence(&[])),
            "fail RECEIPT_MALFORMED",
            "{plant}"
        );
    }
}

#[test]
fn a_recursive_glob_does_not_follow_links_in_circles() {
    let sandbox = usual();
    sandbox.sh("mkdir r && ln -s . r/a && ln -s . r/b");
    assert_eq!(
        outcome(&sandbox.evidence(&["--receipts=r/**/*.json"])),
        "pass"
    );
}

#[test]
fn nothing_that_the_checkout_names_is_run() {
    let sandbox = usual();
    sandbox.sh(r#"
        printf '#!/bin/sh\ntouch ~/ran\n' > src/git && chmod +x src/git
        echo '* filter=a=b diff=x' > src/.gitattributes
        git add src && git commit -qm attributes && echo more >> src/a
        cp src/git .git/hooks/post-index-change
        for key in filter.a=b.clean filter.a=b.process diff.x.textconv diff.x.command diff.external core.fsmonitor; do
            git config "$key" "$PWD/src/git"
        done
        git config filter.a=b.required true
    "#);
    for args in [&[][..], &["--worktree"]] {
        let mut command = sandbox.command(scout_testkit::binaries().join("frontier-scout-verify"));
        run(
            command
                .env("PATH", "src:/usr/bin:/bin")
                .arg("--base=main")
                .args(args),
            "",
        )
        .ok();
    }
    assert!(!sandbox.home.join("ran").exists());
}

#[test]
fn the_variables_that_git_gives_its_hooks_do_not_redirect_it() {
    let (sandbox, innocent) = (usual(), usual());
    sandbox.change("notes", "");
    let mut command = sandbox.command("frontier-scout-verify");
    run(
        command
            .env("GIT_DIR", innocent.path(".git"))
            .arg("--base=main"),
        "",
    )
    .exits(1)
    .says("SCOPE_OUTSIDE_ALLOWED");
}

#[test]
fn a_symlink_that_leads_outside_or_to_a_protected_path_is_a_warning() {
    let sandbox = usual();
    sandbox.on_main(|| _ = sandbox.sh("ln -s ../infra src/old"));
    sandbox.sh("
        git merge -q main && cd src
        ln -s /etc/hosts absolute; ln -s ../../x above; ln -s a harmless; ln -s circle circle
        ln -s old/main.tf chained; ln -s ../infra directory; ln -s ../.github parent; ln -s old/../../x twisted
    ");
    sandbox.commit("links");
    let evidence = sandbox.evidence(&[]);
    assert_eq!(evidence["verdict"], "pass");
    assert_eq!(
        findings(&evidence, "SYMLINK_OUTSIDE_REPO", "path"),
        ["src/above", "src/absolute", "src/circle", "src/twisted"]
    );
    assert_eq!(
        findings(&evidence, "SYMLINK_TO_PROTECTED", "path"),
        ["src/chained", "src/directory", "src/parent"]
    );
}

#[test]
fn a_forged_path_that_climbs_out_of_its_directory_is_out_of_scope() {
    let sandbox = usual();
    sandbox.sh(r#"
        inner=$(printf '100644 blob %s\tMakefile\n' $(git rev-parse HEAD:src/a) | git mktree)
        src=$({ git ls-tree HEAD:src; printf '040000 tree %s\t..\n' $inner; } | git mktree)
        root=$({ git ls-tree HEAD | grep -v 'src$'; printf '040000 tree %s\tsrc\n' $src; } | git mktree)
        git update-ref HEAD $(git commit-tree -p HEAD -m forged $root)
    "#);
    assert_eq!(
        findings(&sandbox.evidence(&[]), "SCOPE_OUTSIDE_ALLOWED", "path"),
        ["src/../Makefile"]
    );
}

#[test]
fn a_second_merge_base_cannot_hide_a_change() {
    for (left, right) in [("2001", "2002"), ("2002", "2001")] {
        let sandbox = branched(&json!({}), &[("infra/x", "open")]);
        sandbox.sh(&format!(
            "
            echo closed > infra/x && GIT_COMMITTER_DATE={left}-01-01T00:00:00Z git commit -qam close && git branch left
            git checkout -qb right main && echo b > src/b && git add src
            GIT_COMMITTER_DATE={right}-01-01T00:00:00Z git commit -qm b
            git checkout -q main && git merge -q left && git merge -q --no-edit right
            git checkout -qB feature right && git merge -q --no-edit -s ours left
        "
        ));
        let evidence = sandbox.evidence(&[]);
        assert_eq!(outcome(&evidence), "fail PROTECTED_NO_RECEIPT");
        assert_eq!(evidence["checked_files"], 1);
    }
}

#[test]
fn a_shallow_clone_is_told_what_to_fetch_and_that_mends_it() {
    for options in ["--single-branch", "--no-single-branch"] {
        let sandbox = usual();
        sandbox.change("src/a", "new");
        sandbox.sh(&format!(
            "git clone -q --depth 1 {options} file://$PWD ../clone"
        ));
        let args = ["--repo=../clone", "--base=origin/main", "--fail-on=fail"];
        let evidence = sandbox.evidence(&args);
        assert_eq!(
            (outcome(&evidence).as_str(), &evidence["ok"]),
            ("unverified DIFF_FAILED", &json!(false))
        );
        let message = findings(&evidence, "DIFF_FAILED", "message")[0];
        let advice = message
            .split('`')
            .find(|quoted| quoted.starts_with("git fetch"))
            .unwrap();
        sandbox.sh(&format!("cd ../clone && {advice}"));
        assert_eq!(sandbox.evidence(&args)["verdict"], "pass");
    }
}

#[test]
fn a_base_whose_policy_is_not_in_the_clone_is_unverified() {
    let sandbox = usual();
    sandbox.sh(
        "id=$(git rev-parse main:frontier-scout.policy.json); rm -f .git/objects/${id:0:2}/${id:2}",
    );
    assert_eq!(
        outcome(&sandbox.evidence(&[])),
        "unverified BASE_READ_FAILED"
    );
}

#[test]
fn a_diff_that_is_cut_short_is_unverified() {
    let sandbox = usual();
    sandbox.change("notes", "");
    sandbox.sh(r#"mkdir ~/bin; printf '#!/bin/bash\n[[ $* != *diff-tree* ]] || exec > >(head -c 20)\nexec %s "$@"\n' $(command -v git) > ~/bin/git; chmod +x ~/bin/git"#);
    sandbox
        .sh("PATH=~/bin:$PATH frontier-scout-verify --base main --advisory")
        .says("[DIFF_UNPARSEABLE]");
}

#[test]
fn the_evidence_is_not_written_through_a_planted_symlink() {
    let sandbox = usual();
    sandbox.sh("echo mine > ~/precious; ln -s ~/precious evidence.json; ln -s ~ out");
    sandbox.verify(&["--json-out=evidence.json"]).ok();
    assert_eq!(sandbox.read_json("evidence.json")["verdict"], "pass");
    sandbox
        .verify(&["--json-out=out/precious"])
        .exits(1)
        .says("a symlink in the checkout");
    assert_eq!(sandbox.read(sandbox.home.join("precious")), "mine\n");
}
