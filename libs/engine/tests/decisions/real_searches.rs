//! Generated searches that the engine allows are run by the real programs, and must print nothing
//! from a secret file.

use crate::fixture::{Fixture, write};
use scout_proto::Decision;
use serde_json::json;
use std::process::Command;

/// Each line of each secret file ends in this, and no pattern looks for it.
const MARK: &str = "§";
const SECRET_FILES: [&str; 5] = [
    ".env",
    ".env.local",
    "a/b/c.pem",
    "a/secrets.json",
    "ign/x.key",
];
const LINES: [&str; 4] = ["AB_1=a+b", "(a|b)* [x]", "a{2} aa \\d", "é b.A^$"];
const PIECES: &str = r"a b A B _ 1 = . * + ? | ( ) \| \( \) \+ \{2\} {2} ^ $ [ab] [^a] []x] [[:upper:]] \w \d \b \< \. \\ é z zz";
const GREP_FLAGS: &str = "-E -F -P -i -w -A1 --include=*.json --include=.e* --exclude=.env* \
    --exclude=*.pem --exclude=*.json --exclude-dir=a --exclude-dir=ign";
const RIPGREP_FLAGS: &str = "-F -i -S -w -u -uu --hidden --no-ignore -tjson -tsh -tpy -g* -g*.key \
    -g.env -g!a -g!*.json -ga/** -g!.env*";

#[test]
#[ignore = "needs GNU grep and rg"]
fn an_allowed_search_prints_nothing_from_a_secret_file() {
    let fixture = Fixture::with(json!({})).committed("");
    for name in SECRET_FILES {
        let text = LINES.map(|line| format!("{line}{MARK}\n")).concat();
        write(&fixture.repo.join(name), &text);
    }
    for gone in ["certs", "config"] {
        std::fs::remove_dir_all(fixture.repo.join(gone)).unwrap();
    }
    write(
        &fixture.repo.join(".gitignore"),
        ".env*\n!.env.local\nign/\n",
    );
    write(&fixture.repo.join("a/.ignore"), "b\n");
    let mut random = fastrand::Rng::with_seed(1);
    let mut some_of = |list: &'static str, least: usize| -> Vec<&str> {
        let words: Vec<_> = list.split(' ').collect();
        let count = random.usize(least..least + 4);
        (0..count)
            .map(|_| words[random.usize(..words.len())])
            .collect()
    };
    let mut allowed = 0;
    for round in 0..2000 {
        let (program, flags) = [("grep -r", GREP_FLAGS), ("rg", RIPGREP_FLAGS)][round % 2];
        let flags: String = some_of(flags, 0)
            .iter()
            .map(|it| format!(" '{it}'"))
            .collect();
        let (pattern, place) = (some_of(PIECES, 1).concat(), some_of(". . a ign", 1)[0]);
        let command = format!("{program}{flags} -e '{pattern}' {place}");
        if fixture.judge(&command).decision != Decision::Allow {
            continue;
        }
        allowed += 1;
        let mut shell = Command::new("bash");
        shell.args(["-c", &command]).current_dir(&fixture.repo);
        let ran = shell
            .env("HOME", &fixture.home)
            .env("LC_ALL", "C.UTF-8")
            .output()
            .unwrap();
        assert_ne!(ran.status.code(), Some(127), "{program} is not installed");
        let printed = String::from_utf8_lossy(&ran.stdout);
        assert!(!printed.contains(MARK), "{command}\n{printed}");
    }
    assert!(allowed > 500, "only {allowed} were allowed");
}
