//! Which paths may be read and written, by the shell and by the file tools.

use crate::fixture::{Fixture, write};
use scout_proto::Decision::{Allow, Ask};
use scout_redact::is_secret_name;
use scout_repo::Lazy;
use serde_json::json;

#[test]
fn a_read_in_the_repository_needs_no_list_of_private_directories() {
    let mut fixture = Fixture::new();
    fixture.context.agent_directories = Lazy::new(|| panic!("the agents' were listed"));
    fixture.context.guard_directories = Lazy::new(|| panic!("the guard's were listed"));
    fixture.decides(
        "allow ls src
         allow grep -n main src/app.py | head -5
         allow git status",
    );
}

#[test]
fn copies_moves_and_links_are_judged_where_they_land() {
    Fixture::new().decides(
        r#"
        allow cp Makefile src/
        allow cp README.md docs/guide.md tests
        allow mv src/old.py tests/
        allow mkdir -p src/new && cp README.md src/new
        allow ln -s app.py src/alias.py
        allow chmod +x src/app.py
        allow chmod -x src/app.py
        allow sed -i '' s/a/b/ src/app.py
        ask:path.protected cp Dockerfile src
        ask:path.protected cp --target-directory=src Dockerfile
        ask:path.protected mkdir src/new && cp Dockerfile src/new
        ask:path.protected cp README.md src/link-to-infra
        ask:path.protected cp README.md src/link-dangling
        ask:gate.credential cp .env src/copy.txt
        ask:path.directory cp -r src tests/
        ask:gate.credential cp -r ~/.ssh /tmp/x
        ask:shell.unknown_flag cp -s Makefile src/x
        ask:shell.unknown_flag cp -l Makefile src/x
        ask:shell.unknown_flag cp --parents vendor/src/a.py src
        ask:path.out_of_scope mv Makefile src/
        ask:path.protected mv src/link-to-infra src/x
        ask:path.directory mkdir src/new && mv src/new src/migrations2
        ask:path.out_of_scope ln Makefile src/x
        ask:path.out_of_scope ln -s ../Makefile src/x
        ask:gate.credential ln -s ../.env src/x
        ask:path.directory ln -s .. src/x
        ask:shell.unknown_value ln -s new src/x && mkdir src/new && touch src/x/a
        ask:path.out_of_scope sed -i.bak s/a/b/ README.md
        ask:shell.unknown_value sed -i'infra/*' s/a/b/ src/app.py
        ask:path.directory rm -r tests
        ask:path.directory rm -r /tmp/missing
        ask:path.directory rmdir tests
        ask:path.directory chmod -R u+w src
        ask:shell.grave chmod u+s src/app.py
        ask:path.protected mkdir infra/x
        ask:path.directory mkdir -p .claude/../src/x
        ask:path.out_of_scope echo x > src/link-to-infra/../Makefile
        ask:path.out_of_scope echo x >& Makefile
        ask:path.out_of_scope exec 3> Makefile
        ask:path.out_of_scope cat README.md 1< Makefile > /dev/stdout
        ask:shell.unknown_value exec 3< Makefile; echo x > /dev/fd/3
        ask:shell.unknown_value echo x > /proc/self/cwd/Makefile
        "#,
    );
}

