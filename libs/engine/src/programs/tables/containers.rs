//! docker, podman and Compose.

use crate::programs::row::{Program, Role, Role::*, listed};

const COMPOSE: &str = "docker compose, podman compose, docker-compose";

pub(super) const ROWS: &[Program] = &[
    listed("docker podman", &[Subcommand]).flags(&[
        (Switch, "-D --debug"),
        (Text, "-l --log-level"),
        (BeyondWith, "--tlscacert --tlscert --tlskey"),
        (ActsWith, "-c -H --config --context --host"),
    ]),
    listed("builder buildx container context image network system volume", &[Subcommand]).of("docker, podman"),
    listed("build bake", &[Mention])
        .of("docker, podman, docker builder, docker buildx, docker image, podman image")
        .flags(&[
            (Switch, "-q --load --no-cache --pull --quiet --rm"),
            (Text, "-t --label --platform --progress --tag --target"),
            (BeyondWith, "-f --build-arg --file"),
            (Write, "--iidfile --metadata-file"),
            (Acts, "--push"),
            (ActsWith, "-o --allow --builder --cache-to --output --secret --set --ssh"),
        ]),
    listed("exec run create", &[Mention, Remote])
        .of("docker, podman, docker compose, docker container, docker-compose")
        .flags(&[
            (Switch, "-d -i -t -T --rm"),
            (BeyondWith, "-e -p -u -w --env --name --network --user --workdir"),
            (Locations, "-v --mount --volume"),
            (Acts, "--privileged --use-api-socket"),
            (ActsWith, "--cap-add --device --ipc --pid --security-opt --userns --volumes-from"),
        ]),
    listed("rm rmi prune", &[Mention])
        .of("docker, podman, docker builder, docker buildx, docker container, docker image, docker network, \
            docker system, docker volume, docker compose, docker-compose")
        .flags(&[(Acts, "-a -f -v --all --force --volumes")]),
    listed("cp", &[Locations]).of("docker, podman, docker compose, docker container, docker-compose"),
    listed("push", &[Mention]).of("docker, podman, docker image").flags(&[(Acts, "-a --all-tags --disable-content-trust")]),
    listed("compose", &[Subcommand]).of("docker, podman").flags(COMPOSE_FLAGS),
    listed("docker-compose", &[Subcommand]).flags(COMPOSE_FLAGS),
    listed("down", &[Mention]).of(COMPOSE).flags(&[(Text, "-t --timeout"), (Acts, "-v --volume --volumes"), (ActsWith, "--rmi")]),
    listed("up", &[Text]).of(COMPOSE).flags(&[(Switch, "-d --build --detach --wait"), (Acts, "-V --renew-anon-volumes")]),
    listed("build", &[Text]).of(COMPOSE).flags(&[(Acts, "--push"), (ActsWith, "--builder --ssh")]),
    listed("logs ps", &[Text]).of(COMPOSE).flags(&[(Switch, "-f --follow"), (Text, "-n --format --since --tail")]),
];

const COMPOSE_FLAGS: &[(Role, &str)] = &[
    (Text, "-p --ansi --profile --progress --project-name"),
    (Project, "-f --file --project-directory"),
    (Read, "--env-file"),
];
