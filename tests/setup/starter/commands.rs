//! The commands of git, GitHub and each stack.

use super::{ALWAYS_ASKS, assert_commands, initialised, list};
use crate::repo_with;

#[test]
fn everyday_git_and_reading_github_run_but_publishing_asks() {
    let sandbox = initialised(&["src/a.rs"]);
    let everyday = [
        "git fetch origin && git rebase origin/main",
        "git checkout main && git pull --ff-only",
        "git checkout -b fix",
        "git merge main",
        "gh pr checks 7 --watch",
        "gh run view 1 --log-failed",
        "gh api repos/a/b/pulls --jq length",
    ];
    assert_commands(&sandbox, "allow", &everyday);
    sandbox.commit("Start");
    sandbox.write("src/a.rs", "the user's edit");
    let discarding = ["git checkout src/a.rs", "git checkout main -- src"];
    assert_commands(&sandbox, "work.discarded", &discarding);
    assert_commands(
        &sandbox,
        "unlisted",
        &["git push origin fix", "gh pr create --fill"],
    );
    assert_commands(&sandbox, "shell.grave", &["gh api -X DELETE repos/a/b"]);
    assert_commands(&sandbox, "shell.acting_flag", &["git pull --force"]);
    assert_commands(
        &sandbox,
        "shell.blocked",
        &["git rebase -x 'rm -rf src' main"],
    );
    assert_commands(
        &sandbox,
        ALWAYS_ASKS,
        &["gh pr merge 7", "gh release create v1"],
    );
}

#[test]
fn each_stack_runs_its_checks_and_always_asks_before_it_ships() {
    let composer = r#"composer.json={"require-dev": {"phpunit/phpunit": "11"},
        "scripts": {"lint": "phpcs", "ship": "dep deploy", "check": ["@lint", "@ship"]}}"#;
    let mise = "mise.toml=[tasks]\nfmt = 'gofmt -w .'\n[tasks.build]\ndepends = ['out']\n[tasks.out]\nrun = ['docker push x']";
    let taskfile = "Taskfile.yml=version: 3\ntasks:\n  lint:\n    cmds:\n      - ruff check\n  \
        build:\n    deps: [out]\n  out:\n    cmds:\n      - twine upload x\n";
    let stacks: [(&[&str], &[&str], &[&str]); 13] = [
        (
            &[
                "Gemfile=gem 'rails'\ngem 'rspec-rails'",
                "Rakefile=task :lint do\n  sh 'rubocop'\nend\n",
            ],
            &[
                "bundle install",
                "bundle exec rspec spec/a_spec.rb",
                "bin/rails test",
                "bundle exec rake lint",
            ],
            &["gem push a.gem", "bin/rails db:drop"],
        ),
        (
            &[composer],
            &["composer install", "vendor/bin/phpunit", "composer lint"],
            &["composer check"],
        ),
        (
            &["mix.exs={:credo}"],
            &["mix deps.get", "mix test", "mix credo"],
            &["mix hex.publish"],
        ),
        (
            &["Package.swift"],
            &["swift build", "swift test --filter A"],
            &["swift package-registry publish a 1"],
        ),
        (
            &["project.yml=targets:\n  App:\n    platform: macOS"],
            &[
                "xcodegen generate",
                "xcodebuild -project App.xcodeproj -scheme App build",
            ],
            &["xcodebuild -exportArchive"],
        ),
        (
            &["App.xcodeproj/project.pbxproj"],
            &["xcodebuild test -scheme App"],
            &["xcrun notarytool submit a"],
        ),
        (
            &["CMakeLists.txt"],
            &[
                "cmake -S . -B build",
                "cmake --build build -j",
                "ctest --test-dir build",
            ],
            &[
                "cmake --install build",
                "cmake --build build --target install",
                "cmake --build build --target=install",
            ],
        ),
        (
            &["main.tf"],
            &["terraform fmt -check", "terraform validate"],
            &["terraform apply", "terraform destroy"],
        ),
        (
            &["environment.yml=- ruff"],
            &["ruff check .", "python -m pytest"],
            &["conda env remove -n a"],
        ),
        (
            &["go.mod", ".goreleaser.yaml"],
            &["golangci-lint run", "go generate ./..."],
            &["goreleaser release"],
        ),
        (
            &["pyproject.toml"],
            &["uv sync", "uv run pytest"],
            &["uv publish"],
        ),
        (
            &[mise, "mise-tasks/lint/go=go vet"],
            &["mise run fmt", "mise run lint:go"],
            &["mise run build"],
        ),
        (&[taskfile], &["task lint"], &["task build"]),
    ];
    for (files, everyday, grave) in stacks {
        let sandbox = initialised(files);
        assert_commands(&sandbox, "allow", everyday);
        assert_commands(&sandbox, ALWAYS_ASKS, grave);
    }
}

#[test]
fn installing_from_the_lock_file_runs_but_adding_a_package_does_not() {
    for (lock, install, adding) in [
        (
            "package-lock.json",
            "npm ci",
            ["npm install left-pad", "npm add left-pad"],
        ),
        (
            "pnpm-lock.yaml",
            "pnpm install",
            ["pnpm install left-pad", "pnpm add left-pad"],
        ),
        (
            "bun.lock",
            "bun install --frozen-lockfile",
            ["bun install left-pad", "bun add left-pad"],
        ),
    ] {
        let sandbox = initialised(&["package.json={}", lock]);
        assert_commands(&sandbox, "allow", &[install]);
        for command in adding {
            assert_eq!(sandbox.bash(command).decision(), "ask", "{command}");
        }
    }
}

#[test]
fn instructions_that_use_uv_make_it_the_runner_of_the_required_checks() {
    let sandbox = initialised(&["pyproject.toml", "README.md=Run `uv run pytest`."]);
    assert_eq!(list(&sandbox, "required_checks"), ["uv run pytest"]);
    assert_eq!(
        list(&initialised(&["pyproject.toml"]), "required_checks"),
        ["pytest"]
    );
}

#[test]
fn a_wrapper_that_the_instructions_demand_is_seen_through() {
    let sandbox = initialised(&["CLAUDE.md=Always write `rtk git status`."]);
    assert_commands(&sandbox, "allow", &["rtk git status"]);
    assert_commands(&sandbox, "shell.blocked", &["rtk git reset --hard"]);
    assert_commands(
        &sandbox,
        ALWAYS_ASKS,
        &["rtk test ./anything", "rtk read notes"],
    );
}

#[test]
fn it_names_the_stacks_or_says_that_it_found_none() {
    repo_with(&["go.mod", "Makefile"])
        .scout(&["init"])
        .ok()
        .says("Found Go, Make.");
    repo_with(&["build.zig", "project.yml=name: a"])
        .scout(&["init"])
        .ok()
        .says("No stack was recognised");
}

#[test]
fn a_listed_task_does_not_cover_further_tasks() {
    let sandbox = initialised(&[
        "mise.toml=[tasks]\nfmt = 'gofmt -w .'",
        "Taskfile.yml=tasks:\n  lint: ruff check",
        "Rakefile=Rake::TestTask.new",
    ]);
    assert_commands(
        &sandbox,
        "allow",
        &["mise run fmt", "task lint", "bundle exec rake test"],
    );
    for command in [
        "mise run fmt ::: other",
        "task lint other",
        "bundle exec rake test other",
    ] {
        assert_eq!(sandbox.bash(command).decision(), "ask", "{command}");
    }
}
