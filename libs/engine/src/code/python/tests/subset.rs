//! What the subset takes and what it refuses, by example.

use super::predicted;
use crate::code::python::{Refusal, Shadow, shadow_of};

const PRELUDE: &str = "import ast, json, os, re, sys\nfrom pathlib import Path\n";

fn assert_uses(rows: &[(&str, &str)]) {
    for (source, expected) in rows {
        let uses = predicted(&format!("{PRELUDE}{source}")).map(|uses| uses.join(", "));
        assert_eq!(uses.as_deref(), Ok(*expected), "{source}");
    }
}

fn assert_refused(sources: &[&str], is_right_refusal: fn(&Refusal) -> bool) {
    for source in sources {
        let result = predicted(&format!("{PRELUDE}{source}"));
        assert!(
            result.as_ref().is_err_and(is_right_refusal),
            "{source}: {result:?}"
        );
    }
}

#[test]
fn computing_and_printing_use_no_file() {
    let sources = [
        "d = json.load(sys.stdin); print(d.get('a', {})['b'][:5], file=sys.stderr)",
        "for line in sys.stdin:\n  try: d = json.loads(line)\n  except (KeyError, SyntaxError) as e: continue",
        "print(f\"{'a'!r:>{3}} {type(1).__name__} {{x}} {1=}\", type(2), '{0:.2f} {n}'.format(1, n=2))",
        "from collections import Counter as C\nprint(C('ab').most_common(), sorted([], key=lambda k: -k))",
        "def walk(o, depth=0):\n  if isinstance(o, dict): return [walk(v) for v in o.values()]",
        "import datetime\nprint(datetime.datetime.now().replace(tzinfo=None), 'a'.replace('a', 'b'))",
        "id = 1; a, *b = 1, 2; d = {}; d['k'] = 1; del d['k']  # café\nprint('é \\' \\x41', r'\\'', *b)",
        "x = 1 + \\\n  2\nif __name__ == '__main__' and x not in (1,\n 2):\n  # why\n  pass\nelse:\n  exit(1)",
    ];
    assert_uses(&sources.map(|source| (source, "")));
}

#[test]
fn paths_are_worked_out() {
    assert_uses(&[
        (
            "p = 'a'; s = open(p).read(); open(p, 'w').write(s.replace('x', 'y', 1))",
            "read a, write a",
        ),
        (
            "with open('a', mode='r+', encoding='utf-8') as f, open('b', 'ab') as g: pass",
            "read a, write a, write b",
        ),
        (
            "p = Path('./a//b/') / 'c'; p.write_text(p.parent.joinpath('d').read_text())",
            "read a/b/d, write a/b/c",
        ),
        (
            "Path('a', '/b').open('w'); Path('c').exists(); os.listdir('d')",
            "list c, list d, write /b",
        ),
        (
            "open(os.path.join(os.path.expanduser('~/a'), 'b')); open(Path.home() / 'c')",
            "read /home/dev/a/b, read /home/dev/c",
        ),
        (
            "for n in ['a', 'b']: open(f'x/{n}' + '.t' 'xt')",
            "read x/a.txt, read x/b.txt",
        ),
        (
            "edits = {'a': (1, 2)}\nfor p, (old, new) in edits.items(): open(p, 'w')",
            "write a",
        ),
        (
            "for i, (p, n) in enumerate([('a', 1), ('b', 2)]): open(p)",
            "read a, read b",
        ),
        (
            "def edit(p, m='r'): open(p, m)\nedit('a'); edit(m='w', p='a')",
            "read a, write a",
        ),
        (
            "open(sys.argv[1])\nfor p in sys.argv[2:]: open(p, 'w')",
            "read first, write second",
        ),
    ]);
}

#[test]
fn every_assignment_counts_wherever_it_stands() {
    assert_uses(&[
        (
            "p = 'a'\nfor i in range(2):\n  open(p, 'w')\n  p = 'b'",
            "write a, write b",
        ),
        (
            "p = 'a'\ndef f():\n  global p\n  p = 'b'\nf(); open(p)",
            "read a, read b",
        ),
        ("open('a' if input() else 'b')", "read a, read b"),
    ]);
}

#[test]
fn a_path_that_may_change_is_not_known() {
    let sources = [
        "open(0)",
        "open(input())",
        "open('\\x2eenv')",
        "open(b'a')",
        "p = 'a'; p += 'b'; open(p)",
        "p = 'a'; p = p + 'b'; open(p)",
        "p = 'a'; [p := x for x in sys.stdin]; open(p)",
        "p = 'a'; open(f'{p!r}')",
        "if 0: max = 'a'\nopen(f'{max}', 'w')",
        "l = ['a']; l.append('b')\nfor p in l: open(p)",
        "l = ['a']; l[0] = 'b'\nfor p in l: open(p)",
        "l = ['a']; m = l; m += ['b']\nfor p in l: open(p)",
        "l = m = ['a']; l.append('b')\nfor p in m: open(p)",
        "t = (['a'],)\nfor l in t: l.append('b')\nfor m in t:\n  for p in m: open(p)",
        "for (p) in [('a', 'b')]: open(p)",
        "*a, p = 'a', 'b', 'c'; open(p)",
        "def f(p): open(p)\nf('a'); list(map(f, ['b']))",
        "def f(p='a'): open(p)\nf(**{'p': 'b'})",
        "p = 'a'; (lambda p: open(p))('b')",
        "open(os.path.expanduser('~root/a'))",
    ];
    assert_refused(&sources, |refusal| matches!(refusal, Refusal::UnknownPath));
}

