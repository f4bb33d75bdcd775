//! Harmless uses of programs that otherwise need listing: queries, dry runs and plain wrappers.
//!
//! A command is read by its row here only if that row, or a harmless flag of its parent, accounts
//! for every flag. Any other command keeps its ordinary row.

use crate::programs::row::{Handler, Program, Role, Role::*, known};

pub(super) const ROWS: &[Program] = &[
    known("clean", &[Text])
        .of("git")
        .flags(&[
            (Switch, "-n -q --dry-run --quiet"),
            (Moot, "-d -f -x -X --force"),
            (Text, "-e --exclude"),
        ])
        .when(&["-n --dry-run"]),
    known("add", &[Text])
        .of("git")
        .flags(&[
            (Switch, "-A -n -u -v --all --dry-run --update"),
            (Moot, "-f --force"),
        ])
        .when(&["-n --dry-run"]),
    known("rm mv", &[Text])
        .of("git")
        .flags(&[(Switch, "-n --cached --dry-run"), (Moot, "-f -r --force")])
        .when(&["-n --dry-run"]),
    known("commit", &[Text])
        .of("git")
        .flags(&[
            (Switch, "-a --all --dry-run --porcelain --short"),
            (Text, "-m --message"),
        ])
        .when(&["--dry-run"]),
    known("prune", &[NeedsListing])
        .of("git worktree")
        .flags(&[(Switch, "-n -v --dry-run --verbose")])
        .when(&["-n --dry-run"]),
    known("apply", &[Read])
        .of("git")
        .flags(&[
            (
                Switch,
                "-R -v --cached --check --index --numstat --reverse --stat --summary \
             --verbose",
            ),
            (Attached, "-p"),
        ])
        .when(&["--check --numstat --stat --summary"]),
    known("tar", &[Text])
        .flags(&[
            (Switch, "-J -j -t -v -z --gzip --list --verbose"),
            (Read, "-f --file"),
        ])
        .when(&["-t --list"])
        .handler(Handler::Tar),
    known("unzip", &[Read])
        .flags(&[(Switch, "-l -q -t -v")])
        .when(&["-l -t"])
        .handler(Handler::Unzip),
    known("plutil", &[Read])
        .flags(&[(Switch, "-lint -p -s")])
        .long_single_dash()
        .when(&["-lint -p"]),
    known("yq", &[Read])
        .flags(&[
            (
                Switch,
                "-c -C -e -M -N -P -r --no-colors --no-doc --prettyPrint --raw-output",
            ),
            (Text, "-I -o --indent --output-format"),
        ])
        .handler(Handler::Yq),
    known("explain list ls prefix root why", &[Text])
        .of("npm")
        .flags(&[
            (
                Switch,
                "-a -g -l -p --all --global --json --long --package-lock-only --parseable \
             --prod",
            ),
            (Text, "--depth --include --omit"),
        ])
        .handler(Handler::ProjectTool),
    known("list ls root why", &[Text])
        .of("pnpm")
        .flags(&[
            (Switch, "-D -P --dev --json --long --parseable --prod"),
            (Text, "--depth"),
        ])
        .handler(Handler::ProjectTool),
    known("check freeze list show", &[Text])
        .of("pip")
        .flags(PIP_FLAGS),
    known("check freeze list show tree", &[Text])
        .of("uv pip")
        .flags(PIP_FLAGS)
        .handler(Handler::ProjectTool),
    // Without these flags, cargo may download packages and rewrite the lock file.
    known("metadata tree", &[NeedsListing])
        .of("cargo")
        .flags(&[
            (
                Switch,
                "-d --all-features --duplicates --no-dedupe --no-default-features --no-deps \
             --workspace",
            ),
            (
                Text,
                "-e -F -i -p --depth --edges --features --format-version --invert --package \
             --prefix",
            ),
        ])
        .when(&[
            "--frozen --offline --no-deps",
            "--frozen --locked --no-deps",
        ])
        .handler(Handler::ProjectTool),
    known("images ps", &[Text])
        .of("docker, podman")
        .flags(CONTAINER_LIST_FLAGS),
    known("ls", &[Text])
        .of("docker container, docker context, docker image, docker network, docker volume")
        .flags(CONTAINER_LIST_FLAGS),
    known("stats", &[Text])
        .of("docker, podman")
        .flags(&[(Switch, "-a --all --no-stream"), (Text, "--format")]),
    known("ls ps", &[Text])
        .of("docker compose, docker-compose")
        .flags(&[
            (Switch, "-a -q --all --quiet --services"),
            (Text, "--format --status"),
        ])
        .handler(Handler::ProjectTool),
    known("list ls", &[Text])
        .of("brew")
        .flags(&[(Switch, "--cask --formula --versions")]),
    known("list-panes list-sessions list-windows ls", &[NeedsListing])
        .of("tmux")
        .flags(&[(Switch, "-a -s"), (Text, "-F -t")])
        .handler(Handler::TmuxList),
    known("run", &[Command]).of("conda").flags(&[
        (Switch, "--live-stream --no-capture-output"),
        (Text, "-n --name"),
        (Directory, "--cwd"),
    ]),
    known("exec", &[NeedsListing])
        .of("mise")
        .modes(&[("--", &[Command])])
        .handler(Handler::ProjectTool),
];

const PIP_FLAGS: &[(Role, &str)] = &[
    (
        Switch,
        "-e -f -l --disable-pip-version-check --editable --files --local --not-required",
    ),
    (Text, "--exclude --format"),
];

const CONTAINER_LIST_FLAGS: &[(Role, &str)] = &[
    (Switch, "-a -q -s --all --digests --no-trunc --quiet --size"),
    (Text, "-f -n --filter --format --last"),
];

/// The files of a project with which it can make each tool run a program.
const SETTINGS: &[(&str, &str)] = &[
    (
        "cargo",
        ".cargo/config .cargo/config.toml rust-toolchain rust-toolchain.toml",
    ),
    (
        "mise",
        ".config/mise.toml .config/mise/config.toml .mise.local.toml .mise.toml .mise/config.toml \
        .tool-versions mise.local.toml mise.toml mise/config.toml",
    ),
    ("npm", ".npmrc"),
    (
        "pnpm",
        ".npmrc .pnpmfile.cjs .pnpmfile.mjs pnpm-workspace.yaml",
    ),
    (
        "uv",
        ".python-version .venv/bin/python pyproject.toml uv.toml",
    ),
];

pub(in crate::programs) fn settings_of(program: &str) -> impl Iterator<Item = &'static str> {
    let rows = SETTINGS.iter().filter(move |(name, _)| *name == program);
    rows.flat_map(|(_, files)| files.split(' '))
}
