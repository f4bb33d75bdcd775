//! Compares the engine with the real `make`, `just` and `npm`, on generated files.
//!
//! Every command in those files is `say WORD`. The engine meets the files as new ones, and so objects
//! to each such command as unlisted. Those must be the very commands that the real runner starts.

use crate::fixture::{Fixture, write};
use fastrand::Rng;
use scout_engine::Effect;
use serde_json::json;
use std::collections::BTreeSet;
use std::process::Command;

const TASKS: usize = 6;

/// Some files, and a command line that runs a task of theirs.
struct Project {
    files: Vec<(String, String)>,
    command: String,
}

fn compare(rounds: u64, generate: fn(&mut Rng) -> Project, further_words: &str) {
    let fixture = Fixture::project(&[]);
    let say = fixture.home.join("bin/say");
    write(&say, "#!/bin/sh\necho \"say $1\"\n");
    assert!(
        Command::new("chmod")
            .arg("+x")
            .arg(&say)
            .status()
            .unwrap()
            .success()
    );
    let path = format!(
        "{}:{}",
        fixture.home.join("bin").display(),
        std::env::var("PATH").unwrap()
    );
    let mut commands = 0;
    let rounds = std::env::var("ROUNDS").map_or(rounds, |it| it.parse().unwrap());
    for seed in 0..rounds {
        let Project { files, command } = generate(&mut Rng::with_seed(seed));
        files
            .iter()
            .for_each(|(name, text)| write(&fixture.repo.join(name), text));
        let output = Command::new("sh")
            .args(["-c", &format!("{command} {further_words}")])
            .current_dir(&fixture.repo)
            .env_clear()
            .env("PATH", &path)
            .env("HOME", &fixture.home)
            .output()
            .unwrap();
        assert!(output.status.success(), "{command}: {files:#?}: {output:?}");
        let printed = String::from_utf8(output.stdout).unwrap();
        let said = printed.lines().filter(|line| line.starts_with("say "));
        let real: BTreeSet<_> = said.map(|line| line.trim().to_owned()).collect();
        let seen = fixture
            .judge(&command)
            .effects
            .into_iter()
            .filter_map(|judged| match judged.effect {
                Effect::Run(run) if run.program() == "say" && run.words.len() == 2 => {
                    Some(run.pattern())
                }
                _ => None,
            });
        assert_eq!(seen.collect::<BTreeSet<_>>(), real, "{command}: {files:#?}");
        commands += real.len();
    }
    assert!(
        commands as u64 > rounds,
        "the generated tasks run too little"
    );
}

/// Some of the tasks after this one, so that there is no circle.
fn later(random: &mut Rng, task: usize) -> Vec<usize> {
    (task + 1..TASKS).filter(|_| random.u8(..3) == 0).collect()
}

fn pick<const N: usize>(random: &mut Rng, choices: [String; N]) -> String {
    random.choice(choices).unwrap()
}

fn makefile(random: &mut Rng) -> Project {
    let mut text = "A = a\nB = b\nSAY := say\ndefine twice\n@say $(1)x\nsay $1y\nendef\ninclude scripts/more.mk\n".to_owned();
    let mut included = "p%:\n\tsay $*z\n".to_owned();
    for task in 0..TASKS {
        let operator = random.choice(["=", ":=", "::=", "?="]).unwrap();
        text += &pick(
            random,
            [
                format!("A {operator} v{task}\n"),
                format!("B {operator} $(A)w\n"),
                format!("override A{operator}o{task}\n"),
                "# t0: t5\n\n".to_owned(),
            ],
        );
        let needs: Vec<_> = later(random, task)
            .iter()
            .map(|at| format!("t{at}"))
            .collect();
        let needs = needs.join(random.choice([" ", " \\\n  "]).unwrap());
        let mut rule = pick(
            random,
            [
                format!("t{task}: {needs} # t5\n"),
                format!("t{task} u{task}: | {needs}\n"),
                format!("N{task} = {needs}\nt{task}: $(N{task}) pq{task}\n"),
                format!("t{task}:: {needs} ;say s{task}\n"),
            ],
        );
        for line in 0..random.usize(1..4) {
            rule += &pick(
                random,
                [
                    format!("\tsay l{task}{line}\n"),
                    format!("\n\t@$(SAY) $(A)-{task}\n"),
                    "# between\n\t-say ${B}$@\n".to_owned(),
                    format!("\t$(call twice,c{task})\n"),
                ],
            );
        }
        *(if task > 0 && random.bool() {
            &mut included
        } else {
            &mut text
        }) += &rule;
    }
    Project {
        files: vec![
            ("Makefile".to_owned(), text),
            ("scripts/more.mk".to_owned(), included),
        ],
        command: pick(
            random,
            [
                "make t0",
                "make t1 t2",
                "make -s t0 A=given",
                "make -C . -f Makefile t1",
            ]
            .map(str::to_owned),
        ),
    }
}

