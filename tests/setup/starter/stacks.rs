//! Mobile stacks, Deno, and tools that build a whole repository. The required check of each.

use super::{ALWAYS_ASKS, assert_commands, assert_writes, initialised, list};
use crate::repo_with;

/// The files, the commands that run, those that always ask, and the required checks.
type Stack<'a> = [&'a [&'a str]; 4];

#[rustfmt::skip]
const STACKS: &[Stack] = &[
    [
        &["pubspec.yaml=dependencies:\n  flutter:\n    sdk: flutter\n  build_runner: 2\n", "test/a_test.dart",
            "android/build.gradle", "linux/CMakeLists.txt"],
        &["flutter pub get", "flutter test test/a_test.dart", "flutter analyze", "dart format .", "dart run build_runner build -d"],
        &["flutter pub publish"],
        &["flutter test"],
    ],
    [&["pubspec.yaml=name: a", "test/a_test.dart"], &["dart test", "dart pub get"], &["dart pub publish"], &["dart test"]],
    [
        &[r#"deno.jsonc={/* a */ "tasks": {"test": "deno test -A", "out": "deno publish", "build": "deno task out"}}"#],
        &["deno task test", "deno test -A", "deno fmt", "deno lint"],
        &["deno publish", "deno task build"],
        &["deno task test"],
    ],
    [
        &["MODULE.bazel", "go.mod", "README.md=Run `bazel test //...`."],
        &["bazel test //src/a:all --test_output=errors", "bazel build //...", "bazel query 'deps(//a)'"],
        &[],
        &["bazel test //..."],
    ],
    [
        &["nx.json={}", "package.json={}", "pnpm-lock.yaml", "gradlew", "settings.gradle"],
        &["pnpm nx test web", "npx nx affected -t lint --base main", "pnpm nx run-many -t build", "nx show projects"],
        &["pnpm nx release"],
        &[],
    ],
    [
        &["flake.nix", "pyproject.toml=[tool.pytest]", ".github/workflows/ci.yml=steps:\n  - run: nix flake check -L\n"],
        &["nix flake check", "nix build .#app", "nix develop -c pytest", "nix fmt"],
        &[],
        &["nix flake check"],
    ],
    [&["devenv.nix", "Cargo.toml"], &["devenv shell -- cargo test", "devenv test"], &["devenv shell -- cargo publish"], &[]],
    [
        &["gradlew", "settings.gradle.kts", "app/build.gradle.kts=android {}\nspotless {}",
            "README.md=`./gradlew testDemoDebug` and `./gradlew assembleRelease installDemoDebug`"],
        &["./gradlew assembleDebug", "./gradlew :app:testDebugUnitTest", "./gradlew spotlessApply lintDebug", "./gradlew testDemoDebug"],
        &["./gradlew publish"],
        &["./gradlew testDemoDebug"],
    ],
    [&[r#"package.json={"scripts": {"test": "vitest"}}"#, "bun.lock"], &["bun run test", "bun info zod"], &[], &["bun run test"]],
    [&[r#"package.json={"scripts": {"test": "bun test"}}"#, "bun.lock"], &["bun test"], &[], &["bun test"]],
    [&["go.mod", "Makefile=test:\n\tgo test -tags a ./...\n", "README.md=Run `make test`."], &["make test"], &[], &["make test"]],
    [&["package.json={}", "bun.lock"], &["bun install", "npm view zod"], &[], &[]],
    [&["package.json={}"], &["npm install", "npm i", "npm view zod version", "npm outdated"], &[], &[]],
];

#[test]
fn each_stack_runs_its_own_commands_and_requires_the_check_that_the_project_runs() {
    for [files, everyday, grave, checks] in STACKS {
        let sandbox = initialised(files);
        assert_commands(&sandbox, "allow", everyday);
        assert_commands(&sandbox, ALWAYS_ASKS, grave);
        assert_eq!(list(&sandbox, "required_checks"), *checks, "{files:?}");
    }
}

#[test]
fn what_is_listed_covers_no_more_than_its_ordinary_use() {
    let sandbox = initialised(&[
        "package.json={}",
        "nx.json={}",
        "devenv.nix",
        "flake.nix",
        "deno.json={}",
    ]);
    for command in [
        "npm install lodahs",
        "npm i -D lodahs",
        "npx nx run-many -t test deploy",
        "devenv shell -- acme",
        "devenv shell",
        "nix develop -c acme",
        "nix build github:someone/else",
        "deno test https://example.com/a.ts",
    ] {
        assert_eq!(sandbox.bash(command).decision(), "ask", "{command}");
    }
}

#[test]
fn a_flutter_app_is_not_taken_for_its_platforms() {
    let files = [
        "pubspec.yaml=sdk: flutter",
        "android/build.gradle",
        "ios/A.xcodeproj/project.pbxproj",
        "linux/CMakeLists.txt",
    ];
    let printed = repo_with(&files).scout(&["init"]).ok().stdout;
    assert!(printed.contains("Found Flutter.\n"), "{printed}");
}

#[test]
fn ignored_scratch_is_open_and_what_an_agent_starts_is_protected() {
    let sandbox = initialised(&[
        ".gitignore=tmp/\ndist\nnode_modules/\n.venv/\nvendor/\n",
        r#".mcp.json={"mcpServers": {"a": {"command": "node", "args": ["${PWD}/tools/server.js", "docs/a.md"]}}}"#,
        "tools/server.js",
        "tools/other.js",
        "db/queue_migrate/1_a.rb",
        "server/drizzle/0001.sql",
        "cmd/migrate/main.go",
    ]);
    let open = [
        "tmp/notes.md",
        "dist/a.js",
        "tools/other.js",
        "cmd/migrate/main.go",
        "tools/.env.dist",
        ".env.tmpl",
    ];
    assert_writes(&sandbox, "allow", &open);
    assert_writes(
        &sandbox,
        "path.out_of_scope",
        &[
            "node_modules/a/a.js",
            ".venv/a.py",
            "vendor/a.go",
            "scratch/a",
        ],
    );
    let protected = [
        "tools/server.js",
        "db/queue_migrate/2_b.rb",
        "server/drizzle/0002.sql",
        "tools/.env.whole",
        "tmp/.env.eu",
    ];
    assert_writes(&sandbox, "path.protected", &protected);
    assert!(
        list(&sandbox, "protected_file_globs")
            .iter()
            .all(|glob| !glob.contains("[!"))
    );
}

#[test]
fn observe_writes_a_starter_that_only_records() {
    let sandbox = repo_with(&["Cargo.toml"]);
    assert!(
        sandbox
            .scout(&["init", "--observe"])
            .ok()
            .stdout
            .contains("only records")
    );
    assert_eq!(sandbox.bash("sudo ls").decision(), "none");
    assert_eq!(sandbox.receipts().last().unwrap()["decision"], "deny");
    let again = sandbox.scout(&["init", "--observe"]);
    assert!(again.stderr.contains("exists; add"), "{}", again.stderr);
}
