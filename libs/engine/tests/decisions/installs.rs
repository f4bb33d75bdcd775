//! An install asks about the packages and registries that its manifest has gained.

use crate::fixture::Fixture;
use scout_proto::Decision;

/// The command, the file, its committed text, a change that gains nothing, one that does, and the
/// name that the reason must give.
#[rustfmt::skip]
const CHANGES: &[[&str; 6]] = &[
    ["npm install", "package.json", r#"{"dependencies": {"a": "^1"}}"#, r#"{"devDependencies": {"a": "^2"}}"#,
        r#"{"dependencies": {"a": "^1", "lodahs": "^4"}}"#, "lodahs"],
    ["yarn install", "package.json", r#"{"dependencies": {"abc": "1"}}"#, r#"{"dependencies": {"b": "workspace:*"}}"#,
        r#"{"dependencies": {"abc": "github:someone/abc"}}"#, "abc"],
    ["npm ci", "package-lock.json", "{}", r#"{"resolved": "https://registry.npmjs.org/a/-/a-1.tgz"}"#,
        r#"{"resolved": "https://npm.example.net/a/-/a-1.tgz"}"#, "npm.example.net"],
    ["pnpm install", ".npmrc", "a=1\n", "a=2\n", "@s:registry=https://me:pw@npm.example.net/\n", "`npm.example.net`"],
    ["uv sync", "pyproject.toml", "project.dependencies = ['A_b']", "dependency-groups.dev = ['a-b[c]>=2']",
        "project.dependencies = ['a-b', 'reqeusts']", "reqeusts"],
    ["uv run pytest", "pyproject.toml", "project.dependencies = ['abc']", "project.dependencies = []",
        "project.dependencies = ['abc']\ntool.uv.sources.abc.git = 'https://example.net/a'", "abc"],
    ["uv sync", "uv.toml", "", "offline = true", "index-url = 'https://pypi.example.net/simple'", "pypi.example.net"],
    ["pip install -r requirements.txt", "requirements.txt", "a==1\n", "# b\na==2  # c\n", "a\nreqeusts\n", "reqeusts"],
    ["cargo test", "Cargo.toml", "dependencies.a = '1'", "dependencies.b.path = 'b'",
        "[target.'cfg(unix)'.dev-dependencies]\nsedre = '1'", "sedre"],
    ["composer install", "composer.json", "{}", r#"{"require": {"php": "8"}}"#, r#"{"require": {"a/b": "1"}}"#, "a/b"],
    ["bundle install", "Gemfile", "gem 'a'\n", "gem \"a\", '2'\n", "gem 'a'\n  gem 'rials'\n", "rials"],
];

#[test]
fn a_gained_package_or_registry_asks_and_is_named() {
    for [command, file, committed, harmless, gaining, name] in CHANGES {
        let fixture = Fixture::project(&[(file, committed)]);
        let verdict = fixture.edit(&[(file, harmless)]).judge(command);
        assert_eq!(
            verdict.decision,
            Decision::Allow,
            "{harmless}: {}",
            verdict.reason
        );
        let verdict = fixture.edit(&[(file, gaining)]).judge(command);
        assert_eq!(verdict.decision, Decision::Ask, "{gaining}");
        assert!(
            verdict.reason.contains(name) && verdict.reason.contains(file),
            "{}",
            verdict.reason
        );
    }
}

#[test]
fn a_workspace_member_counts_and_an_installed_package_does_not() {
    let fixture = Fixture::project(&[(
        "package.json",
        r#"{"name": "root", "workspaces": ["packages/*"]}"#,
    )]);
    let asks = |command: &str| fixture.judge(command).decision == Decision::Ask;
    fixture.edit(&[(
        "packages/a/package.json",
        r#"{"dependencies": {"zod": "3", "root": "*"}}"#,
    )]);
    assert!(asks("npm ci") && !asks("npm test"));
    fixture.edit(&[("node_modules/zod/package.json", "{}")]);
    assert!(!asks("npm ci"));

    fixture.edit(&[("pyproject.toml", "project.dependencies = ['Pytest-Cov']")]);
    assert!(asks("uv sync") && !asks("uv run --no-sync pytest"));
    fixture.edit(&[(
        ".venv/lib/python3.13/site-packages/pytest_cov-6.0.dist-info/RECORD",
        "",
    )]);
    assert!(!asks("uv sync"));
}