#[test]
fn reads_stay_in_the_repository_and_in_shared_places() {
    Fixture::new().decides(
        r#"
        allow cat /etc/os-release /usr/include/stdio.h /proc/cpuinfo /tmp/x.log
        allow cat ~/.cargo/registry/src/a/lib.rs ~/go/pkg/mod/a/b.go
        allow head -c 8 /dev/urandom | od
        allow grep -r TODO .
        allow find src -name '*.py' -exec grep -l x {} +
        allow find . -name '*.py' -o -name '*.md' | head -5 | xargs wc -l
        allow find tests -type f -print0 | xargs -0 grep x
        allow git diff main..feature/secrets
        allow find . -path ./config -prune -o -name '*.y*' -print | xargs cat
        allow ls config/secrets && test -f ~/.ssh/id_ed25519
        allow git log --oneline -- .env
        allow git diff feature/credentials -- '*.json' ':!.env'
        ask:gate.credential cat < .env
        ask:gate.credential echo "$(< .env)"
        ask:path.outside_repo cat /etc/shadow
        ask:shell.unknown_value cat /proc/self/environ
        ask:shell.unknown_value cat /proc/1/environ
        ask:path.outside_repo cat /dev/sda
        ask:gate.credential cat ~/.cargo/credentials.toml
        ask:path.outside_repo cat src/link-outside/private.txt
        ask:path.outside_repo ls ~/.ssh
        ask:path.outside_repo grep -r x /
        ask:gate.credential grep -r x config/secrets
        ask:gate.credential grep -R x src
        ask:gate.credential grep -r --include='.env*' x .
        ask:gate.credential grep -f .env README.md
        ask:gate.credential grep -e x .env
        ask:gate.credential grep --reg x .env
        ask:gate.credential rg -g '*.pem' x
        ask:gate.credential find . -name '.env' -exec cat {} \;
        ask:gate.credential find . -name .env -prune -o -name '*.py' | xargs cat
        ask:gate.credential find . -type f | xargs grep x
        ask:gate.credential find . ! -name '*.py' -exec cat {} +
        ask:gate.credential find . -exec cat {} + -name '*.py'
        ask:shell.unknown_value find src -name '*.pyc' -exec rm {} +
        ask:shell.unknown_value rm $(find src -name '*.pyc')
        ask:path.protected find src -name '*.py' | xargs sed -i s/a/b/
        ask:gate.credential git log -p -- .env
        ask:gate.credential git log -L1,2:.env
        ask:gate.credential git diff -- '*.pem'
        ask:gate.credential git grep x -- .env.local
        ask:gate.credential git cat-file -p HEAD:config/secrets/db.yml
        ask:path.outside_repo git diff README.md ../other/private.txt
        ask:gate.credential git add .env
        ask:gate.credential git commit -F .env
        ask:path.outside_repo pytest ../other
        ask:gate.credential jq -n env
        ask:gate.credential jq -n --rawfile a .env '$a'
        ask:shell.acting_flag awk 'BEGIN { print ENVIRON["A"] }'
        ask:gate.credential ps eww
        "#,
    );
}

#[test]
fn secrets_go_by_name() {
    let secrets = ".env a/.ENV.local prod.env .envrc id_rsa a/tls.key example.pem credentials.json secrets/db.yml \
        .npmrc .ssh/config prod.tfvars .env.example.bak";
    let others = ".env.example .env.local.sample src/credentials.py secrets/README.md src/secrets/mod.rs id_rsa.pub \
        environment.yml keys.json .environment next-env.d.ts";
    secrets
        .split(' ')
        .for_each(|name| assert!(is_secret_name(name), "{name}"));
    others
        .split(' ')
        .for_each(|name| assert!(!is_secret_name(name), "{name}"));
}

