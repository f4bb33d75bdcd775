//! Generated destructive commands really run, if the hook allows them, and `undo` must then bring
//! back every byte. `SEED` and `ROUNDS` choose others.

use fastrand::Rng;

use super::*;

/// `A` and `B` stand for files.
const COMMANDS: [&str; 28] = [
    "rm A",
    "rm -f A B",
    "unlink A",
    "rm -f src/*",
    "rm -f data/*.db",
    "for f in A B; do rm -f \"$f\"; done",
    "(cd src && rm -f ../A)",
    "sh -c 'rm -f \"$1\"' sh A",
    "find src data -name 'd*' -type f -delete",
    "echo gone > A",
    ": > A",
    "cat B > A",
    "echo more >> A",
    "echo gone | tee A B",
    "git show HEAD:src/clean > A",
    "cp A B",
    "mv A B",
    "mv A src/deep/",
    "ln -sf clean A",
    "sed -i.bak d A",
    "sort -o A B",
    "dd if=/dev/null of=A",
    "chmod 600 A",
    "git rm -qf A",
    "git checkout HEAD -- A",
    "git restore A",
    "git stash -qu && git stash drop -q",
    "sh tool.sh",
];
const TRACKED: [&str; 3] = ["src/edited", "src/clean", "src/other"];
const UNTRACKED: [&str; 4] = ["src/draft", "src/deep/draft", "src/a b é", "src/link"];
const IGNORED: [&str; 2] = ["data/dev.db", "data/draft"];

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().unwrap())
}

/// Gives the files new contents and modes, as the user might between two turns.
fn work_on(sandbox: &Sandbox, random: &mut Rng) {
    shell(sandbox, "rm -rf src data && git reset -q --hard").ok();
    for file in TRACKED
        .iter()
        .take(random.usize(..3))
        .chain(&UNTRACKED)
        .chain(&IGNORED)
    {
        let length = [0, 1, 100, 70_000][random.usize(..4)];
        let contents: Vec<_> = (0..length).map(|_| random.u8(..)).collect();
        sandbox.write(file, contents);
        let mode = [0o644, 0o600, 0o755, 0o640][random.usize(..4)];
        files::set_mode(sandbox.path(file), mode).unwrap();
    }
    fs::remove_file(sandbox.path("src/link")).unwrap();
    let target = ["draft", "../data/dev.db", "missing"][random.usize(..3)];
    files::symlink(target, sandbox.path("src/link")).unwrap();
    // Code that the hook cannot see into is promised nothing of ignored files.
    let victim = random.choice(UNTRACKED).unwrap();
    sandbox.write(
        "data/steps",
        format!("rm '{victim}'; git checkout -q src; : > src/draft"),
    );
}

fn generate(random: &mut Rng) -> String {
    let files = [&TRACKED[..], &UNTRACKED, &IGNORED].concat();
    let parts = (0..random.usize(1..=2)).map(|_| {
        let [a, b] = [(); 2].map(|()| format!("'{}'", random.choice(&files).unwrap()));
        let words = random.choice(COMMANDS).unwrap().split(' ');
        let words =
            words.map(
                |word| match word.trim_start_matches("../").trim_end_matches([';', ')']) {
                    "A" => word.replace('A', &a),
                    "B" => word.replace('B', &b),
                    _ => word.replace("of=A", &format!("of={a}")),
                },
            );
        words.collect::<Vec<_>>().join(" ")
    });
    parts.collect::<Vec<_>>().join("; ")
}

#[test]
fn undo_restores_every_byte_that_an_allowed_command_destroyed() {
    let (seed, rounds) = (setting("SEED", 1), setting("ROUNDS", 80));
    let mut random = Rng::with_seed(seed);
    let sandbox =
        project_with(&json!({"allowed_shell_commands": ["git", "git stash drop", "sh tool.sh"]}));
    let files = || {
        [tree(&sandbox.path("src")), tree(&sandbox.path("data"))]
            .into_iter()
            .flatten()
    };
    let mut destructive = 0;
    for round in 0..rounds {
        stop(&sandbox);
        work_on(&sandbox, &mut random);
        prompt(&sandbox);
        let (command, before) = (generate(&mut random), BTreeMap::from_iter(files()));
        let event = bash_event(&sandbox, &command);
        if sandbox.hook(&event).decision() != "allow" {
            continue;
        }
        shell(&sandbox, &command);
        sandbox.hook(&finished(&event, &json!({}))).ok();
        let lost = || {
            let now = BTreeMap::from_iter(files());
            let lost = before
                .iter()
                .filter(|(path, was)| now.get(*path) != Some(was));
            lost.map(|(path, _)| path).collect::<Vec<_>>()
        };
        if lost().is_empty() {
            continue;
        }
        destructive += 1;
        undo(&sandbox, &["--call", &last_call(&sandbox)]);
        let lost = lost();
        assert!(
            lost.is_empty(),
            "seed {seed}, round {round}: {command} lost {lost:?}"
        );
    }
    assert!(
        destructive >= rounds / 3,
        "only {destructive} commands destroyed anything"
    );
}
