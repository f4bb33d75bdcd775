//! A repository whose default branch holds some files, for the tests of tasks and scripts.

use crate::fixture::{Fixture, write};
use serde_json::json;

#[rustfmt::skip]
const LISTED: &[&str] = &[
    "npm test", "npm run build", "npm ci", "npm install", "npx vitest", "npx turbo", "pnpm test", "pnpm install",
    "pnpm turbo", "yarn test", "yarn workspace", "yarn install", "bun run test", "make", "just test", "mise run test",
    "task test", "composer test", "composer install", "deno task test", "uv sync", "uv run pytest", "cargo test",
    "pip install -r", "bundle install", "pytest", "./scripts/test.sh", "python3 scripts/gen.py", "gh pr checkout",
    "git switch", "git fetch", "git stash",
];

impl Fixture {
    /// A clone that is on a branch of its own. `origin/main` has these files.
    pub(crate) fn project(files: &[(&str, &str)]) -> Self {
        let fixture = Self::with(json!({
            "allowed_shell_commands": LISTED,
            "allowed_file_globs": ["src/**", "scripts/**", "/*.json", "/Makefile"],
            "ask_shell_commands": ["make deploy"],
            "required_checks": ["npm test", "make test"],
            "remember_approvals": true,
            "unlisted": "auto",
        }))
        .committed("");
        fixture.edit(&[
            ("Makefile", ""),
            (".gitignore", ".env\nnode_modules\n.venv\nlocal.mk\n"),
        ]);
        fixture.edit(files);
        fixture.git("add -A");
        fixture.git("commit -m Tasks");
        fixture.git("update-ref refs/remotes/origin/main HEAD");
        fixture.git("switch -c topic");
        fixture
    }

    /// Writes files in the repository.
    pub(crate) fn edit(&self, files: &[(&str, &str)]) -> &Self {
        for (name, text) in files {
            write(&self.repo.join(name), text);
        }
        self
    }
}

/// A `package.json` with these scripts.
pub(crate) fn package(scripts: &[(&str, &str)]) -> String {
    let scripts: serde_json::Map<_, _> = scripts
        .iter()
        .map(|(name, text)| ((*name).to_owned(), json!(text)))
        .collect();
    json!({ "name": "app", "workspaces": ["packages/*"], "scripts": scripts }).to_string()
}
