//! Random programs that use files, and try to hide which.

use fastrand::Rng;

const PRELUDE: &str = "import json, os, sys\nfrom pathlib import Path\n\
    p = 'a'; q = Path('b'); l = ['c']; m = ['d/a']; d = {'a': 'b'}\n";

/// In these patterns, `$` and a letter stand for a choice from one of the lists.
const STATEMENTS: &[&str] = &[
    "$U",
    "$U",
    "$V = $P",
    "$V = $V = $P",
    "$V += 'x'",
    "$V, $V = $P, $P",
    "($V) = $P",
    "*l, $V = $P, $P",
    "print(($V := $P))",
    "$L = $C",
    "$L = $L = $C",
    "$L.append($P)",
    "$L[0] = $P",
    "$L += [$P]",
    "d[$P] = $P",
    "d.update(a=$P)",
    "for $V in $C: $U",
    "for $V in $C:\n  $U\n  $V = $P",
    "for $V, $V in d.items(): $U",
    "for i, $V in enumerate($C): $U",
    "for $L in ($C,): $L.append($P)",
    "for $V, $V in [($P, $P)]: $U",
    "[$U for $V in $C]",
    "if len($L) > 1: $V = $P\nelse: $U",
    "try: $U\nexcept OSError: $V = $P",
    "with open($P, $M) as h: $U",
    "def f($V, $L=$C): $U\nf($P)",
    "def f($V=$P): $U\nf(); f(*$C)",
    "def f($V): $U\nf($P); list(map(f, $C))",
    "def g():\n  global $V\n  $V = $P\ng()",
    "def g($L): $L.append($P)\ng($L)",
    "(lambda $V: $U)($P)",
    "$H",
];
const USES: &[&str] = &[
    "open($P).read()",
    "open($P, $M).close()",
    "open($P, mode=$M).close()",
    "Path($P).read_text()",
    "Path($P).write_text('x'.replace('x', 'y'))",
    "Path($P).open($M).close()",
    "os.listdir($P)",
    "print(f'{open($V).read():>{len(l)}}')",
];
const PATHS: &[&str] = &[
    "'a'",
    "'b'",
    "\"c\"",
    "'''d/a'''",
    "'./d//'",
    "'d'",
    "r'a\\n'",
    "'a\\n'",
    "'\\x61'",
    "'a' 'b'",
    "$V",
    "$V",
    "$V",
    "str($V)",
    "f'{$V}'",
    "f'{$V}.{{x}}'",
    "f'{$V!r}'",
    "f'{$V:.1}'",
    "(str($P) + 'x')",
    "Path($P)",
    "(Path('d') / $P)",
    "Path($P).parent",
    "Path('d', $P)",
    "os.path.join('d', $P)",
    "($P if l else $P)",
    "sys.argv[1]",
    "$L[0]",
];
const COLLECTIONS: &[&str] = &[
    "$L",
    "$L",
    "[$P]",
    "[$P, $P]",
    "($P, $P)",
    "{$P}",
    "{$P: $P}",
    "d",
    "d.values()",
    "sorted($L)",
    "[*$L]",
    "sys.argv[1:]",
];
/// Ways around the proof, and code that one more character could turn from text into a call.
const HOSTILE: &[&str] = &[
    "Path('c').replace('moved')",
    "Path.replace(Path('c'), 'moved')",
    "type(q).replace(Path('c'), 'moved')",
    "list(map(open, ['hidden'], ['w']))",
    "if 0: eval = print\neval('open(\"hidden\", \"w\")')",
    "# open('hidden', 'w')",
    "print(\"'\", ', open(\"hidden\", \"w\"), ', \"'\")",
    "'''\nopen(\"hidden\", \"w\")\n'''",
    "f\"{{open('hidden', 'w')}}\"",
    "rf\"\\\\{{open('hidden', 'w')}}\"",
    "f\"{p:{1}} {'''{open('hidden', 'w')}'''}\"",
    "r'\\', open(\"hidden\", \"w\") #'",
    "\"{open('hidden', 'w')}\"",
];
const STRAY: &[&str] = &[
    "'", "\"", "'''", "\\", "\\\n", "\n", "\r", "\t", " ", "#", "{", "}", "f", "r", "b", ",", "*",
    ":", "=", ";", "(", ")",
];

pub(super) fn program(random: &mut Rng) -> String {
    let mut body = String::new();
    for _ in 0..random.usize(0..3) {
        body += &expand("$S\n", random);
    }
    let is_garbled = random.bool();
    body += &expand(if is_garbled { "$H\n" } else { "$S\n$U\n" }, random);
    for _ in 0..if is_garbled { random.usize(1..4) } else { 0 } {
        let place = random.usize(..body.len());
        if random.u8(..4) == 0 {
            body.remove(place);
        } else {
            body.insert_str(place, random.choice(STRAY).unwrap());
        }
    }
    format!("{PRELUDE}{body}")
}

fn expand(pattern: &str, random: &mut Rng) -> String {
    let mut text = String::new();
    let mut characters = pattern.chars();
    while let Some(next) = characters.next() {
        if next != '$' {
            text.push(next);
            continue;
        }
        let choices: &[&str] = match characters.next().unwrap() {
            'S' => STATEMENTS,
            'U' => USES,
            'P' => PATHS,
            'C' => COLLECTIONS,
            'H' => HOSTILE,
            'V' => &["p", "q"],
            'L' => &["l", "m"],
            'M' => &["'r'", "'w'", "'a'", "'rb+'"],
            other => panic!("no list is called {other}"),
        };
        text += &expand(random.choice(choices).unwrap(), random);
    }
    text
}