fn justfile(random: &mut Rng) -> Project {
    let mut text =
        "import 'scripts/more.just'\nb := a + \"w\"\na := 'a' # a comment\nalias first := t0\n"
            .to_owned();
    let mut imported = String::new();
    for task in 0..TASKS {
        let needs = later(random, task).into_iter();
        let needs: Vec<_> = needs
            .map(|at| {
                pick(
                    random,
                    [
                        format!("t{at}"),
                        format!("(t{at} 'n{task}')"),
                        format!("(t{at} b)"),
                    ],
                )
            })
            .collect();
        let after = if needs.is_empty() || random.bool() {
            ""
        } else {
            "&& "
        };
        let before = random
            .choice(["", "@", "[private]\n", "# t9:\n", "[group('a')]\n"])
            .unwrap();
        let parameter = random
            .choice(["p='d'", "p=a", "$p=(a + 'e')", "*p='r'"])
            .unwrap();
        let mut recipe = format!("{before}t{task} {parameter}: {after}{}\n", needs.join(" "));
        let is_script = random.u8(..4) == 0;
        recipe += if is_script { "    #!/bin/sh\n" } else { "" };
        for line in 0..random.usize(1..4) {
            let quiet = if is_script { "" } else { "@" };
            recipe += &pick(
                random,
                [
                    format!("    say l{task}{line}\n"),
                    format!("    {quiet}say {{{{p}}}}-{task}\n\n"),
                    format!("    say {{{{ b + 'x' }}}}{task}\n"),
                    format!("    say \\\n      k{task}\n"),
                ],
            );
        }
        *(if task > 0 && random.bool() {
            &mut imported
        } else {
            &mut text
        }) += &recipe;
    }
    Project {
        files: vec![
            ("justfile".to_owned(), text),
            ("scripts/more.just".to_owned(), imported),
        ],
        command: pick(
            random,
            ["just", "just first", "just t1 given", "just a=set t0"].map(str::to_owned),
        ),
    }
}

fn packages(random: &mut Rng) -> Project {
    let mut files = Vec::new();
    for (directory, name) in [("", "root"), ("packages/a/", "a"), ("packages/b/", "b")] {
        let mut scripts = serde_json::Map::new();
        for script in [
            "test", "unit", "pretest", "posttest", "preunit", "postunit", "other",
        ] {
            let own = format!("say {name}-{script}");
            let text = match (script, random.u8(..3)) {
                ("test", 0) => format!("npm run unit && {own}"),
                ("unit", 0) => "say".to_owned() + &format!(" {name}-x; {own}"),
                ("test" | "unit", _) | (_, 1) => own,
                _ => continue,
            };
            scripts.insert(script.to_owned(), text.into());
        }
        let mut manifest = json!({ "name": name, "scripts": scripts });
        if directory.is_empty() {
            manifest["workspaces"] = json!(["packages/*"]);
        }
        files.push((format!("{directory}package.json"), manifest.to_string()));
    }
    let commands = [
        "npm test",
        "npm t",
        "npm run-script unit",
        "npm test -w a",
        "npm --workspace=b run unit",
        "npm test --workspaces --include-workspace-root",
        "npm --prefix packages/b test",
        "cd packages/a && npm test",
    ];
    Project {
        files,
        command: pick(random, commands.map(str::to_owned)),
    }
}

#[test]
#[ignore = "needs make"]
fn the_commands_are_those_that_make_would_run() {
    compare(200, makefile, "-n");
}

#[test]
#[ignore = "needs just"]
fn the_commands_are_those_that_just_runs() {
    compare(100, justfile, "");
}

#[test]
#[ignore = "needs npm"]
fn the_commands_are_those_that_npm_runs() {
    compare(20, packages, "--silent --offline --no-update-notifier");
}
