//! Python in a command. The subset itself is tested beside its code.

use crate::fixture::{Fixture, write};
use serde_json::json;
use std::os::unix::fs::symlink;

#[test]
fn its_files_are_judged_like_any_others() {
    Fixture::new().decides(
        r#"
        allow cat package.json | python3 -c 'import json,sys; print(json.load(sys.stdin)["name"])'
        allow python3.12 -u -W ignore -c "print(open('README.md').read())"
        allow python3 - <<'EOF'⏎p = 'src/app.py'⏎s = open(p).read()⏎open(p, 'w').write(s)⏎EOF
        allow python <<< 'print(1)'
        allow cd /tmp/nowhere && python3 -Bc 'print(1)'
        allow for f in src/app.py src/old.py; do python3 -c 'import sys; open(sys.argv[1], "w")' "$f"; done
        allow python3 -m json.tool --indent 2 package.json
        allow python3 -m pip list
        allow python3 -c "import yaml; print(yaml.safe_load(open('package.json')))"
        ask:gate.credential python3 -c "open('.env')"
        ask:gate.credential python3 -c "open('src/link-to-env')"
        ask:gate.credential python3 -c "import os; open(os.path.expanduser('~/.ssh/id_ed25519'))"
        ask:gate.credential python3 -m json.tool .env
        ask:path.protected python3 -c "open('infra/main.tf', 'a')"
        ask:path.protected cd infra && python3 -c 'import sys; open(sys.argv[1], "w")' main.tf
        ask:path.protected python3 -m json.tool package.json infra/x
        ask:path.out_of_scope python3 -c "open('Makefile', 'w')"
        ask:path.outside_repo python3 -c "import os; os.listdir('../other')"
        ask:shell.unknown_value python3 -c "open('/dev/stdin', 'w')" < infra/main.tf
        "#,
    );
}

#[test]
fn what_is_not_proved_asks() {
    Fixture::new().decides(
        r#"
        ask:shell.inline_code python3 -c 'import os; os.system("ls")'
        ask:shell.inline_code python3 -c "print($X)"
        ask:shell.inline_code python3 -c 'import sys; open(sys.argv[1])' src/*.py
        ask:shell.inline_code python3 -c "import yaml; yaml.unsafe_load('a')"
        ask:shell.inline_code cd src; touch yaml.py; python3 -c "import yaml"
        ask:shell.inline_code python3 -i -c 'print(1)'
        ask:shell.inline_code python3 -W ignore::app.Odd -c 'print(1)'
        ask:shell.inline_code python3 -X pycache_prefix=infra -c 'print(1)'
        ask:shell.inline_code python3 < src/app.py
        ask:shell.inline_code { read x; python3; } <<< 'print(1)'
        ask:shell.inline_code src/python -c 'print(1)'
        ask:shell.environment PYTHONINSPECT=1 python3 -c 'print(1)'
        ask:unlisted python3 src/app.py <<< 'print(1)'
        ask:unlisted python3 -m pip install x
        "#,
    );
    Fixture::with(json!({ "shell_allowlist_only": true }))
        .decides("ask:shell.inline_code python3 -c 'print(1)'");
}

#[test]
fn a_file_that_replaces_a_standard_module_asks() {
    let fixture = Fixture::new();
    for file in ["tests/enum.py", "docs/re/__init__.py", "src/types/a.ts"] {
        write(&fixture.repo.join(file), "");
    }
    fixture.decides(
        r#"
        allow cd src && python3 -c 'import json'
        allow cd tests && python3 -I -c 'import json'
        ask:shell.inline_code cd tests && python3 -c 'import json'
        ask:shell.inline_code cd docs && python3 -m json.tool
        ask:shell.inline_code PYTHONPATH=src:tests python3 -c 'import json'
        ask:shell.inline_code export PYTHONPATH=tests; sh -c "python3 -c 'import json'"
        ask:shell.inline_code cd src && touch json.py && python3 -c 'import json'
        ask:shell.inline_code cd src && touch types/__init__.py && python3 -c 'import json'
        ask:shell.inline_code cd src; python3 -c 'import json' | tee json.py
        ask:shell.inline_code cd src && python3 -c 'open("json.py", "w"); import json'
        ask:shell.inline_code pytest; cd /tmp/made-by-the-tests && python3 -c 'import json'
        "#,
    );
}

#[test]
fn a_virtual_environment_counts_unless_the_agent_could_have_written_it() {
    let fixture = Fixture::new();
    for root in [".venv", "src/env", "../elsewhere"] {
        for file in ["pyvenv.cfg", "bin/activate", "bin/pytest", "bin/deploy"] {
            write(&fixture.repo.join(root).join(file), "");
        }
        symlink("/bin/sh", fixture.repo.join(root).join("bin/python")).unwrap();
    }
    fixture.decides(
        "
        allow source .venv/bin/activate && pytest -q
        allow . ./.venv/bin/activate
        allow .venv/bin/python -c 'print(1)'
        allow .venv/bin/python -m pytest
        allow .venv/bin/pytest -q
        ask:shell.grave .venv/bin/deploy
        ask:shell.environment source src/env/bin/activate
        ask:shell.program_path src/env/bin/pytest
        ask:shell.program_path ../elsewhere/bin/pytest
        ask:shell.program_path .venv/bin/ruff
        ",
    );
}