#[test]
fn nothing_that_acts_becomes_a_value() {
    let sources = [
        "o = open",
        "sorted(['a'], key=open)",
        "m = os",
        "P = Path",
        "Path.read_text(Path('a'))",
        "Path.replace(Path('a'), 'b')",
        "Path('a').replace('b')",
        "Path('a').replace(target='b')",
        "Path('a').replace(*'b'.split(), *[])",
        "Path('a').copy('b')",
        "Path('a').unlink()",
        "f = Path('a').write_text",
        "os.replace('a', 'b')",
        "os.path.os",
        "json.codecs",
        "sys.modules",
        "os.environ",
        "type(Path('a')).replace(Path('a'), 'b')",
        "[type(sys.stdout)]",
        "().__class__",
        "__builtins__",
        "__import__('os')",
        "(x for x in []).gi_frame",
        "'{0.__globals__}'.format(json.loads)",
        "'{0:{1[a]}}'.format(1, 2)",
        "input().format(1)",
        "str.format('{0.a}', 1)",
        "open('a', opener=print)",
        "open('a', input())",
        "open(*['a', 'w'])",
        "open('a', **{'mode': 'w'})",
        "ast.parse('(', '.env')",
        "raise SyntaxError('', ('.env', 1, 1, None))",
        "ｅval('1')",
    ];
    assert_refused(&sources, |refusal| matches!(refusal, Refusal::Unsupported));
}

#[test]
fn names_keep_their_meaning() {
    let sources = [
        "if 0: eval = print\neval('1')",
        "def f(exec): pass\nexec('1')",
        "if 0: import json as eval\neval('1')",
        "def len(l): l.append('b')",
        "json = 1",
        "import re as json",
        "import subprocess",
        "from os import *",
        "from os import system",
        "from . import json",
        "sys.stdout = 1",
        "sys.argv[1] = 'a'",
        "sys.argv.reverse()",
        "@print\ndef f(): pass",
        "def f(a: eval('1')): pass",
        "def f(a=eval('1')): pass",
        "x: eval('1') = 1",
        "class A: pass",
        "match 1:\n  case p: pass",
    ];
    assert_refused(&sources, |refusal| matches!(refusal, Refusal::Unsupported));
}

#[test]
fn text_that_python_reads_in_another_way_is_refused() {
    let sources = [
        "# a\reval('1')",
        "x = 1\nf\"{x:='{eval(chr(49))}'}\"",
        "f'\\{eval(chr(49))}'",
        "rf'\\N{eval(chr(49))}'",
        "f'{1:{eval(chr(49))}}'",
        "t'{1}'",
        "`1`",
        "x =\n1",
        "x =\u{200b}1",
        "print(",
    ];
    assert_refused(&sources, |_| true);
    let encoded = predicted("#!/usr/bin/python\n# coding: utf-7\n# +AAo-eval('1')");
    assert!(matches!(encoded, Err(Refusal::Unsupported)));
}

#[test]
fn large_input_is_refused_on_a_small_stack() {
    let stairs: String = (0..300)
        .map(|n| format!("{}if 1:\n", " ".repeat(n)))
        .collect();
    let doubling: String = (0..40)
        .map(|n| format!("p{} = p{n} + p{n}\n", n + 1))
        .collect();
    let sources = [
        "1\n".repeat(40_000),
        "1\n".repeat(15_000),
        format!("{}{}", "(".repeat(3_000), ")".repeat(3_000)),
        "[".repeat(30_000),
        "f'{".repeat(10_000),
        "(a, ".repeat(8_000),
        "#\n".repeat(15_000),
        format!("{}1{}", "f'{".repeat(500), "}'".repeat(500)),
        format!("1{}", "+1".repeat(3_000)),
        format!("{}1", "-".repeat(30_000)),
        stairs,
        format!("p0 = 'a'\n{doubling}open(p40)"),
    ];
    let judge_all = move || {
        for source in sources {
            assert!(predicted(&source).is_err(), "{source:.20}");
        }
        let deepest = format!("{}1{}", "print(".repeat(30), ")".repeat(30));
        assert_eq!(predicted(&deepest), Ok(Vec::new()));
    };
    let thread = std::thread::Builder::new().stack_size(512 << 10);
    thread.spawn(judge_all).unwrap().join().unwrap();
}

#[test]
fn shadows_are_known_by_name() {
    for module in [
        "json.py",
        "Enum.py",
        "re.pyc",
        "_json.cpython-311-darwin.so",
        "sitecustomize.py",
    ] {
        assert_eq!(shadow_of(module), Some(Shadow::Module), "{module}");
    }
    assert_eq!(shadow_of("types"), Some(Shadow::Package));
    for other in [
        "setup.py",
        "test.py",
        "types.ts",
        "__init__.py",
        "_config.yml",
        "src",
    ] {
        assert_eq!(shadow_of(other), None, "{other}");
    }
}
