//! A listed command covers its ordinary use, and anything more only where the pattern spells it.

use crate::fixture::Fixture;

#[test]
fn git_asks_to_skip_hooks_force_or_delete() {
    let listed = [
        "git add",
        "git commit",
        "git push",
        "git fetch",
        "git pull",
        "git merge",
        "git rebase",
        "git switch",
        "git stash",
        "git restore --staged",
        "git rm",
        "git mv",
        "git worktree",
        "git remote",
        "git cherry-pick",
        "npm install",
    ];
    Fixture::listing(&listed).decides(
        r#"
        allow git add -A && git commit -am 'Ban --no-verify' && git commit --amend --no-edit
        allow git commit -m -n -o Makefile
        allow git push -u origin HEAD && git push origin HEAD:topic
        allow git push origin "$(git branch --show-current)"
        allow git fetch --all --prune --tags && git fetch origin main:main pull/1/head:pr-1
        allow git fetch --depth 1 origin '+refs/heads/*:refs/remotes/origin/*'
        allow git pull --rebase --autostash origin feature/a && git pull --ff-only --no-edit
        allow git merge --no-ff --no-edit -n origin/main; git merge --abort; git cherry-pick -n -s abc
        allow git rebase --onto main a b; GIT_EDITOR=true git rebase --continue
        allow git switch -c topic --track origin/topic; git switch --detach main
        allow git stash -u -- src; git stash push -m wip -- src; git stash pop; git stash apply
        allow git restore --staged . && git worktree add -b topic /tmp/topic origin/main
        allow HUSKY=0 npm install
        ask:shell.grave git commit --no-verify -m x
        ask:shell.grave git commit -m x --no-verif
        ask:shell.grave git commit -anm x
        ask:shell.grave git commit --no-gpg-sign
        ask:shell.grave HUSKY=0 git commit -m x
        ask:shell.grave env SKIP=lint git commit -m x
        ask:shell.grave export LEFTHOOK=0; git push
        ask:shell.grave HUSKY=0 sh -c 'git commit -m x'
        ask:shell.grave SKIP_SIMPLE_GIT_HOOKS=1 git merge topic
        ask:shell.acting_flag git add -Af
        ask:shell.acting_flag git add --forc src/app.py
        ask:work.discarded git restore --staged --worktree src/app.py
        ask:work.discarded git restore --staged -W src/app.py
        ask:work.discarded git rm -f src/app.py
        ask:shell.grave git mv -f src/old.py src/app.py
        ask:shell.grave git push origin :main
        ask:shell.grave git push origin -- topic :main
        ask:shell.grave git push origin "$(git branch --show-current):main"
        ask:shell.grave git push origin 'refs/*:refs/*'
        ask:shell.acting_flag git push https://example.com/a.git main
        ask:shell.acting_flag git push git@example.com:a.git
        ask:shell.acting_flag git push /tmp/copy
        ask:shell.acting_flag git push --repo=https://example.com/a.git
        ask:shell.grave git push --no-verify
        ask:shell.grave git push --tags
        ask:shell.grave git push -o ci.skip
        ask:shell.acting_flag git fetch origin +main:main
        ask:shell.acting_flag git fetch -f origin main:main
        ask:shell.acting_flag git fetch -pP
        ask:shell.acting_flag git fetch -p origin 'refs/heads/*:refs/heads/*'
        ask:shell.acting_flag git fetch --multiple origin example.com:a
        ask:shell.acting_flag git pull https://example.com/a.git
        ask:shell.grave git pull --no-verify
        ask:shell.acting_flag git merge -s ours topic
        ask:shell.grave git merge --no-verify topic
        ask:shell.grave git rebase --no-verify main
        ask:shell.grave git stash drop
        ask:shell.grave git stash -q clear
        ask:shell.acting_flag git worktree remove /tmp/topic
        ask:shell.acting_flag git remote rm origin
        ask:shell.acting_flag git worktree add -B main /tmp/x
        ask:path.protected git stash push -- infra/main.tf
        ask:path.protected git stash -- infra
        "#,
    );
}

