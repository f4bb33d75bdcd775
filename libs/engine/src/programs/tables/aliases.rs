//! Other names for programs and subcommands.

use crate::list::has;
use std::collections::HashMap;
use std::sync::LazyLock;

/// Parents, the usual name, and its other names.
const NAMES: &[(&str, &str, &str)] = &[
    ("", "awk", "gawk mawk nawk"),
    ("", "conda", "mamba micromamba"),
    ("", "find", "gfind"),
    ("", "make", "gmake"),
    ("", "node", "nodejs"),
    ("", "pytest", "py.test"),
    ("", "rm", "grm"),
    ("", "sed", "gsed"),
    ("", "timeout", "gtimeout"),
    ("", "yarn", "yarnpkg"),
    ("brew", "uninstall", "remove rm uninstal"),
    ("brew", "install", "instal"),
    ("bun", "add", "a"),
    ("bun", "install", "i"),
    ("bun", "remove", "r rm uninstall"),
    ("cargo", "build", "b"),
    ("cargo", "check", "c"),
    ("cargo", "doc", "d"),
    ("cargo", "remove", "rm"),
    ("cargo", "run", "r"),
    ("cargo", "test", "t"),
    ("conda", "remove", "uninstall"),
    (DOCKER_GROUPS, "ls", "list"),
    (DOCKER_GROUPS, "rm", "remove"),
    ("docker image", "rm", "rmi"),
    ("docker builder, docker buildx", "build", "b"),
    ("gh", "codespace", "cs"),
    ("gh", "extension", "ext extensions"),
    ("gh", "ruleset", "rs"),
    ("gh extension", "remove", "uninstall"),
    (
        "gh gist, gh issue, gh pr, gh release, gh repo",
        "create",
        "new",
    ),
    (
        "gh gist, gh issue, gh label, gh pr, gh release, gh repo, gh run, gh secret, gh \
        variable, gh workflow",
        "list",
        "ls",
    ),
    ("gh pr", "checkout", "co"),
    ("gh secret, gh variable", "delete", "remove"),
    ("git", "add", "stage"),
    ("git", "init", "init-db"),
    ("git remote", "remove", "rm"),
    ("helm", "dependency", "dep dependencies"),
    ("helm", "history", "hist"),
    ("helm", "pull", "fetch"),
    ("helm", "show", "inspect"),
    ("helm", "uninstall", "del delete un"),
    ("helm, helm plugin, helm repo", "list", "ls"),
    ("helm plugin", "install", "add"),
    ("helm plugin", "uninstall", "remove rm"),
    ("helm repo", "remove", "rm"),
    ("helm dependency, helm plugin, helm repo", "update", "up"),
    ("kubectl config", "use-context", "use"),
    ("mise", "exec", "x"),
    ("mise", "run", "r"),
    ("npm", "adduser", "add-user"),
    ("npm", "ci", "clean-install ic install-clean isntall-clean"),
    ("npm", "dedupe", "ddp"),
    ("npm", "exec", "x"),
    ("npm", "init", "create innit"),
    (
        "npm",
        "install",
        "add i in ins inst insta instal isnt isnta isntal isntall",
    ),
    ("npm", "install-ci-test", "cit clean-install-test sit"),
    ("npm", "run", "run-script rum urn"),
    ("npm", "uninstall", "r remove rm un unlink"),
    ("npm", "version", "verison"),
    ("npm", "view", "info show v"),
    ("npm cache", "clean", "clear rm"),
    ("npm config, pnpm config", "delete", "del rm"),
    (
        "npm dist-tag, npm owner, npm token",
        "rm",
        "del delete remove revoke",
    ),
    ("npm, pnpm", "config", "c"),
    ("npm, pnpm", "dist-tag", "dist-tags"),
    ("npm, pnpm", "install-test", "it"),
    ("npm, pnpm", "link", "ln"),
    ("npm, pnpm", "ls", "la list ll"),
    ("npm, pnpm", "owner", "author"),
    ("npm, pnpm", "rebuild", "rb"),
    ("npm, pnpm", "test", "t tst"),
    ("npm, pnpm", "update", "udpate up upgrade"),
    ("pnpm", "install", "i"),
    ("pnpm", "remove", "rm un uni uninstall"),
    ("pnpm", "run", "run-script"),
    ("terraform, tofu", "workspace", "env"),
    ("uv", "venv", "v virtualenv"),
    ("uv cache", "clean", "clear"),
    ("yarn", "remove", "rm"),
];

const DOCKER_GROUPS: &str =
    "docker container, docker context, docker image, docker network, docker volume";

