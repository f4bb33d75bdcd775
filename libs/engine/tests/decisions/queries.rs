//! Queries, dry runs, lists of files and variables that name a directory.

use crate::fixture::{Fixture, write};
use serde_json::json;
use std::process::Command;

#[test]
fn a_query_needs_no_listing() {
    Fixture::new().decides(
        r#"
        allow npm ls -g --depth=0
        allow pnpm --filter api why zod
        allow pip3 show -f requests
        allow cargo tree --offline --locked --depth 1
        allow docker ps -a --format '{{.Names}}'
        allow docker image ls
        allow docker compose ps
        allow tar -tzf /tmp/pkg.tgz
        allow unzip -l /tmp/pkg.zip
        allow tmux list-panes -t work -F '#{pane_id} #{pane_active}'
        allow echo $MAX_TOKENS
        ask:unlisted npm ls --logs-dir=src
        ask:unlisted pip list --outdated
        ask:unlisted cargo tree --offline
        ask:shell.grave docker inspect db
        ask:unlisted tar -txf /tmp/pkg.tgz
        ask:unlisted tmux ls -F '#(touch x)'
        ask:unlisted tmux ls ';' kill-server
        ask:shell.acting_flag docker -H ssh://host ps
        ask:shell.acting_flag tar -tf /tmp/pkg.tgz -I ./x
        ask:shell.acting_flag tar -tf host:pkg.tgz
        ask:shell.acting_flag tar x -t
        ask:shell.acting_flag unzip /tmp/pkg.zip -l '*'
        ask:gate.credential tar -tf .env
        ask:gate.credential echo $API_TOKENS
        ask:path.outside_repo cd /tmp && pnpm ls
        ask:unlisted cd src && touch .pnpmfile.cjs && pnpm ls
        "#,
    );
}

#[test]
fn yq_may_only_reshape_its_input() {
    Fixture::new().decides(
        r#"
        allow yq '.jobs | keys' .github/workflows/ci.yml
        allow yq e -o json '.a[] | select(.name == "load it") | ."b-c"' package.json
        allow yq .github/workflows/ci.yml
        ask:gate.credential yq .env
        ask:gate.credential yq . config/secrets/db.yml
        ask:shell.inline_code yq 'load_str(".env")' package.json
        ask:shell.inline_code yq '.a"|env(KEY)|.b"' package.json
        ask:shell.inline_code yq '"\(env)"' package.json
        ask:shell.inline_code yq '$ENV' package.json
        ask:unlisted yq -i .a package.json
        "#,
    );
}

#[test]
fn a_dry_run_is_a_read() {
    let blocked = ["git clean -f", "git worktree"];
    Fixture::with(json!({ "blocked_shell_commands": blocked })).decides(
        "
        allow git clean -fdX --dry-run
        allow git clean -nd
        allow git rm -rn infra
        allow git apply --check /tmp/fix.patch
        deny:shell.blocked git clean -fn --no-dry-run
        deny:shell.blocked git clean -f -e -n
        deny:shell.blocked git clean -f -- -n
        deny:shell.blocked git clean -fn $MORE
        deny:shell.blocked git worktree prune -n
        ask:unlisted git apply --check --apply /tmp/fix.patch
        ask:gate.credential git apply --stat .env
        ",
    );
}

#[test]
fn conda_and_mise_add_nothing_to_the_command_that_they_run() {
    Fixture::new().decides(
        "
        allow conda run --no-capture-output -n app pytest -q
        allow mise exec -- pytest
        ask:shell.grave conda run -n app deploy
        ask:unlisted conda run -p /tmp/env pytest
        ask:unlisted mise exec node@20 -- pytest
        ask:unlisted cd src && touch mise.toml && mise exec -- ls
        ask:gate.credential conda run -n app cat .env
        deny:shell.blocked conda run -n app rm -rf src
        allow /opt/conda/envs/app/bin/pytest -q
        allow ~/miniconda3/envs/app/bin/python -c 'print(1)'
        ask:shell.inline_code /opt/conda/envs/app/bin/python -c 'import subprocess'
        ask:shell.program_path /opt/conda/envs/app/bin/../../../../../tmp/pytest
        ask:shell.program_path /tmp/envs/app/bin/pytest
        ask:shell.program_path $PWD/src/envs/app/bin/pytest
        ",
    );
}

