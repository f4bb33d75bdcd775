//! Receipts name their branch and commit where git keeps its refs in reftables.

use std::fs;

use scout_testkit::{Sandbox, run};
use serde_json::{Value, json};

use crate::guarded;

/// The branch and commit in the receipt of a call made in this directory.
fn head_in(sandbox: &Sandbox, directory: &str) -> Value {
    let mut event = sandbox.pre_tool_use("Bash", &json!({"command": "ls"}));
    event["cwd"] = json!(sandbox.path(directory));
    sandbox.hook(&event).ok();
    let receipt = sandbox.receipts().pop().unwrap();
    json!([receipt["git_branch"], receipt["git_commit"]])
}

#[test]
#[ignore = "needs git 2.45 or later"]
fn branch_and_commit_are_those_that_git_gives() {
    for hash in ["--object-format=sha1", "--object-format=sha256"] {
        let sandbox = guarded();
        sandbox.use_callers("git");
        fs::remove_dir_all(sandbox.path(".git")).unwrap();
        let init = ["init", "-q", "-b", "main", "--ref-format=reftable", hash];
        sandbox.git(&init);
        assert_eq!(head_in(&sandbox, ""), json!(["main", null]));
        let first = sandbox.commit("First");

        // Enough branches that `main` lies several blocks into the table.
        let branches: String = (0..900)
            .map(|n| format!("create refs/heads/b{n} {first}\n"))
            .collect();
        run(
            sandbox.command("git").args(["update-ref", "--stdin"]),
            branches,
        )
        .ok();
        sandbox.git(&["pack-refs"]);
        assert_eq!(head_in(&sandbox, ""), json!(["main", first]));

        let second = sandbox.commit("Second");
        assert_eq!(head_in(&sandbox, ""), json!(["main", second]));
        sandbox.git(&["worktree", "add", "-q", "linked", "b500"]);
        assert_eq!(head_in(&sandbox, "linked"), json!(["b500", first]));
        sandbox.git(&["update-ref", "-d", "refs/heads/b500"]);
        assert_eq!(head_in(&sandbox, "linked"), json!(["b500", null]));
        sandbox.git(&["switch", "-q", "--detach"]);
        assert_eq!(head_in(&sandbox, ""), json!([null, second]));
    }
}