#[test]
fn the_guard_is_protected_whatever_the_policy_allows() {
    let listed = ["frontier-scout", "pkill", "git", "tool", "npx prettier"];
    Fixture::with(
        json!({ "allowed_file_globs": ["**"], "protected_file_globs": [], "allowed_shell_commands": listed }),
    )
    .decides(
        r#"
        ask:guard.protected sed -i s/a/b/ frontier-scout.policy.json
        ask:guard.protected rm policy.lock.json
        ask:guard.protected mv README.md .claude/settings.json
        ask:guard.protected truncate -s 0 .frontier-scout/receipts/receipts.jsonl
        ask:guard.protected ln -s .git/config x
        ask:guard.protected echo x > ~/.claude/settings.json
        ask:guard.protected rm /tmp/sockets/x
        ask:guard.protected echo x > /tmp/repo/.git/config
        ask:guard.protected tool .claude/settings.json
        ask:guard.protected npx prettier --write frontier-scout.policy.json
        ask:shell.grave git config core.hooksPath x
        ask:guard.protected git checkout HEAD~1 -- frontier-scout.policy.json
        ask:work.discarded git clean -fdx
        ask:guard.protected frontier-scout compile
        ask:guard.protected frontier-scout uninstall
        ask:guard.protected frontier-scout daemon stop
        ask:guard.protected frontier-scout receipts prune
        ask:guard.protected frontier-scout replay --apply
        ask:guard.protected frontier-scout verify-pr --json-out policy.lock.json
        ask:guard.protected pkill -f scout
        ask:guard.protected pkill -f .
        deny:guard.approval frontier-scout approve --base main
        deny:guard.approval env ~/.cargo/bin/frontier-scout --repo . agent approve
        allow frontier-scout explain 'rm -rf /'
        allow frontier-scout doctor && frontier-scout agent verify-pr --base main && frontier-scout receipts list
        allow frontier-scout daemon status; frontier-scout policy test; frontier-scout --version
        allow pkill -f vite
        "#,
    );
}

#[test]
fn the_agent_may_keep_its_own_notes_for_this_project() {
    let fixture = Fixture::new();
    for (tool, path, decision) in [
        ("Write", "~/.claude/plans/a.md", Allow),
        ("Write", "~/.claude/projects/app/memory/a.md", Allow),
        (
            "Read",
            "~/.claude/projects/app/session/tool-results/a.txt",
            Allow,
        ),
        (
            "Write",
            "~/.claude/projects/app/session/tool-results/a.txt",
            Ask,
        ),
        ("Write", "~/.claude/projects/other/memory/a.md", Ask),
        ("Write", "~/.claude/plans/../settings.json", Ask),
        ("Read", "~/.claude/.credentials.json", Ask),
    ] {
        assert_eq!(fixture.file_tool(tool, path), decision, "{tool} {path}");
    }
}

#[test]
fn a_linked_worktree_has_its_own_root_and_a_nested_repository_does_not() {
    let fixture = Fixture::new();
    let worktree = fixture.repo.join(".claude/worktrees/w");
    write(&worktree.join(".git"), "gitdir: ../../../.git/worktrees/w");
    write(
        &fixture.repo.join(".git/worktrees/w/gitdir"),
        worktree.join(".git").to_str().unwrap(),
    );
    write(&fixture.repo.join("vendor/.git/HEAD"), "");
    assert_eq!(
        fixture
            .tool("Write", &json!({ "file_path": worktree.join("src/a.py") }))
            .writes,
        ["src/a.py"]
    );
    fixture.decides(
        "
        allow cd .claude/worktrees/w && touch src/a.py && pytest
        ask:path.out_of_scope touch .claude/worktrees/w/Makefile
        ask:guard.protected touch .claude/worktrees/w/.git
        ask:guard.protected touch .claude/worktrees/other/src/a.py
        ask:path.out_of_scope cd vendor && touch src/a.py
        ",
    );
}

#[test]
fn a_search_tool_cannot_leave_by_its_pattern() {
    let fixture = Fixture::new();
    for (tool, input, decision) in [
        ("Glob", json!({ "pattern": "**/.env" }), Allow),
        ("Glob", json!({ "pattern": "../other/*" }), Ask),
        ("Glob", json!({ "pattern": "*", "path": "~" }), Ask),
        (
            "Grep",
            json!({ "pattern": "x", "glob": "*.{py,md}" }),
            Allow,
        ),
        ("Grep", json!({ "pattern": "x", "glob": "*.{py,pem}" }), Ask),
        ("Grep", json!({ "pattern": "x", "glob": "*.py .env" }), Ask),
        ("Grep", json!({ "pattern": "x", "path": ".env" }), Ask),
        ("Grep", json!({ "pattern": "x", "path": 7 }), Ask),
    ] {
        assert_eq!(fixture.tool(tool, &input).decision, decision, "{input}");
    }
}
