//! A project's own scripts and targets, told by their names and their recipes.

use super::{ALWAYS_ASKS, assert_commands, initialised, list};

#[test]
fn a_target_is_as_grave_as_anything_that_it_runs() {
    let makefile = "Makefile=SEND := docker \\\r\n  push\r\n\
        generate: clean\r\n\tbuf generate\r\n\
        clean:\r\n\trm -rf gen 2> /dev/null\r\n\
        lint: ## before a release\r\n\t@echo no deploy here\r\n\truff check deploy\r\n\
        build: image\r\n\
        image:\r\n\t$(SEND) app\r\n\
        check:\r\n\t./tools/all.sh\r\n\
        fmt:\r\n\trm -rf ~/.cache\r\n\
        test:\r\nifdef CI\r\n\tssh runner true\r\nendif\r\n\
        test-any:\r\n\t$(CMD)\r\n";
    let sandbox = initialised(&[makefile, "tools/all.sh=set -e\ntwine upload dist/*\n"]);
    assert_commands(&sandbox, "allow", &["make generate", "make lint"]);
    assert_commands(
        &sandbox,
        ALWAYS_ASKS,
        &["make build", "make image", "make check", "make fmt"],
    );
    assert_commands(
        &sandbox,
        "unlisted",
        &["make clean", "make test", "make test-any"],
    );
    assert_eq!(list(&sandbox, "required_checks"), [""; 0]);
}

#[test]
fn a_script_is_judged_with_its_hooks_and_its_namesakes_in_other_packages() {
    let root = r#"package.json={"scripts": {"build": "turbo run build", "codegen": "pnpm test:env graphql-codegen",
        "test": "vitest", "posttest": "npm publish", "check": "run-s check:*", "check:db": "prisma db push",
        "test:env": "dotenv -e .env --", "generate:keys": "node keys.js"}}"#;
    let api = r#"api/package.json={"scripts": {"build": "prisma migrate deploy && tsc"}}"#;
    let sandbox = initialised(&[root, api, "pnpm-lock.yaml"]);
    assert_commands(&sandbox, "allow", &["pnpm codegen"]);
    assert_commands(
        &sandbox,
        ALWAYS_ASKS,
        &["pnpm build", "pnpm test", "pnpm run check"],
    );
    assert_commands(
        &sandbox,
        "unlisted",
        &["pnpm test:env ls", "pnpm generate:keys"],
    );
}

#[test]
fn a_clients_use_counts_as_its_programs_file_has_it() {
    let sandbox = initialised(&["Makefile=K := kubectl\n\
        lint:\n\thelm lint chart && terraform validate\n\
        build:\n\tkubectl $(FLAGS) -n $(NAME) get pods; kubectl $(FLAGS) delete pod a\n\
        check:\n\taws ec2 terminate-instances\n\
        test:\n\tkubectl scale web\n\
        verify:\n\t$(K) scale web\n"]);
    assert_commands(&sandbox, "allow", &["make lint"]);
    assert_commands(&sandbox, ALWAYS_ASKS, &["make build", "make check"]);
    assert_commands(&sandbox, "unlisted", &["make test", "make verify"]);
}

#[test]
fn checks_that_the_instructions_name_are_listed_and_nothing_else_that_they_name() {
    let sandbox = initialised(&[
        "justfile=gates:\n  pytest\nunsung:\n  pytest\ndev:\n  cargo build && ./app\nmail: gates\n  ./app mail\nrelease:\n  true\n",
        "AGENTS.md=Run `just gates`, `just dev`, `just mail` or `just release`.\n\n\
            ```\n$ python scripts/check_links.py --all\n./scripts/test.sh\n./scripts/backfill.sh\nsh scripts/verify.sh\n```",
        "scripts/check_links.py",
        "scripts/test.sh=pytest",
        "scripts/backfill.sh=pytest",
        "scripts/verify.sh=twine upload x",
    ]);
    assert_commands(
        &sandbox,
        "allow",
        &[
            "just gates",
            "python3 scripts/check_links.py",
            "scripts/test.sh",
        ],
    );
    assert_commands(
        &sandbox,
        "unlisted",
        &["just unsung", "just dev", "just mail"],
    );
    assert_commands(&sandbox, "shell.program_path", &["./scripts/backfill.sh"]);
    assert_commands(
        &sandbox,
        ALWAYS_ASKS,
        &["just release", "sh scripts/verify.sh"],
    );
}

#[test]
fn targets_that_call_each_other_are_still_sorted() {
    let sandbox = initialised(&["Makefile=test: lint\nlint: test\n\t./a.sh\n", "a.sh=./a.sh"]);
    assert_commands(&sandbox, "allow", &["make test", "make lint"]);
}
