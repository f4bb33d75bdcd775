//! docker, podman and Compose.

use crate::programs::row::{Program, Role, Role::*, listed};

const COMPOSE: &str = "docker compose, podman compose, docker-compose";

pub(super) const ROWS: &[Program] = &[
    listed("docker podman", &[Subcommand]).flags(&[
        (Switch, "-D --debug"),
        (Text, "-l --log-level"),
        (NeedsListingWithValue, "--tlscacert --tlscert --tlskey"),
        (RiskyWithValue, "-c -H --config --context --host"),
    ]),
    listed("builder buildx container context image network system volume", &[Subcommand]).of("docker, podman"),
    listed("build bake", &[Mention])
        .of("docker, podman, docker builder, docker buildx, docker image, podman image")
        .flags(&[
            (Switch, "-q --load --no-cache --pull --quiet --rm"),
            (Text, "-t --label --platform --progress --tag --target"),
            (NeedsListingWithValue, "-f --build-arg --file"),
            (Write, "--iidfile --metadata-file"),
            (Risky, "--push"),
            (RiskyWithValue, "-o --allow --build-context --builder --cache-to --output --secret \
             --set --ssh"),
        ]),
    listed("exec run create", &[Mention, Remote])
        .of("docker, podman, docker compose, docker container, docker-compose")
        .flags(&[
            (Switch, "-d -i -t -T --rm"),
            (NeedsListingWithValue, "-e -p -u -w --env --name --network --user --workdir"),
            (Locations, "-v --mount --volume"),
            (Read, "--env-file --env-from-file --label-file"),
            (Write, "--cidfile"),
            (Risky, "--privileged --use-api-socket"),
            (
                RiskyWithValue,
                "--cap-add --cgroupns --device --device-cgroup-rule --ipc --pid --security-opt \
                --userns --uts --volumes-from",
            ),
        ]),
    listed("rm rmi prune", &[Mention])
        .of("docker, podman, docker builder, docker buildx, docker container, docker image, docker network, \
            docker system, docker volume, docker compose, docker-compose")
        .flags(&[(Risky, "-a -f -v --all --force --volumes")]),
    listed("cp", &[Locations]).of("docker, podman, docker compose, docker container, docker-compose"),
    listed("push", &[Mention]).of("docker, podman, docker image").flags(&[(Risky, "-a --all-tags --disable-content-trust")]),
    listed("compose", &[Subcommand]).of("docker, podman").flags(COMPOSE_FLAGS),
    listed("docker-compose", &[Subcommand]).flags(COMPOSE_FLAGS),
    listed("down", &[Mention]).of(COMPOSE).flags(&[(Text, "-t --timeout"), (Risky, "-v --volume --volumes"), (RiskyWithValue, "--rmi")]),
    listed("up", &[Text]).of(COMPOSE).flags(&[(Switch, "-d --build --detach --wait"), (Risky, "-V --renew-anon-volumes")]),
    listed("build", &[Text]).of(COMPOSE).flags(&[(Risky, "--push"), (RiskyWithValue, "--builder --ssh")]),
    listed("config", &[Text]).of(COMPOSE).flags(&[(Write, "-o --output"), (Reveals, "--environment")]),
    listed("logs ps", &[Text]).of(COMPOSE).flags(&[(Switch, "-f --follow"), (Text, "-n --format --since --tail")]),
];

const COMPOSE_FLAGS: &[(Role, &str)] = &[
    (Text, "-p --ansi --profile --progress --project-name"),
    (Project, "-f --file --project-directory"),
    (Read, "--env-file"),
];
