//! `protected_branches`, in a real repository.

use crate::fixture::{Fixture, write};
use scout_engine::{Effect, Push};
use serde_json::json;

/// On `topic`, which tracks `main`.
fn on_topic() -> Fixture {
    let fixture = Fixture::with(json!({
        "allowed_shell_commands": ["git", "git push --all", "gh pr"],
        "blocked_shell_commands": [],
        "protected_branches": ["main", "release/*"],
    }))
    .committed("");
    fixture.git("switch -c topic");
    fixture.git("config branch.topic.remote origin");
    fixture.git("config branch.topic.merge refs/heads/main");
    fixture
}

#[test]
fn a_push_asks_if_it_names_a_protected_branch_or_could_reach_one() {
    on_topic().decides(
        r#"
        allow git push
        allow git push -u origin HEAD 2>&1 | tail -1
        allow git push origin topic main:other
        allow git push --dry-run origin main
        ask:branch.protected git push origin main
        ask:branch.protected git push origin topic release/1/fix
        ask:branch.protected git push origin HEAD:main
        ask:branch.protected git push origin topic:refs/heads/main
        ask:branch.protected git push origin topic:heads/main
        ask:branch.protected git push origin topic:HEAD
        ask:branch.protected git push origin :main
        ask:branch.protected git push origin :
        ask:branch.protected git push origin '@{-1}'
        ask:branch.protected git push origin 'refs/heads/*'
        ask:branch.protected git push --all
        ask:branch.protected git push origin "$BRANCH"
        ask:branch.protected git push --dry-run --no-dry-run origin main
        ask:branch.protected git -c push.default=matching push
        ask:branch.protected git subtree push -P docs origin main
        ask:branch.protected sh -c 'git -C src push origin main'
        "#,
    );
}

#[test]
fn a_switch_earlier_in_the_command_counts() {
    let fixture = on_topic();
    fixture.decides(
        r#"
        allow git push && git switch main 2>&1 | tail -1
        allow git checkout main && git checkout topic && git push
        allow git checkout main && git push origin topic
        allow git add src && git commit -m x && git rebase main && git push
        ask:branch.protected git switch main && git push
        ask:branch.protected git checkout main; git push origin HEAD
        ask:branch.protected git checkout - && git push
        ask:branch.protected git switch topic && (git switch main) && git push
        ask:branch.protected git switch topic && sh -c 'git switch main' && git push
        ask:branch.protected git switch main; git switch topic; git push
        ask:branch.protected git switch topic && while true; do git push; (git switch main); done
        ask:branch.protected git branch -m release/2 && git push
        ask:branch.protected git rebase topic main && git push
        ask:branch.protected gh pr checkout 1 && git push
        ask:branch.protected git co main && git push
        ask:branch.protected git push & git switch main
        ask:branch.protected git push | git switch main
        "#,
    );
    fixture.git("switch main");
    fixture.decides(
        r#"
        allow git checkout -b fix && git commit -m x && git push -u origin HEAD
        ask:branch.protected git push
        ask:branch.protected git push origin
        ask:branch.protected git push origin @
        ask:branch.protected git checkout -b fix; git push
        ask:branch.protected git checkout README.md && git push
        ask:branch.protected git checkout topic -- README.md && git push
        "#,
    );
}

#[test]
fn settings_that_send_a_push_elsewhere_count() {
    for settings in [
        "[push]\n\tdefault = upstream # as we always did\n",
        "\u{feff}[PUSH] Default = \"tracking\"\r\n",
        "[remote \"origin\"]\npush = topic:main\n",
        "[includeIf \"gitdir:~/app/\"]\npath = ~/work.config\n",
        "[include]\npath = .gitconfig\n",
        "[unclosed\n",
    ] {
        let fixture = on_topic();
        write(
            &fixture.home.join("work.config"),
            "[push]\ndefault = upstream\n",
        );
        write(&fixture.home.join(".gitconfig"), settings);
        fixture
            .decides("ask:branch.protected git push\nask:branch.protected git push origin topic");
    }
    let fixture = on_topic();
    write(
        &fixture.home.join(".gitconfig"),
        "[push]\ndefault = matching\n",
    );
    fixture.decides("ask:branch.protected git push\nallow git push origin topic");
    fixture.git("config push.default current");
    fixture.decides("allow git push");
    fixture.git("symbolic-ref refs/heads/master refs/heads/main");
    fixture.decides("ask:branch.protected git push origin master");
}

#[test]
fn a_push_says_where_it_goes_and_whether_it_is_plain() {
    let fixture = on_topic();
    for (command, remote, is_plain) in [
        ("git push", Some("origin"), true),
        ("git push -u fork HEAD", Some("fork"), true),
        ("git push origin +topic", Some("origin"), false),
        ("git push origin :topic", Some("origin"), false),
        ("git push --follow-tags", Some("origin"), false),
        ("git push https://example.com/a topic", None, false),
    ] {
        let push = Push {
            remote: remote.map(str::to_owned),
            branch: Some("topic".to_owned()),
            is_plain,
        };
        let effects = fixture.judge(command).effects;
        assert!(
            effects
                .iter()
                .any(|judged| judged.effect == Effect::Push(push.clone())),
            "{command}: {effects:?}"
        );
    }
}
