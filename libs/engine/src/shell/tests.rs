//! Word expansion against bash's and zsh's own, on generated `printf` commands.

use super::Shell;
use crate::judge::paths::Directory;
use crate::judge::{Judge, Progress};
use crate::syntax::ast::Form;
use crate::values::{State, Value};
use crate::{Context, Engine, syntax};
use fastrand::Rng;
use scout_policy::{Effective, LoadedPolicy};
use scout_repo::Checkout;
use std::fs;
use std::process::Command;

const VARIABLES: &str = "e= s=' a  b ' g='*.x' p=a/b.c.d";
const PIECES: &[&str] = &[
    "a",
    "b",
    "é",
    "1",
    "3",
    "/",
    ".",
    "..",
    ",",
    "{",
    "}",
    "{a,b}",
    "{,}",
    "{1..3}",
    "{08..10}",
    "*",
    "?",
    "[ab]",
    "[!a]",
    "[",
    "]",
    "~",
    "=",
    "-",
    "''",
    "\"\"",
    "'a b'",
    "'*'",
    "\"{\"",
    "\\ ",
    "\\*",
    "\\\\",
    "\\\n",
    "\"\\a\\$\"",
    "$e",
    "$s",
    "${s}",
    "\"$s\"",
    "\"$e\"",
    "$g",
    "\"$g\"",
    "${p%.*}",
    "${p##*/}",
    "${p:-x}",
    "$'\\x41\\t'",
    "$(echo a  b)",
    "\"$(echo 'a  b')\"",
    "`echo a`",
    "$HOME",
    "#",
    " ",
    " ",
];

/// What the script's last command prints under each of the engine's readings, if it claims to know
/// them exactly.
fn our_words(script: &str, engine: &Engine, context: &Context) -> Option<Vec<String>> {
    let parsed = syntax::parse(script);
    let (last, setup) = parsed
        .body
        .split_last()
        .filter(|_| parsed.refusal.is_none())?;
    let Form::Simple(simple) = &last.first.stages[0].form else {
        return None;
    };
    let mut judge = Judge::new(engine, context);
    let directory = Directory::at(&judge.disk, &context.cwd);
    judge.progress = Progress::start(script);
    let mut shell = Shell::new(&mut judge);
    let mut state = shell
        .list(setup, State::new(directory.clone()), &Value::unknown())
        .after()?;
    let words: Vec<_> = simple
        .words
        .iter()
        .skip(2)
        .map(|word| shell.expand(word, &mut state))
        .collect();
    let mut printed = Vec::new();
    for arguments in shell.argument_lists(&words, directory.as_ref()) {
        let arguments = arguments
            .iter()
            .map(|argument| Some(format!("<{}>", argument.exact()?)));
        printed.push(arguments.collect::<Option<String>>()?);
    }
    Some(printed)
}

#[test]
fn words_that_are_known_exactly_are_the_words_that_bash_makes() {
    compare_with("bash");
}

#[test]
#[ignore = "needs zsh"]
fn words_that_are_known_exactly_are_the_words_that_zsh_makes() {
    compare_with("zsh");
}

fn compare_with(shell: &str) {
    let scratch = tempfile::tempdir().unwrap();
    let root = scratch.path().canonicalize().unwrap();
    fs::create_dir(root.join("a")).unwrap();
    ["a/b", "b", "1.x", "a b.x"]
        .iter()
        .for_each(|file| fs::write(root.join(file), "").unwrap());
    let engine = Engine::new(&Effective::of(LoadedPolicy::parse(b"{}").unwrap())).unwrap();
    let context = Context {
        home: Some(root.join("a")),
        ..Context::bare(Checkout::discover(&root).unwrap())
    };
    let rounds = std::env::var("ROUNDS").map_or(2000, |rounds| rounds.parse().unwrap());
    let mut random = Rng::with_seed(1);
    let mut generate = || {
        (0..random.usize(1..7))
            .map(|_| *random.choice(PIECES).unwrap())
            .collect::<String>()
    };
    // Other globs would look outside the scratch directory, or cover more than bash's on purpose.
    let is_comparable = |words: &String| {
        let may_leave =
            words.contains(['*', '?', '[', 'g']) && words.contains(['/', '.', '~', 'H']);
        !(may_leave || words.contains('#') && words.contains('\n'))
    };
    let scripts = std::iter::repeat_with(&mut generate)
        .filter(is_comparable)
        .map(|words| format!("{VARIABLES}\nprintf '<%s>' start {words}"));
    let known: Vec<_> = scripts
        .filter_map(|script| Some((our_words(&script, &engine, &context)?, script)))
        .take(rounds)
        .collect();
    // Each script has a subshell, because zsh gives up at a glob that matches nothing.
    let isolated = |script: &String| {
        let quoted = script.replace('\'', r"'\''");
        format!("(eval '{quoted}\n')\nprintf '\\0'\n")
    };
    let all: String = known.iter().map(|(_, script)| isolated(script)).collect();
    fs::write(root.join(".script"), all).unwrap();
    let output = Command::new(shell)
        .arg(".script")
        .current_dir(&root)
        .env_clear()
        .env("HOME", root.join("a"))
        .output()
        .unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    assert_eq!(printed.matches('\0').count(), rounds);
    assert!(printed.matches("<start>").count() > rounds / 2);
    let differs = |((argument_lists, _), theirs): &(&(Vec<String>, String), &str)| match shell {
        "bash" => argument_lists[0] != *theirs,
        // Where zsh refuses the words, it runs nothing.
        _ => !theirs.is_empty() && !argument_lists.iter().any(|ours| ours == theirs),
    };
    let wrong: Vec<_> = known
        .iter()
        .zip(printed.split('\0'))
        .filter(differs)
        .take(20)
        .collect();
    assert_eq!(wrong, []);
}
