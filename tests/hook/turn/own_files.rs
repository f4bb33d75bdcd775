//! What Claude Code itself writes during a turn.

use serde_json::json;

use super::{NOTHING, project, shell, turn_of};

const PLACEHOLDERS: &str = ".bashrc .idea .mcp.json .claude/agents .claude/settings.local.json";
const LOCAL_SETTINGS: &str = ".claude/settings.local.json";

#[test]
fn the_sandboxs_placeholders_come_and_go_unreported() {
    for ignored in ["", ".mcp.json\n.claude/agents\n"] {
        let sandbox = project(&json!({}));
        sandbox.write(".git/info/exclude", ignored);
        for command in ["umask 222; touch", "rm -f"] {
            assert_eq!(
                turn_of(&sandbox, &format!("{command} {PLACEHOLDERS}")),
                NOTHING,
                "{command}"
            );
        }
    }
}

#[test]
fn a_path_that_the_settings_deny_to_the_sandbox_has_a_placeholder_too() {
    let sandbox = project(&json!({}));
    let settings = json!({"sandbox": {"filesystem": {"denyWrite": ["./deploy/**"]}}});
    sandbox.write(LOCAL_SETTINGS, settings.to_string());
    assert_eq!(
        turn_of(&sandbox, "umask 222; touch deploy other"),
        ["other"]
    );
}

#[test]
fn a_file_with_contents_or_in_the_place_of_another_is_no_placeholder() {
    let sandbox = project(&json!({}));
    shell(&sandbox, "echo user > .zshrc");
    let lines = "touch .idea; rm .zshrc; umask 222; touch .zshrc; echo {} > .mcp.json";
    assert_eq!(turn_of(&sandbox, lines), [".mcp.json", ".idea", ".zshrc"]);
}

#[test]
fn saved_answers_are_not_reported_but_any_other_local_setting_is() {
    let sandbox = project(&json!({}));
    let hooks = json!({"Stop": [{"hooks": [{"type": "command", "command": "./x"}]}]});
    for (settings, is_reported) in [
        (
            json!({"permissions": {"allow": ["Bash(just dev:*)"], "deny": []}}),
            false,
        ),
        (
            json!({"permissions": {"allow": ["Bash(just dev:*)", "WebSearch"]}}),
            false,
        ),
        (
            json!({"permissions": {"allow": ["WebSearch"]}, "hooks": hooks}),
            true,
        ),
        (
            json!({"hooks": hooks, "permissions": {"allow": ["WebSearch", "Bash(ls:*)"]}}),
            false,
        ),
        (json!({"permissions": {"allow": ["WebSearch"]}}), true),
        (json!({"permissions": {"allow": ["Bash"]}}), true),
        (json!({"permissions": {"allow": ["Bash(bash:*)"]}}), true),
        (json!({"permissions": {"allow": ["Bash(python3 *)"]}}), true),
        (json!({"permissions": {"allow": ["Bash(b*)"]}}), true),
        (json!({"disableAllHooks": true}), true),
    ] {
        let paths = turn_of(&sandbox, &format!("echo '{settings}' > {LOCAL_SETTINGS}"));
        assert_eq!(
            paths,
            Vec::from_iter(is_reported.then_some(LOCAL_SETTINGS)),
            "{settings}"
        );
    }
}