#[test]
fn settings_that_the_agent_may_write_count_while_they_are_the_teams() {
    let fixture = Fixture::project(&[("src/mise.toml", "[tools]\n")]);
    fixture.decides(
        "allow cd src && mise exec -- pytest
        ask:unlisted cd src && echo x >> mise.toml && mise exec -- pytest",
    );
    fixture.edit(&[("src/mise.toml", "[env]\n")]);
    fixture.decides("ask:unlisted cd src && mise exec -- pytest");
}

#[test]
fn a_variable_may_name_a_directory_in_the_repository_or_in_temp() {
    Fixture::new().decides(
        "
        allow PYTHONPATH=src:. pytest -q
        allow export PYTHONPATH=$PWD/src; pytest
        allow env GOCACHE=/tmp/go-build CARGO_TARGET_DIR=target pytest
        ask:shell.environment PYTHONPATH=src/link-outside pytest
        ask:shell.environment export PYTHONPATH=link-outside; cd src; pytest
        ask:shell.environment export PYTHONPATH=$HOME/other
        ask:shell.environment PYTHONPATH=../other pytest
        ask:shell.environment PYTHONPATH=src:$MORE pytest
        ask:shell.environment CARGO_TARGET_DIR=infra pytest
        ask:shell.environment export GOCACHE=/tmp/a; GOCACHE=$X; pytest
        ask:shell.environment GOCACHE=.git/hooks pytest
        ask:shell.inline_code touch /tmp/nowhere/sitecustomize.py; PYTHONPATH=/tmp/nowhere pytest
        ask:unlisted PYTHONPATH=src pip list
        ask:unlisted PYTHONPATH=src black --version
        ",
    );
}

#[test]
fn the_modules_that_go_has_cached_may_be_read() {
    Fixture::new().decides(
        r#"
        allow GOPATH=$(go env GOPATH); grep -rn Open "$GOPATH/pkg/mod/example.com/a@v1.0.0"
        allow grep -rn Open "$(go env GOMODCACHE)"; cat $(go env GOMODCACHE)/example.com/a@v1.0.0/a.go
        ask:shell.unknown_value cat "$(go env GOMODCACHE)/../../../.netrc"
        ask:shell.unknown_value cat "$(go env GOMODCACHE)-other/x"
        ask:shell.unknown_value touch "$(go env GOMODCACHE)/x"
        ask:shell.environment GOMODCACHE=~; cat "$(go env GOMODCACHE)/.netrc"
        ask:shell.unknown_value cat "$(go env GOPATH)/.netrc"
        ask:shell.unknown_value cat "$(go env GOPATH)/pkg/mod/../../../.netrc"
        ask:shell.unknown_value cat "$(go env GOPATH)/pkg/mod/.$(git branch --show-current)./x"
        ask:shell.unknown_value G=$(go env GOPATH); cat "${G%/*}/go/pkg/mod/x"
        ask:shell.unknown_value touch "$(go env GOPATH)/pkg/mod/x"
        ask:shell.environment GOPATH=$(go env GOPATH)/other
        "#,
    );
}

