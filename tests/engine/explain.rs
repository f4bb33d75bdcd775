use crate::sandbox;
use scout_testkit::{POLICY_FILE, Sandbox};
use serde_json::json;

#[test]
fn it_gives_the_decision_and_the_reason_that_the_hook_acts_on() {
    let sandbox = sandbox();
    for (command, decision, code) in [
        ("pytest -q | tail", "allow", 0),
        ("cat a > infra/x", "ask", 3),
        ("ls\nrm -fr x", "deny", 4),
    ] {
        let verdict = sandbox
            .scout(&["explain", "--json", command])
            .exits(code)
            .json();
        let reply = sandbox
            .bash(command)
            .says(verdict["reason"].as_str().unwrap());
        assert_eq!(
            (verdict["decision"].as_str(), reply.decision().as_str()),
            (Some(decision), decision)
        );
    }
}

#[test]
fn it_underlines_the_deciding_part_and_names_the_policy_line() {
    let sandbox = sandbox();
    let line = sandbox
        .read(POLICY_FILE)
        .lines()
        .position(|line| line.contains("rm -rf"))
        .unwrap()
        + 1;
    sandbox
        .scout(&["explain", "ls\necho é && rm -fr x"])
        .says("    ls\n    echo é && rm -fr x\n              ^^^^^^^^\n")
        .says(&format!(
            "remove \"rm -rf\" from blocked_shell_commands (line {line})"
        ));
    sandbox
        .scout(&["explain", "pnpm -r lint"])
        .says("add \"pnpm lint\" to allowed_shell_commands");
    sandbox
        .scout(&["explain", "cat $X"])
        .says("No line of the policy would allow this call");
}

#[test]
fn it_judges_files_and_tools() {
    let sandbox = sandbox();
    sandbox.write("src/a", "");
    sandbox
        .scout(&["explain", "--write", "src/a"])
        .exits(0)
        .says("path.allowed");
    sandbox
        .scout(&["explain", "--repo", "src", "--write", "a"])
        .exits(0);
    sandbox
        .scout(&["explain", "--write", "Makefile"])
        .exits(3)
        .says("add \"/Makefile\" to allowed_file_globs");
    sandbox
        .scout(&["explain", "--read", ".env"])
        .exits(3)
        .says("gate.credential");
    sandbox.scout(&["explain", "--tool", "CronCreate"]).exits(4);
    sandbox.scout(&["explain", "--tool", "TodoWrite"]).exits(0);
    sandbox
        .scout(&["explain", "--tool", "Bash"])
        .exits(1)
        .says("depends on its input");
    sandbox.scout(&["explain"]).exits(2);
    sandbox.scout(&["explain", "ls", "--read", "a"]).exits(2);
}

#[test]
fn it_runs_nothing_and_shows_no_secret_or_control_character() {
    let sandbox = sandbox();
    let command = "touch src/a; tool --token hunter2hunter2 '\x1b[2J'; sudo ls";
    for arguments in [&["explain", command][..], &["explain", "--json", command]] {
        let shown = sandbox.scout(arguments).exits(4).stdout;
        assert!(
            !shown.contains("hunter2") && !shown.contains('\x1b'),
            "{shown}"
        );
    }
    let shown = sandbox.scout(&["explain", command]).stdout;
    let column = |text: &str| shown.lines().skip(1).find_map(|line| line.find(text));
    assert_eq!(column("^^^^^^^"), column("sudo ls"));
    assert!(!sandbox.path("src/a").exists());
}

#[test]
fn it_says_when_the_hook_would_not_decide() {
    let sandbox = Sandbox::guarded(&json!({ "unlisted": "native" }));
    sandbox
        .scout(&["explain", "tool"])
        .exits(3)
        .says("the agent's own permission rules");
    assert_eq!(sandbox.bash("tool").decision(), "none");
    assert_eq!(sandbox.bash("tool .git/config").decision(), "ask");
}

#[test]
fn without_a_policy_it_says_how_to_get_one() {
    Sandbox::new()
        .scout(&["explain", "ls"])
        .exits(1)
        .says("frontier-scout init");
}
