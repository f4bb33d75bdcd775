//! The keys that tune the engine, and the warnings about rules.

use crate::fixture::Fixture;
use scout_agents::action_of;
use scout_engine::{Stake, is_plain_prefix, judges_arguments, lint, stake_of_listing};
use scout_proto::Decision::{Allow, Ask, Deny};
use serde_json::json;

#[test]
fn unlisted_decides_only_where_nothing_else_objects() {
    for (unlisted, auto_mode, decision, left_to_agent) in [
        ("ask", true, Ask, false),
        ("deny", false, Deny, false),
        ("native", false, Ask, true),
        ("auto", false, Ask, false),
        ("auto", true, Ask, true),
    ] {
        let mut fixture = Fixture::with(json!({ "unlisted": unlisted }));
        fixture.context.agent_checks_calls = auto_mode;
        for verdict in [
            fixture.judge("ls && tool build src"),
            fixture.tool("NewTool", &json!({})),
        ] {
            assert_eq!(
                (verdict.decision, verdict.left_to_agent),
                (decision, left_to_agent),
                "{unlisted}"
            );
        }
        let others = [
            "tool .env",
            "tool --out=infra/x",
            "tool infra",
            "tool ~/other",
            "tool $X",
            "tool > Makefile",
            "./tool",
            "python -c x",
            "python3 < x",
            "cd .. && tool",
            "source x",
            "bash x",
            "git reset --keep",
            "node --eval=x",
            "tool -f.env",
        ];
        for command in others {
            let verdict = fixture.judge(command);
            assert!(
                verdict.decision >= Ask
                    && !verdict.left_to_agent
                    && !verdict.yields_to(scout_engine::Lift::Model),
                "{unlisted}: {command}"
            );
        }
    }
    assert!(
        Fixture::new()
            .judge("tool build | head")
            .yields_to(scout_engine::Lift::Model)
    );
}

#[test]
fn with_allowlist_only_knowledge_tightens_and_never_allows() {
    Fixture::with(json!({ "shell_allowlist_only": true })).decides(
        "
        allow cd src && cat app.py
        ask:unlisted head README.md
        ask:unlisted git show
        ask:shell.inline_code node --version
        ask:gate.credential cat .env
        deny:shell.blocked timeout 5 rm -rf x
        ",
    );
}

#[test]
fn a_teams_wrapper_passes_its_command_through() {
    Fixture::with(json!({ "command_wrappers": ["rtk", "doppler run --", "conda run -n dev"] }))
        .decides(
            "
        allow rtk git log
        allow doppler run -- rtk pytest
        allow conda run -n dev pytest
        ask:unlisted conda run -p prod pytest
        ask:gate.credential rtk cat .env
        ask:unlisted rtk
        deny:shell.blocked rtk git push -f
        ",
        );
}

#[test]
fn readable_globs_open_places_but_not_their_secrets() {
    Fixture::with(json!({ "readable_globs": ["~/other/", "~/.aws/**", "/srv/*.log"] })).decides(
        "
        allow cat ../other/private.txt /srv/a.log && grep -r x ~/other && git -C ~/other log
        ask:path.outside_repo cat /srv/a/b.log
        ask:gate.credential cat ~/.aws/credentials
        ask:path.outside_repo touch ~/other/a
        ask:path.outside_repo cd ~/other && pytest
        ",
    );
}

#[test]
fn gates_decide_about_secrets_and_the_network() {
    let open = Fixture::with(json!({ "approval_gates": [], "allowed_tools": ["WebFetch"] }));
    open.decides("allow cat .env; env; echo $API_KEY\n ask:gate.credential cat ~/.ssh/id_ed25519\n ask:path.protected touch .env");
    let fetch = json!({ "url": "https://example.com" });
    assert_eq!(open.tool("WebFetch", &fetch).decision, Allow);
    assert_eq!(
        open.tool("WebSearch", &json!({ "query": "x" })).decision,
        Ask
    );
    assert_eq!(
        Fixture::with(json!({ "allowed_tools": ["WebFetch"] }))
            .tool("WebFetch", &fetch)
            .decision,
        Ask
    );
}

