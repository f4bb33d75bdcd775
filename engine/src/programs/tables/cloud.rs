//! Clients for containers, clusters, infrastructure and forges. Their rows find the subcommand behind global options.

use crate::programs::row::{Program, Role, Role::*, listed};

pub(super) const ROWS: &[Program] = &[
    listed("docker podman", &[Subcommand]).flags(&[
        (Switch, "-D --debug"),
        (Text, "-l --log-level"),
        (BeyondWith, "-c -H --config --context --host --tlscacert --tlscert --tlskey"),
    ]),
    listed("compose", &[Subcommand]).of("docker, podman").flags(COMPOSE_FLAGS),
    listed("docker-compose", &[Subcommand]).flags(COMPOSE_FLAGS),
    listed("builder buildx container image network system volume", &[Subcommand]).of("docker, podman"),
    listed("exec run", &[Mention, Remote])
        .of("docker, podman, docker compose, docker container, docker-compose")
        .flags(&[
            (Switch, "-d -i -t -T --rm"),
            (BeyondWith, "-e -p -u -v -w --env --name --network --user --volume --workdir"),
        ]),
    listed("exec", &[Mention, Remote]).of("kubectl, oc").flags(&[(Switch, "-i -t")]),
    listed("kubectl oc helm", &[Subcommand])
        .flags(&[
            (Text, "-n --namespace --request-timeout"),
            (
                BeyondWith,
                "-c -l -o -s -v --as --as-group --cache-dir --certificate-authority --cluster --container --context \
                --kube-context --output --selector --server --token --user",
            ),
            (ActsWith, "--kubeconfig --post-renderer"),
        ])
        .inherited(),
    listed("terraform tofu", &[Subcommand]).flags(&[(Directory, "-chdir")]).long_single_dash(),
    listed("plan", &[Mention]).of("terraform, tofu").flags(&[(Write, "-out")]).long_single_dash(),
    listed("apply destroy import init refresh show validate output", &[Mention])
        .of("terraform, tofu")
        .long_single_dash(),
    listed("fmt", &[Formats]).of("terraform, tofu").modes(&[("-check", &[Mention])]).or_else(".").long_single_dash(),
    listed("gh", &[Subcommand])
        .flags(&[
            (Text, "-R --body --json --repo --search --template --title"),
            (Query, "-q --jq"),
            (Read, "--body-file --input --notes-file"),
            (Populate, "--dir"),
            (Reveals, "--show-token"),
        ])
        .inherited(),
    listed(
        "auth cache extension gist issue label pr project release repo run search secret variable workflow",
        &[Subcommand],
    )
    .of("gh"),
    listed("create edit comment review", &[Mention]).of("gh pr, gh issue").flags(&[(Text, "-b -t"), (Read, "-F")]),
    listed("token", &[Reveals]).of("gh auth").or_else("token"),
    listed("status", &[Text]).of("gh auth").flags(&[(Reveals, "-t")]),
    listed("aws", &[Mention]).flags(&[(BeyondWith, "--endpoint-url --output --profile --query --region")]),
    listed("az gcloud", &[Mention])
        .flags(&[(BeyondWith, "-o --account --format --output --project --query --subscription")]),
];

const COMPOSE_FLAGS: &[(Role, &str)] = &[
    (Text, "-p --ansi --profile --progress --project-name"),
    (Project, "-f --file --project-directory"),
    (Read, "--env-file"),
];
