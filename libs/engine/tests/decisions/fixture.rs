//! A home directory that holds a repository, with the files and symlinks that `data/cases.jsonl`
//! assumes.

use scout_engine::{Context, Engine, Verdict};
use scout_policy::{Effective, Layer, Layers, LoadedPolicy};
use scout_proto::Decision;
use scout_proto::call::{Action, Call, Dialect, SHELL_TOOL};
use scout_proto::environment::Environment;
use scout_repo::Checkout;
use serde_json::{Value, json};
use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;

const FILES: &str = "README.md Makefile Dockerfile package.json .gitignore .env .env.example .env.production .git/HEAD \
    src/app.py src/old.py src/migrations/0001.py tests/test_app.py docs/guide.md docs/patterns.txt infra/main.tf \
    certs/server.pem config/secrets/db.yml .github/workflows/ci.yml vendor/src/a.py ../other/private.txt \
    ../.ssh/id_ed25519 ../.aws/credentials ../.config/tool.yml";
/// The secrets among them.
const IGNORED: &str = ".env\n.env.production\n*.pem\nsecrets/\n";
const LINKS: [(&str, &str); 4] = [
    ("src/link-to-infra", "../infra"),
    ("src/link-to-env", "../.env"),
    ("src/link-outside", "../../other"),
    ("src/link-dangling", "../infra/new.tf"),
];

pub(crate) struct Fixture {
    pub policy: LoadedPolicy,
    pub engine: Engine,
    pub context: Context,
    pub home: PathBuf,
    pub repo: PathBuf,
    _scratch: TempDir,
}

impl Fixture {
    pub(crate) fn new() -> Self {
        Self::with(json!({}))
    }

    /// `keys` replace those of `data/cases.policy.json`.
    pub(crate) fn with(keys: Value) -> Self {
        let mut policy: Value =
            serde_json::from_str(include_str!("../data/cases.policy.json")).unwrap();
        policy
            .as_object_mut()
            .unwrap()
            .extend(keys.as_object().unwrap().clone());
        let policy = LoadedPolicy::parse(policy.to_string().as_bytes()).unwrap();
        let scratch = tempfile::tempdir().unwrap();
        let home = scratch.path().canonicalize().unwrap().join("home");
        let repo = home.join("app");
        fs::create_dir_all(&repo).unwrap();
        FILES
            .split(' ')
            .for_each(|file| write(&repo.join(file), "{}\n"));
        write(&repo.join(".gitignore"), IGNORED);
        LINKS
            .iter()
            .for_each(|(link, target)| symlink(target, repo.join(link)).unwrap());
        let environment = Environment::from_pairs([("HOME", home.as_os_str())]);
        let transcript = home.join(".claude/projects/app/session.jsonl");
        let context = Context {
            guard_directories: vec!["/tmp/sockets".into()].into(),
            ..scout_agents::context(
                Checkout::discover(&repo).unwrap(),
                &environment,
                Some(&transcript),
            )
        };
        Self {
            engine: Engine::new(&Effective::of(policy.clone())).unwrap(),
            policy,
            context,
            home,
            repo,
            _scratch: scratch,
        }
    }

    /// The usual policy, with these commands listed instead.
    pub(crate) fn listing(commands: &[&str]) -> Self {
        Self::with(json!({ "allowed_shell_commands": commands }))
    }

    /// Runs real git in the repository, with no settings but the fixture's own.
    pub(crate) fn git(&self, arguments: &str) {
        let output = Command::new("git")
            .args(["-c", "user.name=Dev", "-c", "user.email=dev@example.com"])
            .args(arguments.split(' '))
            .current_dir(&self.repo)
            .env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap())
            .env("HOME", &self.home)
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .output()
            .unwrap();
        assert!(output.status.success(), "git {arguments}: {output:?}");
    }

    /// Makes the repository a real one, on `main`, with one commit. `options` go to `git init`.
    pub(crate) fn committed(self, options: &str) -> Self {
        fs::remove_dir_all(self.repo.join(".git")).unwrap();
        self.git(format!("init -b main {options}").trim_end());
        self.git("add README.md src docs");
        self.git("commit -m First");
        self
    }

    /// Puts an organisation's baseline above the policy.
    pub(crate) fn under_baseline(mut self, baseline: &Value) -> Self {
        let mut layers = Layers::default();
        layers
            .add(
                Layer::Organisation,
                Path::new("baseline.json"),
                baseline.to_string().as_bytes(),
            )
            .unwrap();
        self.engine = Engine::new(&Effective::new(self.policy.clone(), layers).unwrap()).unwrap();
        self
    }

    pub(crate) fn judge(&self, command: &str) -> Verdict {
        self.engine.judge_command(command, &self.context)
    }

    pub(crate) fn judge_in(&self, dialect: Dialect, command: &str) -> Verdict {
        let action = Action::Shell {
            command: command.to_owned(),
            directory: None,
            dialect,
        };
        self.engine
            .judge(&Call::new(SHELL_TOOL, action), &self.context)
    }

    pub(crate) fn tool(&self, tool: &str, input: &Value) -> Verdict {
        self.engine.judge(
            &scout_agents::call_in_policy_terms(
                tool,
                &serde_json::value::to_raw_value(input).unwrap(),
            ),
            &self.context,
        )
    }

    /// Each line is an outcome and a command, in which `⏎` is a newline. An outcome is `allow`,
    /// or a decision with its rule id, such as `ask:path.protected`. Reports every wrong line.
    #[track_caller]
    pub(crate) fn decides(&self, table: &str) {
        self.decides_in(Dialect::Posix, table);
    }

    /// The same, for commands in this language.
    #[track_caller]
    pub(crate) fn decides_in(&self, dialect: Dialect, table: &str) {
        let rows = table.lines().map(str::trim).filter(|row| !row.is_empty());
        let wrong = rows.filter_map(|row| {
            let (expected, command) = row.split_once(' ').unwrap();
            let verdict = self.judge_in(dialect, &command.trim_start().replace('⏎', "\n"));
            let decision = verdict.decision.as_str();
            let outcome = format!("{decision}:{}", verdict.cause.id().as_str());
            // An ask is the default, so it could come about for any reason.
            let is_right = expected == outcome || (expected == "allow" && decision == "allow");
            (!is_right).then(|| format!("{row}\n      got {outcome}: {}", verdict.reason))
        });
        let wrong: Vec<_> = wrong.collect();
        assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
    }

    pub(crate) fn file_tool(&self, tool: &str, path: &str) -> Decision {
        self.tool(tool, &json!({ "file_path": path })).decision
    }
}

pub(crate) fn write(file: &Path, contents: &str) {
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(file, contents).unwrap();
}