#[test]
fn gh_api_covers_gets_and_queries() {
    Fixture::listing(&["gh api", "gh pr", "gh run", "gh release"]).decides(
        r#"
        allow gh api repos/a/b/pulls --paginate -H 'Accept: application/json' --jq '.[].url'
        allow gh api -X GET search/issues -f q=bug; gh api --method=get user
        allow gh api graphql -F n=1 -f query='query($n: Int!) { viewer { login } }'
        allow gh api -X POST graphql -f query='{ viewer { login } }'
        allow gh pr view 1 --comments; gh pr checks --watch; gh pr create -d --fill; gh run view 1 --log-failed
        allow gh release view v1; gh run download 1 -D /tmp/artifacts
        ask:shell.grave gh api -X DELETE repos/a/b
        ask:shell.changes_elsewhere gh api repos/a/b -iXPATCH
        ask:shell.changes_elsewhere gh api -X GET --method=PUT repos/a/b
        ask:shell.changes_elsewhere gh api repos/a/b/issues -f title=x
        ask:shell.changes_elsewhere gh api repos/a/b/issues --input package.json
        ask:shell.acting_flag gh api -H 'X-HTTP-Method-Override: DELETE' repos/a/b
        ask:shell.acting_flag gh api https://example.com/x
        ask:shell.changes_elsewhere gh api graphql -f query='mutation{a}'
        ask:shell.changes_elsewhere gh api graphql -F query=@README.md
        ask:shell.unknown_value gh api graphql -f query="$QUERY"
        ask:shell.grave gh pr merge 1
        ask:shell.grave gh pr review --approve
        ask:shell.acting_flag gh pr checkout -f 1
        ask:shell.grave gh release delete v1
        ask:shell.grave gh release new v1
        ask:shell.grave gh release --notes x create v1
        ask:path.protected gh run download 1 -D=.github/workflows
        "#,
    );
}

#[test]
fn containers_and_package_managers_keep_to_their_ordinary_use() {
    let listed = [
        "docker compose",
        "docker build",
        "docker image",
        "npm",
        "pnpm",
        "yarn",
        "bun",
        "uv sync",
        "cargo",
        "go",
        "pytest",
        "kubectl",
        "terraform",
    ];
    Fixture::listing(&listed).decides(
        r#"
        allow docker compose up -d --build; docker compose logs -f api; docker compose down --remove-orphans
        allow docker build --no-cache -f Dockerfile -t app .; docker image ls
        allow npm ci --ignore-scripts; npm install --save-dev --no-audit --legacy-peer-deps; npm test -- -f
        allow pnpm install --frozen-lockfile; pnpm build --force; yarn install --immutable; bun install
        allow uv sync --all-extras --frozen; cargo clippy --all-targets -- -D warnings; cargo fetch
        allow go test -race ./infra/...; go mod tidy; go fmt ./...; pytest -o addopts= -p no:cacheprovider
        allow kubectl get ns; terraform plan -destroy
        ask:shell.grave docker compose down -v
        ask:shell.grave docker compose down -t0 --volumes
        ask:shell.grave docker compose down --rmi all
        ask:shell.grave docker compose up -dV
        ask:shell.grave docker compose build --push
        ask:shell.grave docker compose run --privileged api
        ask:shell.grave docker build --push .
        ask:shell.acting_flag docker build -o type=registry .
        ask:shell.grave docker image prune
        ask:shell.environment COMPOSE_FILE=/tmp/x.yml docker compose up
        ask:shell.acting_flag npm install --location=global a
        ask:shell.acting_flag npm audit fix --forc
        ask:shell.acting_flag npm install -reg=https://example.com a
        ask:shell.acting_flag npm test -script-shell=./x.sh
        ask:shell.grave npm unpub a
        ask:shell.acting_flag npm config set a b
        ask:shell.acting_flag pnpm add -g a
        ask:shell.acting_flag pnpm i --force
        ask:shell.acting_flag yarn npm login
        ask:shell.grave bun add --trust a
        ask:shell.acting_flag uv sync --index-url https://example.com
        ask:shell.grave cargo clippy --fix --allow-dirty
        ask:shell.grave cargo publish
        ask:shell.acting_flag go clean -modcache
        ask:shell.acting_flag go test -vet=off ./...
        ask:shell.acting_flag pytest -o addopts=--basetemp=src
        ask:shell.grave terraform state rm a
        ask:shell.grave kubectl drain a
        ask:path.protected go fmt ./infra/...
        "#,
    );
}

#[test]
fn a_variable_of_make_does_not_choose_the_command() {
    Fixture::listing(&["make test"]).decides(
        r#"
        allow make test V=1 ARGS='-k slow' FILE=src/app.py TESTS='tests/a.py tests/b.py' MODE=watch
        ask:shell.environment make test RUN='git push --force'
        ask:shell.environment make test PYTEST=./x
        "#,
    );
}

