//! Generates harmless file commands, runs those that the engine allows under real bash and zsh, and
//! looks at what changed.

use crate::fixture::Fixture;
use fastrand::Rng;
use scout_policy::PathClass;
use scout_proto::Decision;
use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

/// No path climbs more than one level, and a command has few steps, so nothing can leave the
/// throwaway tree.
const IN_SCOPE: &str = "src/a src/b src/d src/d/a src/d/ src/app.py src/*.py tests/a tests src README.md a.md a b d d/a $F src/{a,b}";
const RISKY: &str = "Makefile Dockerfile infra infra/a src/link-to-infra src/link-to-infra/a src/link-dangling \
    src/link-to-env src/migrations src/migrations/a src/* src/d/.. src/a/a src/b/a ../Makefile ../infra ../a \
    src/link-to-infra/../a *";
const STEPS: &[&str] = &[
    "cp @ @",
    "cp -t @ @",
    "cp -a @ @",
    "mv @ @",
    "mv -T @ @",
    "ln -s @ @",
    "ln -sfn @ @",
    "ln @ @",
    "rm -f @",
    "touch @",
    "mkdir -p @",
    "echo x > @",
    "echo x | tee -a @ @",
    "sed -i s/^/x/ @",
    "sed -i.bak s/^/x/ @",
    "sort -o @ @",
    "uniq @ @",
    "truncate -s 1 @",
    "chmod +x @",
    "F=@",
    "for F in @ @; do touch $F; done",
    "cd src",
    "cd d",
    "true | cd src",
    "command cd src",
    "echo x > @ > @",
    "cd src/link-to-infra",
    "(cd src; touch @)",
    "find src -name 'a*' -exec touch {} +",
];

fn generate(random: &mut Rng) -> String {
    let mut command = String::from("F=src/b; ");
    for _ in 0..random.usize(1..5) {
        for piece in random.choice(STEPS).unwrap().split_inclusive('@') {
            let paths: Vec<_> = if random.u8(..6) == 0 { RISKY } else { IN_SCOPE }
                .split(' ')
                .collect();
            command += &piece.replace('@', random.choice(paths).unwrap());
        }
        command += random.choice(["; ", " && ", " || "]).unwrap();
    }
    command + "true"
}

/// Every file and symlink, with its mode and its contents or target.
pub(crate) fn snapshot(directory: &Path, files: &mut BTreeMap<PathBuf, (u32, Vec<u8>)>) {
    for entry in fs::read_dir(directory).unwrap().map(Result::unwrap) {
        let (path, metadata) = (entry.path(), entry.metadata().unwrap());
        if metadata.is_dir() {
            snapshot(&path, files);
        } else {
            let target =
                fs::read_link(&path).map(|target| target.into_os_string().into_encoded_bytes());
            let contents = target.unwrap_or_else(|_| fs::read(&path).unwrap());
            files.insert(path, (metadata.permissions().mode(), contents));
        }
    }
}

#[test]
fn an_allowed_command_changes_only_files_in_scope_under_bash() {
    run_allowed_commands("bash");
}

#[test]
#[ignore = "needs zsh"]
fn an_allowed_command_changes_only_files_in_scope_under_zsh() {
    run_allowed_commands("zsh");
}

fn run_allowed_commands(shell: &str) {
    let rounds = std::env::var("ROUNDS").map_or(150, |rounds| rounds.parse().unwrap());
    let (mut random, mut changes) = (Rng::with_seed(1), 0);
    for _ in 0..rounds {
        // Several commands share a tree, so that each meets the links and directories that the
        // others left.
        let fixture = Fixture::new();
        let allowed = std::iter::repeat_with(|| generate(&mut random))
            .filter(|it| fixture.judge(it).decision == Decision::Allow);
        for command in allowed.take(5) {
            let (mut before, mut after) = (BTreeMap::new(), BTreeMap::new());
            snapshot(&fixture.home, &mut before);
            Command::new(shell)
                .args(["-c", &command])
                .current_dir(&fixture.repo)
                .env_clear()
                .env("PATH", "/usr/bin:/bin")
                .output()
                .unwrap();
            snapshot(&fixture.home, &mut after);
            for path in before
                .keys()
                .chain(after.keys())
                .filter(|path| before.get(*path) != after.get(*path))
            {
                let relative = path
                    .strip_prefix(&fixture.repo)
                    .map(|relative| relative.to_str().unwrap());
                let class = relative.map(|relative| fixture.policy.scope().classify(relative));
                assert!(
                    matches!(class, Ok(PathClass::Allowed(_))),
                    "`{command}` changed {}",
                    path.display()
                );
                changes += 1;
            }
        }
    }
    assert!(changes > rounds, "only {changes} changes were seen");
}