/// Programs that take any start of a subcommand that fits only one, and their subcommands.
const ABBREVIATED: &[(&str, &str)] = &[
    (
        "npm",
        "access adduser audit bugs cache ci completion config dedupe deprecate diff dist-tag docs \
        doctor edit exec explain explore find-dupes fund get help init install install-ci-test \
        install-test link login logout ls org outdated owner pack ping pkg prefix profile prune \
        publish query rebuild repo restart root run sbom search set shrinkwrap star stars start \
        stop team test token undeprecate uninstall unpublish unstar update version view whoami",
    ),
    (
        "gem",
        "build cleanup info install list open outdated owner pristine push signin uninstall \
        unpack update yank",
    ),
];

/// Commands that do the same as a usual one. `a|b` is either word, `_` is any, and `*` repeats the
/// last word.
pub(in crate::programs) const SYNONYMS: &[(&str, &str)] = &[
    ("aws s3api delete-bucket", "aws s3 rb"),
    ("aws s3api delete-object|delete-objects", "aws s3 rm"),
    ("bun run _", "bun *"),
    ("bunx", "bun x"),
    ("docker container ls|ps", "docker ps"),
    (
        "docker container \
        attach|commit|cp|create|diff|exec|export|kill|logs|pause|port|rename|restart|rm|run|start|stats|stop|top|unpause|update|wait",
        "docker *",
    ),
    ("docker image ls", "docker images"),
    ("docker image rm", "docker rmi"),
    (
        "docker image build|history|import|load|pull|push|save|tag",
        "docker *",
    ),
    ("docker builder|buildx build", "docker build"),
    ("docker buildx prune", "docker builder prune"),
    ("docker system events|info", "docker *"),
    ("docker-compose", "docker compose"),
    ("podman container exec|kill|rm|run|stop", "podman *"),
    ("podman image rm", "podman rmi"),
    ("podman image build|pull|push", "podman *"),
    ("gcloud alpha|beta _", "gcloud *"),
    ("gh co", "gh pr checkout"),
    ("git stash save", "git stash push"),
    ("helm upgrade -i", "helm install"),
    ("npm install --location=global", "npm install -g"),
    ("npm run restart|start|stop|test", "npm *"),
    ("npm set|get", "npm config *"),
    ("npx", "npm exec"),
    ("pnpm run _", "pnpm *"),
    ("pnpx", "pnpm dlx"),
    ("terraform apply -destroy", "terraform destroy"),
    ("tofu apply -destroy", "tofu destroy"),
    ("uvx", "uv tool run"),
    ("yarn npm publish|login", "yarn *"),
    ("yarn run _", "yarn *"),
];

/// The program that a synonym may turn this one into, as `npx` is `npm`.
pub(in crate::programs) fn usual_program(program: &str) -> Option<&'static str> {
    let (_, usual) = SYNONYMS.iter().find(|(other, _)| *other == program)?;
    usual.split(' ').next()
}

pub(in crate::programs) fn usual_name<'n>(parent: &str, name: &'n str) -> &'n str {
    if parent.is_empty() {
        let unversioned = name.trim_end_matches(|next: char| next.is_ascii_digit() || next == '.');
        let untyped = name.split('.').next().unwrap_or(name);
        if has("pip python", unversioned) {
            return unversioned;
        }
        if has("fsck mkfs", untyped) {
            return untyped;
        }
    }
    let by_alias: &HashMap<(&str, &str), &str> = &USUAL_NAMES;
    by_alias
        .get(&(parent, name))
        .copied()
        .or_else(|| completed(parent, name))
        .unwrap_or(name)
}

/// [`NAMES`] by a parent and another name. Of two rows, the first counts.
static USUAL_NAMES: LazyLock<HashMap<(&str, &str), &str>> = LazyLock::new(|| {
    let mut by_alias = HashMap::new();
    for (parents, usual, others) in NAMES {
        for parent in parents.split(", ") {
            for other in others.split(' ') {
                by_alias.entry((parent, other)).or_insert(*usual);
            }
        }
    }
    by_alias
});

fn names_under(parent: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
    NAMES
        .iter()
        .filter(move |(parents, ..)| parents.split(", ").any(|name| name == parent))
        .map(|(_, usual, others)| (*usual, *others))
}

/// The one subcommand that begins with `start`. npm also reads `distTag` as `dist-tag`.
fn completed(program: &str, start: &str) -> Option<&'static str> {
    let (_, subcommands) = ABBREVIATED.iter().find(|(name, _)| *name == program)?;
    if has(subcommands, start) {
        return None;
    }
    let mut dashed = String::new();
    for letter in start.chars() {
        if letter.is_ascii_uppercase() {
            dashed.push('-');
        }
        dashed.push(letter.to_ascii_lowercase());
    }
    let mut fitting = subcommands
        .split(' ')
        .map(|name| (name, name))
        .chain(names_under(program))
        .filter(|(_, names)| names.split(' ').any(|name| name.starts_with(&dashed)))
        .map(|(usual, _)| usual);
    let first = fitting.next()?;
    fitting.all(|other| other == first).then_some(first)
}
