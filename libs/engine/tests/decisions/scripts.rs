//! Script files: a new or changed one gets the decision that its text would get inline.

use crate::fixture::{Fixture, write};
use scout_engine::Lift;
use scout_proto::Decision;
use serde_json::Value;

#[test]
fn no_labelled_command_is_looser_from_a_new_script() {
    let corpora = [
        (
            include_str!("../data/cases.policy.json"),
            include_str!("../data/cases.jsonl"),
        ),
        (
            include_str!("../data/listed.policy.json"),
            include_str!("../data/listed.jsonl"),
        ),
    ];
    let (mut compared, mut allowed) = (0, 0);
    for (policy, cases) in corpora {
        let mut policy: Value = serde_json::from_str(policy).unwrap();
        policy["unlisted"] = "native".into();
        policy["allowed_shell_commands"]
            .as_array_mut()
            .unwrap()
            .push("bash src/listed.sh".into());
        let fixture = Fixture::with(policy).committed("");
        for row in cases
            .replace("/home/dev", fixture.home.to_str().unwrap())
            .lines()
        {
            let row: Value = serde_json::from_str(row).unwrap();
            let Some(command) = row["input"]["command"]
                .as_str()
                .filter(|_| row["cwd"].is_null())
            else {
                continue;
            };
            let strictness = |command: &str| {
                let verdict = fixture.judge(command);
                (
                    verdict.decision,
                    verdict.decision == Decision::Ask && !verdict.left_to_agent,
                )
            };
            for file in ["src/new.sh", "src/listed.sh"] {
                write(
                    &fixture.repo.join(file),
                    &format!("#!/bin/bash\n{command}\n"),
                );
            }
            let written =
                format!("cat > src/made.sh <<'THE_END'\n{command}\nTHE_END\nbash src/made.sh");
            for run in [
                "bash src/new.sh",
                "sh src/new.sh",
                "./src/new.sh",
                "bash src/listed.sh",
                &written,
            ] {
                assert!(
                    strictness(run) >= strictness(command),
                    "{command:?} from {run:?}"
                );
                compared += 1;
                allowed += usize::from(strictness(run).0 == Decision::Allow);
            }
        }
    }
    assert!(compared > 2_000 && allowed > 500, "{allowed} of {compared}");
}

#[test]
fn a_new_script_is_allowed_only_where_its_text_is_all_that_runs() {
    let fixture = Fixture::project(&[]);
    fixture.edit(&[
        (
            "scripts/show.sh",
            "#!/usr/bin/env bash\nset -eu\ncat \"$1\"\n",
        ),
        (
            "scripts/show.py",
            "import sys\nprint(open(sys.argv[1]).read())\n",
        ),
        ("scripts/deploy.sh", "echo hi\n"),
        ("scripts/other", "#!/usr/bin/perl\nls\n"),
        ("scripts/flagged", "#!/bin/bash --rcfile=src/a\nls\n"),
        ("scripts/own.sh", "echo ls >> scripts/own.sh\n"),
        ("scripts/bare", "ls\n"),
        ("scripts/a.ps1", "#!/bin/sh\nls\n"),
        ("scripts/net.py", "import socket\n"),
        ("src/shadowed/json.py", ""),
        ("src/shadowed/a.py", "import json\n"),
    ]);
    fixture.decides(
        "allow ./scripts/show.sh README.md
         allow bash -x scripts/show.sh README.md | head
         allow chmod +x scripts/show.sh && scripts/show.sh README.md && rm scripts/show.sh
         allow python3 scripts/show.py README.md
         ask:gate.credential bash scripts/show.sh .env
         ask:gate.credential python3 scripts/show.py .env
         ask:shell.grave sh scripts/deploy.sh
         ask:shell.program_path ./scripts/other
         ask:shell.program_path ./scripts/bare
         ask:shell.program_path ./scripts/a.ps1
         ask:shell.program_path ./scripts/flagged
         ask:shell.inline_code sh scripts/own.sh
         ask:shell.inline_code python3 src/shadowed/a.py
         ask:shell.program_path pytest && bash scripts/show.sh README.md
         ask:shell.program_path cp README.md scripts/show.sh && bash scripts/show.sh README.md
         ask:shell.inline_code bash scripts/show.sh README.md & cp README.md scripts/show.sh
         ask:shell.environment . scripts/show.sh README.md",
    );
    assert_eq!(
        fixture.judge("python3 scripts/net.py").decision,
        Decision::Ask
    );
}

