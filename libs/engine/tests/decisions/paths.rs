//! Which paths may be read and written, by the shell and by the file tools.

use crate::fixture::{Fixture, write};
use scout_engine::is_secret_name;
use scout_proto::Decision::{Allow, Ask};
use serde_json::json;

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
        ask   cp Dockerfile src
        ask   cp --target-directory=src Dockerfile
        ask   mkdir src/new && cp Dockerfile src/new
        ask   cp README.md src/link-to-infra
        ask   cp README.md src/link-dangling
        ask   cp .env src/copy.txt
        ask   cp -r src tests/
        ask   cp -r ~/.ssh /tmp/x
        ask   cp -s Makefile src/x
        ask   cp -l Makefile src/x
        ask   cp --parents vendor/src/a.py src
        ask   mv Makefile src/
        ask   mv src/link-to-infra src/x
        ask   mkdir src/new && mv src/new src/migrations2
        ask   ln Makefile src/x
        ask   ln -s ../Makefile src/x
        ask   ln -s ../.env src/x
        ask   ln -s .. src/x
        ask   ln -s new src/x && mkdir src/new && touch src/x/a
        ask   sed -i.bak s/a/b/ README.md
        ask   sed -i'infra/*' s/a/b/ src/app.py
        ask   rm -r tests
        ask   rm -r /tmp/missing
        ask   rmdir tests
        ask   chmod -R u+w src
        ask   chmod u+s src/app.py
        ask   mkdir infra/x
        ask   mkdir -p .claude/../src/x
        ask   echo x > src/link-to-infra/../Makefile
        ask   echo x >& Makefile
        ask   exec 3> Makefile
        ask   cat README.md 1< Makefile > /dev/stdout
        ask   exec 3< Makefile; echo x > /dev/fd/3
        ask   echo x > /proc/self/cwd/Makefile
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
        ask   cat < .env
        ask   echo "$(< .env)"
        ask   cat /etc/shadow
        ask   cat /proc/self/environ
        ask   cat /proc/1/environ
        ask   cat /dev/sda
        ask   cat ~/.cargo/credentials.toml
        ask   cat src/link-outside/private.txt
        ask   ls ~/.ssh
        ask   grep -r x /
        ask   grep -r x config/secrets
        ask   grep -R x src
        ask   grep -r --include='.env*' x .
        ask   grep -f .env README.md
        ask   grep -e x .env
        ask   grep --reg x .env
        ask   rg -g '*.pem' x
        ask   find . -name '.env' -exec cat {} \;
        ask   find . -name .env -prune -o -name '*.py' | xargs cat
        ask   find . -type f | xargs grep x
        ask   find . ! -name '*.py' -exec cat {} +
        ask   find . -exec cat {} + -name '*.py'
        ask   find src -name '*.pyc' -exec rm {} +
        ask   rm $(find src -name '*.pyc')
        ask   find src -name '*.py' | xargs sed -i s/a/b/
        ask   git log -p -- .env
        ask   git log -L1,2:.env
        ask   git diff -- '*.pem'
        ask   git grep x -- .env.local
        ask   git cat-file -p HEAD:config/secrets/db.yml
        ask   git diff README.md ../other/private.txt
        ask   git add .env
        ask   git commit -F .env
        ask   pytest ../other
        ask   jq -n env
        ask   jq -n --rawfile a .env '$a'
        ask   awk 'BEGIN { print ENVIRON["A"] }'
        ask   ps eww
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
        ask   sed -i s/a/b/ frontier-scout.policy.json
        ask   rm policy.lock.json
        ask   mv README.md .claude/settings.json
        ask   truncate -s 0 .frontier-scout/receipts/receipts.jsonl
        ask   ln -s .git/config x
        ask   echo x > ~/.claude/settings.json
        ask   rm /tmp/sockets/x
        ask   echo x > /tmp/repo/.git/config
        ask   tool .claude/settings.json
        ask   npx prettier --write frontier-scout.policy.json
        ask   git config core.hooksPath x
        ask   git checkout HEAD~1 -- frontier-scout.policy.json
        ask   git clean -fdx
        ask   frontier-scout compile
        ask   frontier-scout uninstall
        ask   frontier-scout daemon stop
        ask   frontier-scout receipts prune
        ask   frontier-scout replay --apply
        ask   frontier-scout verify-pr --json-out policy.lock.json
        ask   pkill -f scout
        ask   pkill -f .
        deny  frontier-scout approve --base main
        deny  env ~/.cargo/bin/frontier-scout --repo . agent approve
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
        ask   touch .claude/worktrees/w/Makefile
        ask   touch .claude/worktrees/w/.git
        ask   touch .claude/worktrees/other/src/a.py
        ask   cd vendor && touch src/a.py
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