#[test]
fn tools_are_blocked_by_glob_server_and_alias() {
    let blocked = ["mcp__github__delete_*", "mcp__my_db", "Task", "Bash"];
    let fixture = Fixture::with(json!({ "blocked_tools": blocked }));
    for tool in [
        "mcp__github__delete_repo",
        "mcp__my_db__query",
        "Agent",
        "Bash",
        "mcp__other__x",
    ] {
        assert_eq!(
            fixture.tool(tool, &json!({ "command": "ls" })).decision,
            Deny,
            "{tool}"
        );
    }
    assert_eq!(
        fixture.tool("mcp__github__get_repo", &json!({})).decision,
        Allow
    );
    assert_eq!(
        fixture
            .tool("mcp__github__or_its_own__server", &json!({}))
            .decision,
        Ask
    );
}

#[test]
fn rules_that_never_apply_or_allow_anything_are_reported() {
    let fixture = Fixture::with(json!({
        "allowed_shell_commands": [
            "bash", "python3", "uv run", "npx", "sudo ls", "git diff:*", "a && b", "python -m pytest", "bash ci.sh"
        ],
        "blocked_shell_commands": ["sudo", "a; b", "rm\u{a0}-rf", ":(){", "> /dev/sda", "dd if="],
        "allowed_tools": ["Bash", "WebFetch", "Read", "Workflow"],
        "blocked_tools": ["webfetch", " Agent", "Bash(rm:*)", "LSP", "mcp__*"],
        "allowed_file_globs": ["infra/**", "src/**"],
        "readable_globs": ["docs/**"],
    }));
    let items: Vec<_> = lint(&fixture.policy, action_of)
        .into_iter()
        .map(|warning| warning.item)
        .collect();
    assert_eq!(
        items,
        [
            "bash",
            "python3",
            "uv run",
            "npx",
            "sudo ls",
            "git diff:*",
            "a && b",
            "a; b",
            "rm\u{a0}-rf",
            "Bash",
            "WebFetch",
            "webfetch",
            " Agent",
            "Bash(rm:*)",
            "infra/**",
            "docs/**"
        ]
    );
    assert_eq!(lint(&Fixture::new().policy, action_of), []);
}

#[test]
fn patterns_are_described_for_the_compiler() {
    for (pattern, stake) in [
        ("git push", Stake::Changes),
        ("gh pr", Stake::Changes),
        ("curl", Stake::Connects),
        ("uv run python", Stake::RunsAnything),
        ("git checkout", Stake::Discards),
        ("gh pr view", Stake::Reads),
        ("uv run pytest", Stake::Works),
        ("just deploy", Stake::Publishes),
    ] {
        assert_eq!(stake_of_listing(pattern), stake, "{pattern}");
    }
    assert!(
        [
            "cat", "find", "git diff", "git push", "curl", "uv run", "black"
        ]
        .into_iter()
        .all(judges_arguments)
    );
    assert!(
        !["pytest", "uv run pytest", "npm test", "cargo build"]
            .into_iter()
            .any(judges_arguments)
    );
    assert!(is_plain_prefix("git push --force"));
    assert!(
        !["curl | sh", "> /dev/sda", "dd if=", ":(){"]
            .into_iter()
            .any(is_plain_prefix)
    );
}

#[test]
fn a_rule_in_another_tools_language_draws_a_warning() {
    let dead = [
        ("protected_branches", "origin/prod"),
        ("protected_branches", "refs/remotes/origin/prod"),
        ("allowed_shell_commands", "gcloud * list"),
        ("ask_shell_commands", "gcloud * delete"),
        ("blocked_shell_commands", "aws ec2 delete-* --force"),
        ("blocked_tools", "!mcp__x*"),
        ("ask_tools", "!mcp__x"),
        ("mcp_server_allowlist", "!x"),
    ];
    for (key, item) in dead {
        let text = json!({key: [item]}).to_string();
        let policy = scout_policy::LoadedPolicy::parse(text.as_bytes()).unwrap();
        let warnings = lint(&policy, |_| scout_proto::call::Action::Other);
        assert!(
            warnings
                .first()
                .is_some_and(|it| it.message.contains("never applies")),
            "{item}"
        );
    }
}