#[test]
fn each_file_of_a_list_is_judged() {
    Fixture::new().decides(
        r#"
        allow grep -rl TODO tests | xargs grep -n FIXME
        allow grep -rl old --include='*.py' tests | xargs sed -i s/old/new/
        allow rg -l TODO tests docs | sort | xargs wc -l
        allow find tests -name '*.py' -exec sed -i s/old/new/ {} +
        allow find tests -name '*.py' | while IFS= read -r f; do echo "$f"; head -1 "$f" | cut -c1; done
        allow find tests -name '*.py' -exec sed -i '' -e s/a/b/ -e s/c/d/ {} +
        allow git ls-files '*.py' | xargs wc -l
        allow pytest; find tests -name '*.py' | xargs wc -l
        allow touch tests/and…more.py
        ask:shell.unknown_value pytest; for f in $(find tests -name '*.py'); do touch "$f.bak"; done
        ask:shell.unknown_value pytest; for f in $(find tests -name '*.py'); do cat "$f/../x"; done
        ask:gate.credential grep -rl KEY certs | xargs cat
        ask:gate.credential find certs -type f | while read f; do cat "$f"; done
        ask:path.protected grep -rl old --include='*.py' src | xargs sed -i s/old/new/
        ask:shell.unknown_value grep -rn TODO tests | xargs cat
        ask:shell.unknown_value grep -Rl TODO tests | xargs cat
        ask:shell.unknown_value pytest; find tests -name '*.py' -exec sed -i s/a/b/ {} +
        ask:shell.unknown_value while true; do grep -rl a tests | xargs rm; pytest; done
        ask:shell.unknown_value find tests -type f | while read f; do head -c 3; cat "$f"; done
        ask:shell.unknown_value find tests -type f | while IFS=y read f; do cat "$f"; done
        ask:shell.unknown_value find tests -type f | while read f; do :; done; cat "$f"
        "#,
    );
}

#[test]
fn a_list_leaves_out_what_grep_excludes() {
    let fixture = Fixture::new();
    write(&fixture.repo.join("docs/old/.env"), "");
    fixture.decides(
        "allow grep -rl x docs --exclude='.env*' | xargs wc -l
        allow grep -rl x docs --exclude-dir=old | xargs wc -l
        ask:gate.credential grep -rl x docs --exclude=old | xargs cat
        ask:gate.credential grep -rl x docs --exclude='.env*' --include='.*' | xargs cat",
    );
}

#[test]
fn tracked_files_come_from_the_index() {
    let fixture = Fixture::new();
    let git = |arguments: &[&str]| {
        let mut git = Command::new("git");
        git.args(arguments).current_dir(&fixture.repo);
        assert!(
            git.env("HOME", &fixture.home)
                .output()
                .unwrap()
                .status
                .success()
        );
    };
    std::fs::remove_dir_all(fixture.repo.join(".git")).unwrap();
    git(&["init"]);
    write(&fixture.repo.join("docs/a .env b.md"), "");
    git(&["add", "--force", "src/app.py", "tests", "certs", "docs"]);
    git(&["add", "--intent-to-add", "src/old.py"]);
    std::fs::remove_file(fixture.repo.join("docs/a .env b.md")).unwrap();
    fixture.decides(
        "
        allow git ls-files src tests/ | xargs sed -i s/a/b/
        allow cd src && git ls-files | xargs cat
        allow git grep -l x -- src tests | xargs sed -i s/a/b/
        ask:shell.unknown_value git grep -l x HEAD | xargs cat
        ask:gate.credential git ls-files 'c*' | xargs cat
        ask:shell.unknown_value git ls-files '*.md' | xargs cat
        ask:shell.unknown_value git ls-files ':!docs' | xargs cat
        ask:shell.unknown_value git ls-files -o src | xargs cat
        ask:shell.unknown_value git add src; git ls-files src | xargs cat
        ",
    );
    git(&["update-index", "--split-index"]);
    fixture.decides("ask:gate.credential git ls-files certs | xargs cat");
}

#[test]
fn installed_skills_may_be_read_but_not_changed() {
    Fixture::new().decides(
        "
        allow cat ~/.claude/skills/review/SKILL.md
        allow ls ~/.claude/plugins/cache
        ask:gate.credential cat ~/.claude/plugins/data/x/.env
        ask:guard.protected touch ~/.claude/skills/review/SKILL.md
        ask:guard.protected pytest ~/.claude/skills/review/SKILL.md
        ",
    );
}

#[test]
fn installing_and_switching_do_not_cover_adding_and_discarding() {
    Fixture::listing(&["pnpm install", "git checkout", "rake test"]).decides(
        "
        allow pnpm install --frozen-lockfile
        allow git checkout main
        allow git checkout -b docs
        allow rake test
        ask:shell.acting_flag pnpm install left-pad
        ask:work.discarded git checkout src/app.py
        ask:unlisted rake test deploy
        ",
    );
}