#[test]
fn a_pattern_that_spells_it_covers_it() {
    let listed = [
        "git commit --no-verify",
        "git stash drop",
        "git push https://example.com/a.git",
        "gh api -X POST",
        "gh api repos/a/b",
        "gh pr merge",
        "docker compose down -v",
        "cargo publish",
    ];
    Fixture::listing(&listed).decides(
        r#"
        allow git commit -m x --no-verify
        allow git stash drop 'stash@{1}'
        allow git push https://example.com/a.git main
        allow gh api -X POST repos/a/b/issues -f title=x
        allow gh pr merge 1 --squash --auto
        allow docker compose down -v
        allow cargo publish
        ask:shell.grave gh api -X POST repos/a/b -X DELETE
        ask:shell.grave gh api -X DELETE repos/a/b
        ask:shell.grave gh pr merge 1 --admin
        ask:shell.grave gh pr merge 1 -sd
        ask:shell.grave docker compose down -v --rmi all
        ask:shell.grave cargo publish --no-verify
        "#,
    );
}

#[test]
fn a_protected_path_asks_anywhere_in_a_flags_value() {
    Fixture::listing(&[
        "tool",
        "jest",
        "pytest",
        "dotnet build",
        "npm test",
        "mvn test",
    ])
    .decides(
        r#"
        allow tool --report-to=/tmp/x --format=json:src/a.json --url=https://example.com/infra/x
        allow tool --check infra/main.tf --exclude=infra --title='Fix infra' -nologo Makefile
        allow dotnet build -nologo -p:Configuration=Release --output /tmp/out
        allow pytest --cov=src/migrations --cov-report term-missing:skip-covered
        ask:path.protected tool -oinfra/x
        ask:path.protected tool -voinfra
        ask:path.protected tool -Wl,-oinfra/x
        ask:path.protected tool --to=https://example.com,infra/x
        ask:path.protected jest -oinfra/cat.json
        ask:path.protected tool --report-to=infra/x
        ask:path.protected tool --report-to infra/x
        ask:path.protected tool -report-to=src/link-to-infra/x
        ask:path.protected tool --to=type=local,dest=infra,mode=max
        ask:path.protected tool --args='-v -oinfra/x'
        ask:path.protected npm test -- --reporter=json:infra/x
        ask:path.protected pytest --cov-report html:infra
        ask:path.protected dotnet build -p:OutDir=infra
        ask:path.protected dotnet build /p:OutDir=infra
        ask:path.protected dotnet build -bl:infra/x.binlog
        ask:path.protected mvn test -DreportsDirectory=infra/x
        ask:guard.protected pytest --cov-report=json:.claude/settings.json
        ask:path.outside_repo tool --report=html:../other/x
        "#,
    );
}

#[test]
fn rare_flags_that_upload_reveal_or_reach_the_host_ask() {
    Fixture::listing(&[
        "gh pr",
        "docker run",
        "docker build",
        "docker compose",
        "git switch",
        "git clone",
        "pnpm install",
    ])
    .decides(
        r#"
        allow gh pr comment 1 --body hi; docker compose config --services; docker run --rm alpine
        ask:shell.grave gh pr comment 1 --attach 'src/shot.png#The login page'
        ask:path.protected gh pr checkout 1 --worktree infra/copy
        ask:shell.grave docker run --uts=host alpine
        ask:shell.grave docker run --cgroupns host alpine
        ask:path.protected docker run --cidfile infra/id alpine
        ask:shell.acting_flag docker build --build-context other=src .
        ask:path.protected docker compose config -o infra/compose.yml
        ask:gate.credential docker compose config --environment
        ask:shell.acting_flag git switch -m topic
        ask:shell.acting_flag git switch --conflict=diff3 topic
        ask:shell.acting_flag git clone --separate-git-dir=/tmp/a . /tmp/b
        ask:shell.grave pnpm install --trust-policy-exclude left-pad
        "#,
    );
}

#[test]
fn a_script_with_a_colon_in_its_name_needs_no_run() {
    Fixture::listing(&["pnpm run", "yarn run lint:css", "npm run"]).decides(
        "allow pnpm build:app
        allow pnpm --filter api test:unit --watch=false
        allow yarn lint:css
        ask:unlisted yarn lint:js
        ask:unlisted pnpm verify
        ask:unlisted pnpm src/a:b
        ask:unlisted pnpm --unknown a:b store
        ask:unlisted npm build:app
        ask:shell.grave pnpm db:reset",
    );
}