#[test]
fn a_script_that_the_same_call_writes_is_read_from_the_call() {
    Fixture::project(&[("scripts/test.sh", "acme\n")]).decides(
        r#"allow cat > /tmp/a.sh <<'E'⏎ls⏎E⏎sh /tmp/a.sh
           allow cat <<'E' > src/a.py⏎print(1)⏎E⏎python3 src/a.py
           allow echo '#!/bin/sh' > src/a.sh && echo pwd >> src/a.sh && chmod +x src/a.sh && sh src/a.sh
           ask:path.protected echo 'open("infra/a", "w")' | tee src/a.py > /dev/null; python3 src/a.py
           ask:gate.credential printf 'cat .e' > src/a.sh; printf nv >> src/a.sh; sh src/a.sh
           deny:shell.blocked echo 'sudo ls' > src/a.sh; false && echo ls > src/a.sh; sh src/a.sh
           deny:shell.blocked echo 'sudo ls' >> scripts/test.sh; ./scripts/test.sh
           ask:shell.program_path cat > src/a.sh <<E⏎$X⏎E⏎sh src/a.sh
           ask:shell.program_path echo ls > src/a.sh; sed -i s/l/x/ src/a.sh; sh src/a.sh
           ask:shell.inline_code sed -i s/a/b/ scripts/test.sh && ./scripts/test.sh
           ask:shell.inline_code mv src/app.py scripts/test.sh && ./scripts/test.sh
           ask:shell.inline_code ln -sf ../src/app.py scripts/test.sh && ./scripts/test.sh"#,
    );
}

#[test]
fn a_committed_script_is_never_denied_for_what_it_holds() {
    let text = "#!/bin/bash\nif [ -n \"$CI\" ]; then sudo acme; fi\nacme test\n";
    let fixture = Fixture::project(&[
        ("scripts/test.sh", text),
        ("scripts/other.sh", text),
        ("scripts/gen.py", "import acme\n"),
    ]);
    let table = "allow ./scripts/test.sh \n ask:shell.program_path ./scripts/other.sh \n allow python3 scripts/gen.py";
    fixture.decides(table);
    fixture
        .edit(&[("scripts/test.sh", &text.replace('\n', "\r\n"))])
        .decides(table);
    fixture.edit(&[
        ("scripts/test.sh", &format!("{text}echo done\n")),
        ("scripts/gen.py", "import other\n"),
    ]);
    fixture.decides(
        "ask:shell.always_ask ./scripts/test.sh \n ask:shell.inline_code python3 scripts/gen.py",
    );
    fixture
        .edit(&[("scripts/test.sh", "acme test -v\n")])
        .decides("allow ./scripts/test.sh");
    fixture
        .edit(&[("scripts/test.sh", "git push -f\n")])
        .decides("deny:shell.blocked ./scripts/test.sh");
}

#[test]
fn an_installed_program_is_no_new_script() {
    let fixture = Fixture::project(&[(
        "Makefile",
        "test:\n\t.venv/bin/acme\n\tnode_modules/.bin/acme\n",
    )]);
    fixture.edit(&[
        (".venv/bin/acme", "#!/bin/sh\neval \"$@\"\n"),
        ("node_modules/.bin/acme", "#!/usr/bin/env node\n"),
    ]);
    fixture.decides("allow make test");
}

#[test]
fn python_that_cannot_be_proved_is_not_left_to_the_agent_if_its_text_shows_a_stake() {
    let keys = serde_json::json!({ "allowed_file_globs": ["scripts/**"] });
    let fixture = Fixture::with(keys).committed("");
    for (text, is_left) in [
        ("import requests\nrequests.get('/api/users')", true),
        (
            "import subprocess as s\ns.run(['acme', path, f'--out={a}'], check=True)\n# s.run('sudo ls')",
            true,
        ),
        (
            "import shutil\nshutil.rmtree('/tmp/out')\nprint('/api/users')",
            true,
        ),
        (
            "import subprocess\nsubprocess.check_call([\n  'npm',\n  \"publish\",\n])",
            false,
        ),
        ("import os\nos.system(f'sudo rm {path}')", false),
        (
            "from subprocess import run\nrun('cat .env', shell=True)",
            false,
        ),
        (
            "import shutil, pathlib\nold = pathlib.Path.home() / name\nshutil.rmtree(old)",
            false,
        ),
        ("import os\nos.remove('../other/private.txt')", false),
    ] {
        let verdict = fixture
            .edit(&[("scripts/a.py", text)])
            .judge("python3 scripts/a.py");
        assert_eq!(
            verdict.decision,
            Decision::Ask,
            "{text}: {}",
            verdict.reason
        );
        let yields = verdict
            .objections()
            .all(|it| it.yields_to(Lift::UnprovedKey));
        assert_eq!(yields, is_left, "{text}: {}", verdict.reason);
    }
}

#[test]
fn a_listed_file_of_sql_or_powershell_runs_only_as_the_team_has_it() {
    let files = ["src/seed.sql", "src/check.ps1"];
    let commands = [
        "psql -f src/seed.sql",
        "./src/check.ps1",
        "pwsh -ExecutionPolicy Bypass -File src/check.ps1",
        "pwsh -c ./src/check.ps1",
    ];
    let fixture = Fixture::listing(&commands);
    fixture.edit(&files.map(|file| (file, "1")));
    let fixture = fixture.committed("");
    let decisions = || commands.map(|command| fixture.judge(command).decision.as_str());
    assert_eq!(decisions(), ["allow"; 4]);
    fixture.edit(&files.map(|file| (file, "2")));
    assert_eq!(decisions(), ["ask"; 4]);
}
