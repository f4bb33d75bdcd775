//! Repositories that 2.2.0 compiled. The interop tests do the same with the real one.

use scout_testkit::{POLICY_FILE, Sandbox};
use serde_json::json;

use crate::{LOCK, MANAGED, SETTINGS, WORKFLOW, repo_with, strings};

const SCRIPT: &str = ".claude/hooks/pre_tool_use.py";
const PYTHON_WORKFLOW: &str = "steps:\n  - run: pip install frontier-scout==2.2.0\n";

fn compiled_by_python() -> Sandbox {
    let sandbox = repo_with(&["src/a.py", "tools/src/b.py", "other/c.py"]);
    sandbox.write_policy(&json!({"version": 1, "allowed_file_globs": ["src/**"]}));
    let hash = "3fef04f01d03927406eb1698c987548327d7fde7b8d6407bbf80b1333fe46a6a";
    sandbox.write(
        LOCK,
        json!({"policy_sha256": hash, "frontier_scout_version": "2.2.0"}).to_string(),
    );
    let hook =
        json!({"type": "command", "command": format!("python3 \"$CLAUDE_PROJECT_DIR/{SCRIPT}\"")});
    let settings = json!({
        "permissions": {"allow": ["Edit(src/**)", "Write(src/**)", "Bash(mine:*)"]},
        "hooks": {"PreToolUse": [{"matcher": "*", "hooks": [hook]}]},
    });
    sandbox.write(SETTINGS, settings.to_string());
    sandbox.write(
        SCRIPT,
        "#!/usr/bin/env python3\n\"\"\"Frontier Scout hook\"\"\"\n",
    );
    sandbox.write(
        MANAGED,
        r#"{"allowManagedMcpServersOnly": true, "allowedMcpServers": [], "deniedMcpServers": []}"#,
    );
    sandbox.write(WORKFLOW, PYTHON_WORKFLOW);
    sandbox.commit("Set up");
    sandbox
}

#[test]
fn its_hooks_and_rules_go_and_the_rest_stays() {
    let sandbox = compiled_by_python();
    let stdout = sandbox
        .scout(&["compile"])
        .ok()
        .says("left alone")
        .says("\n  tools/src/b.py\n")
        .stdout;
    assert!(!stdout.contains("other/c.py"));
    assert_eq!(
        strings(&sandbox.read_json(SETTINGS)["permissions"]["allow"]),
        ["Bash(mine:*)"]
    );
    assert!(!sandbox.read(SETTINGS).contains("python3") && !sandbox.path(".claude/hooks").exists());
    assert!(!sandbox.read(MANAGED).contains("McpServers"));
    assert_eq!(
        sandbox.git(&["status", "--porcelain", POLICY_FILE, LOCK, WORKFLOW]),
        ""
    );
    assert!(
        !sandbox
            .scout(&["compile"])
            .ok()
            .stdout
            .contains("tools/src/b.py")
    );
}

#[test]
fn rules_for_a_policy_that_was_edited_since_go_too() {
    let sandbox = compiled_by_python();
    sandbox.write_policy(&json!({}));
    sandbox.commit("Allow nothing");
    sandbox.scout(&["compile"]).ok();
    assert_eq!(
        strings(&sandbox.read_json(SETTINGS)["permissions"]["allow"]),
        ["Bash(mine:*)"]
    );
}

#[test]
fn the_users_own_script_of_the_same_name_is_not_touched() {
    let sandbox = compiled_by_python();
    sandbox.write(SCRIPT, "print('mine')\n");
    sandbox.scout(&["compile"]).ok();
    assert!(sandbox.read(SETTINGS).contains(SCRIPT) && sandbox.path(SCRIPT).exists());
}
