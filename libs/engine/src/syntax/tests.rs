//! The parser against bash's own. `bash -n` reads a script and runs nothing.

use super::parse;
use fastrand::Rng;
use std::process::Command;

const TOKENS: &str = r#"a b x=1 x=( ; ; ;; & && || | |& ( ) ) (( )) { } ! < > >> <<E <<< 2>&1 &> <( $( $(( ${x ${x:-
    ` " ' \ # $x * [[ ]] -n == =~ if then elif else fi for in do done while case esac function f() time
    coproc select E"#;
const FRAMES: &[&str] = &[
    "@",
    "if @; then @; fi",
    "for x in @; do @; done",
    "case @ in @) @;; esac",
    "[[ @ ]]",
    "a \"$(@)\"",
    "{ @; } @",
    "f() { @; }",
];

fn bash_accepts(script: &str) -> bool {
    let output = Command::new("bash")
        .args(["-n", "-c", "--", script])
        .env_clear()
        .output()
        .unwrap();
    // For an error inside `[[ ]]`, bash complains and exits with 0.
    output.status.success()
        && String::from_utf8_lossy(&output.stderr)
            .lines()
            .all(|line| line.contains("warning"))
}

fn has_modern_bash() -> bool {
    bash_accepts("a |& b")
}

#[test]
#[ignore = "needs bash 4 or later"]
fn nothing_that_bash_rejects_is_accepted() {
    assert!(has_modern_bash());
    let rounds = std::env::var("ROUNDS").map_or(600, |rounds| rounds.parse().unwrap());
    let tokens: Vec<_> = TOKENS.split_whitespace().chain(["\n"]).collect();
    let mut random = Rng::with_seed(1);
    let mut generate = || {
        let mut script = String::new();
        for piece in random.choice(FRAMES).unwrap().split_inclusive('@') {
            let words = (0..random.usize(1..5)).map(|_| {
                [
                    *random.choice(&tokens).unwrap(),
                    if random.u8(..5) == 0 { "" } else { " " },
                ]
                .concat()
            });
            script += &piece.replace('@', &words.collect::<String>());
        }
        script
    };
    let accepted =
        std::iter::repeat_with(&mut generate).filter(|script| parse(script).refusal.is_none());
    let wrong: Vec<_> = accepted
        .take(rounds)
        .filter(|script| !bash_accepts(script))
        .collect();
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn ordinary_scripts_are_accepted() {
    for script in [
        "a && b || ! c | d & e",
        "if a; then b; elif c; then d; else e; fi > f 2>&1",
        "for x in a b⏎do⏎  c # d⏎done; while a; do b; done < <(c)",
        "case $x in a | b) c ;; (*) ;; esac",
        "f() { local a=(1 2); }; function g { :; }",
        "[[ ! ( -n $a || $b =~ ^(c|d e)$ ) && $f < g ]]",
        "a \"${b:-\"c d\"}\" ${e//f/g} $((1 + (2 * 3))) `h` $'i\\n'",
        "a <<-A <<'B' | b⏎\tc $(d)⏎\tA⏎$(⏎B⏎e",
    ] {
        assert_eq!(parse(&script.replace('⏎', "\n")).refusal, None, "{script}");
    }
}
