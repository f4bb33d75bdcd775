//! JavaScript's package managers and tools.

use crate::programs::row::{Program, Role, Role::*, listed};

pub(super) const ROWS: &[Program] = &[
    listed("npm", &[Subcommand])
        .flags(&[
            (
                Switch,
                "-q -s --if-present --include-workspace-root --quiet --silent --workspaces",
            ),
            (Text, "-w --loglevel --workspace"),
            (Directory, "-C --prefix"),
            (NeedsListingWithValue, "--otp --tag --access"),
            (
                RiskyWithValue,
                "-L --cafile --globalconfig --git --https-proxy --location --node-options --proxy \
                --registry --script-shell --shell --userconfig",
            ),
            (
                Risky,
                "-f -g --global --commit-hooks --dangerously-allow-all-scripts --force \
                --no-commit-hooks --no-strict-ssl --strict-ssl --unsafe-perm",
            ),
        ])
        .inherited(),
    listed("pnpm", &[Subcommand])
        .flags(&[
            (
                Switch,
                "-r -s -w --if-present --no-bail --parallel --recursive --silent --stream \
             --workspace-root",
            ),
            (
                Text,
                "-F --filter --filter-prod --loglevel --reporter --workspace-concurrency",
            ),
            (Directory, "-C --dir"),
            (
                RiskyWithValue,
                "--config.node-options --config.script-shell --node-options \
             --script-shell",
            ),
            (Risky, "--global"),
        ])
        .inherited()
        .runs_other_names(),
    listed("yarn", &[Subcommand])
        .flags(&[
            (Switch, "-s --silent"),
            (Directory, "--cwd"),
            (RiskyWithValue, "--use-yarnrc"),
        ])
        .inherited()
        .runs_other_names(),
    listed("bun", &[Subcommand])
        .flags(&[
            (Switch, "--bun --silent"),
            (Text, "-F --filter"),
            (Directory, "--cwd"),
            (Project, "--config --preload"),
            (Read, "--env-file"),
            (RiskyWithValue, "--eval --print"),
            (Output, "--outdir --outfile"),
        ])
        .inherited()
        .runs_other_names(),
    listed(
        "add ci dedupe install link remove update upgrade",
        &[Mention],
    )
    .of("pnpm, yarn, bun")
    .flags(&[
        (
            Switch,
            "--frozen-lockfile --immutable --ignore-scripts --prod",
        ),
        (
            Risky,
            "-f -g --dangerously-allow-all-builds --force --global --no-strict-ssl --no-verify \
            --no-verify-store-integrity --skip-integrity-check --trust --unsafe-perm \
            --update-checksums",
        ),
        (
            RiskyWithValue,
            "--allow-build --config.registry --global-pnpmfile --pnpmfile \
         --registry --trust-policy-exclude",
        ),
    ]),
    listed("publish version", &[Mention])
        .of("npm, pnpm, yarn, bun")
        .flags(&[
            (
                Risky,
                "--force --ignore-scripts --no-commit-hooks --no-git-checks",
            ),
            (RiskyWithValue, "--registry"),
        ]),
    listed("run", &[Remote]).of("bun, yarn"),
    listed("workspace", &[Mention, Remote]).of("yarn"),
    listed("corepack", &[Command]),
    listed("exec dlx", &[Command])
        .of("npm, pnpm, yarn")
        .flags(RUNNER_FLAGS),
    listed("x", &[Command]).of("bun").flags(RUNNER_FLAGS),
    listed("exec", &[Script]).of("bun"),
    listed("npx bunx pnpx", &[Command]).flags(RUNNER_FLAGS),
    listed("vitest jest mocha playwright", &[Mention]).flags(&[
        (Text, "-t -g --grep --testNamePattern"),
        (Project, "-c --config --root --rootDir"),
        (Output, "--outputFile --output"),
    ]),
    listed("tsc", &[Mention]).flags(&[
        (Project, "-p --project"),
        (Populate, "--declarationDir --outDir"),
        (Write, "--outFile"),
    ]),
    listed("eslint prettier biome stylelint oxlint", &[Mention])
        .flags(&[
            (Switch, "--cache"),
            (Project, "--config --plugin"),
            (Write, "-o --output-file"),
        ])
        .modes(&[("-w --apply --fix --write", &[Formats])]),
];

const RUNNER_FLAGS: &[(Role, &str)] = &[
    (Switch, "-y --bun --no --no-install --yes"),
    (RiskyWithValue, "-p --package"),
    (Script, "-c --call --shell-mode"),
];
