//! Clients for clusters and infrastructure. Their rows find the subcommand behind global options.

use crate::programs::row::{Program, Role::*, listed};

pub(super) const ROWS: &[Program] = &[
    listed("exec", &[Mention, Remote])
        .of("kubectl, oc")
        .flags(&[(Switch, "-i -t")]),
    listed("kubectl oc helm", &[Subcommand])
        .flags(&[
            (Text, "-n --namespace --request-timeout"),
            (
                NeedsListingWithValue,
                "-c -l -o -v --cache-dir --certificate-authority --cluster --container --context \
                --kube-context --output --selector --user",
            ),
            (
                Risky,
                "--disable-eviction --force --force-conflicts --insecure-skip-tls-verify \
                --kube-insecure-skip-tls-verify --no-hooks --prune",
            ),
            (
                RiskyWithValue,
                "-s --as --as-group --kubeconfig --post-renderer --server --token",
            ),
        ])
        .inherited(),
    listed("terraform tofu", &[Subcommand])
        .flags(&[(Directory, "-chdir")])
        .long_single_dash(),
    listed("plan", &[Mention])
        .of("terraform, tofu")
        .flags(&[(Write, "-out")])
        .long_single_dash(),
    listed(
        "apply destroy import init refresh show validate output",
        &[Mention],
    )
    .of("terraform, tofu")
    .flags(&[
        (Risky, "-auto-approve -destroy -force-copy -migrate-state"),
        (RiskyWithValue, "-replace"),
    ])
    .long_single_dash(),
    listed("fmt", &[Formats])
        .of("terraform, tofu")
        .modes(&[("-check", &[Mention])])
        .or_else(".")
        .long_single_dash(),
    listed("aws", &[Mention]).flags(&[(
        NeedsListingWithValue,
        "--endpoint-url --output --profile --query --region",
    )]),
    listed("az gcloud", &[Mention]).flags(&[(
        NeedsListingWithValue,
        "-o --account --format --output --project --query --subscription",
    )]),
];
