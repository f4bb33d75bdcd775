//! Python's package managers and tools.

use crate::programs::row::{Program, Role::*, listed};

pub(super) const ROWS: &[Program] = &[
    listed("uv", &[Subcommand])
        .flags(&[
            (
                Switch,
                "-q -v --frozen --locked --no-cache --no-progress --offline --quiet --verbose",
            ),
            (Text, "--color"),
            (Directory, "--directory"),
            (Project, "--config-file --project"),
            (
                Risky,
                "--break-system-packages --clear --force --no-verify-hashes --system",
            ),
            (
                RiskyWithValue,
                "--allow-insecure-host --default-index --extra-index-url --find-links --index \
                --index-url --publish-url --trusted-host",
            ),
        ])
        .inherited(),
    listed("run", &[Command]).of("uv").flags(&[
        (
            Switch,
            "-m --active --all-extras --all-groups --all-packages --dev --isolated --module \
            --no-dev --no-project --no-sync",
        ),
        (Text, "--extra --group --only-group --package"),
        (Project, "-p --python"),
        (Read, "--env-file"),
        (
            RiskyWithValue,
            "-f -i -w --with --with-editable --with-requirements",
        ),
    ]),
    listed("add lock sync", &[Mention]).of("uv").flags(&[
        (Text, "--extra --group --package"),
        (RiskyWithValue, "-f -i"),
    ]),
    listed("install sync", &[Mention])
        .of("pip, uv pip")
        .flags(&[
            (
                NeedsListingWithValue,
                "-c -e -r --constraint --editable --requirement",
            ),
            (Populate, "-t --prefix --root --target"),
            (Risky, "--break-system-packages --force-reinstall --user"),
            (
                RiskyWithValue,
                "-f -i --extra-index-url --find-links --index-url --proxy --trusted-host",
            ),
            (Switch, "--pre"),
        ]),
    listed("tool pip", &[Subcommand]).of("uv"),
    listed("run", &[Command]).of("uv tool, pipx").flags(&[
        (RiskyWithValue, "--from --spec --with"),
        (Project, "-p --python"),
    ]),
    listed("uvx", &[Command]).flags(&[
        (Switch, "-q --quiet"),
        (RiskyWithValue, "--from --with"),
        (Project, "-p --python"),
    ]),
    listed("poetry pipenv pdm hatch rye pixi pipx pip", &[Subcommand])
        .flags(&[
            (Switch, "-q -v --no-ansi --no-interaction --quiet"),
            (Directory, "-C --directory"),
        ])
        .inherited(),
    listed("run", &[Command]).of("poetry, pipenv, pdm, hatch, rye, pixi"),
    listed("pytest", &[Mention]).flags(&[
        (Switch, "-q -s -v -x --co --cov --pdb --lf --ff"),
        (
            Text,
            "-k -m -n -p -r -W --deselect --durations --ignore --maxfail --tb",
        ),
        (Project, "-c --config-file --confcutdir --rootdir"),
        (
            Write,
            "--html --junit-xml --junitxml --log-file --report-log",
        ),
        (Locations, "-o --cov-report --override-ini"),
        (Risky, "--noconftest"),
        // pytest empties the directory of `--basetemp` first.
        (RiskyWithValue, "--basetemp --pastebin --pdbcls --px --tx"),
    ]),
    listed("ruff", &[Subcommand])
        .flags(&[
            (Switch, "-q --quiet"),
            (Project, "--config"),
            (Write, "-o --output-file"),
        ])
        .inherited(),
    listed("check", &[Mention])
        .of("ruff")
        .modes(&[("--add-noqa --fix --fix-only", &[Formats])]),
    listed("format", &[Formats])
        .of("ruff")
        .modes(&[("--check --diff", &[Mention])]),
    listed("black isort", &[Formats])
        .flags(&[
            (Text, "-l -t --exclude --line-length"),
            (Project, "--config"),
        ])
        .modes(&[("--check --check-only --diff", &[Mention])]),
    listed("mypy", &[Mention]).flags(&[
        (Project, "--config-file --python-executable"),
        (Risky, "--install-types"),
        (Write, "--junit-xml"),
        (Output, "--cache-dir --html-report --txt-report"),
    ]),
];
