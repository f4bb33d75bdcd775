//! Python's package managers and tools.

use crate::programs::row::{Program, Role::*, listed};

pub(super) const ROWS: &[Program] = &[
    listed("uv", &[Subcommand])
        .flags(&[
            (Switch, "-q -v --frozen --locked --no-cache --no-progress --offline --quiet --verbose"),
            (Text, "--color"),
            (Directory, "--directory"),
            (Project, "--config-file --project"),
        ])
        .inherited(),
    listed("run", &[Command]).of("uv").flags(&[
        (
            Switch,
            "-m --active --all-extras --all-groups --all-packages --dev --isolated --module --no-dev \
            --no-project --no-sync",
        ),
        (Text, "--extra --group --only-group --package"),
        (Project, "-p --python"),
        (Read, "--env-file"),
        (ActsWith, "-w --default-index --index --index-url --with --with-editable --with-requirements"),
    ]),
    listed("tool pip", &[Subcommand]).of("uv"),
    listed("run", &[Command])
        .of("uv tool, pipx")
        .flags(&[(ActsWith, "--from --spec --with"), (Project, "-p --python")]),
    listed("uvx", &[Command]).flags(&[(Switch, "-q --quiet"), (ActsWith, "--from --with"), (Project, "-p --python")]),
    listed("poetry pipenv pdm hatch rye pixi pipx pip", &[Subcommand])
        .flags(&[(Switch, "-q -v --no-ansi --no-interaction --quiet"), (Directory, "-C --directory")])
        .inherited(),
    listed("run", &[Command]).of("poetry, pipenv, pdm, hatch, rye, pixi"),
    listed("pytest", &[Mention]).flags(&[
        (Switch, "-q -s -v -x --co --cov --lf --ff"),
        (Text, "-k -m -n -p -r -W --deselect --durations --ignore --maxfail --tb"),
        (Project, "-c --config-file --confcutdir --rootdir"),
        (Write, "--html --junit-xml --junitxml --log-file --report-log"),
        // pytest empties this directory first.
        (ActsWith, "--basetemp --pastebin --tx"),
    ]),
    listed("ruff", &[Subcommand])
        .flags(&[(Switch, "-q --quiet"), (Project, "--config"), (Write, "-o --output-file")])
        .inherited(),
    listed("check", &[Mention]).of("ruff").modes(&[("--add-noqa --fix --fix-only", &[Formats])]),
    listed("format", &[Formats]).of("ruff").modes(&[("--check --diff", &[Mention])]),
    listed("black isort", &[Formats])
        .flags(&[(Text, "-l -t --exclude --line-length"), (Project, "--config")])
        .modes(&[("--check --check-only --diff", &[Mention])]),
    listed("mypy", &[Mention]).flags(&[
        (Project, "--config-file --python-executable"),
        (Write, "--junit-xml"),
        (Output, "--cache-dir --html-report --txt-report"),
    ]),
];
