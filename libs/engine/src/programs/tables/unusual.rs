//! Uses that a listed pattern does not cover unless it spells them. Flags of that kind have the
//! role `Risky` in their rows.

use crate::list::{has, has_prefix_of};
use crate::programs::Trust;

/// Commands, and their subcommands that delete, publish, deploy, or change what lies outside the
/// repository.
const SUBCOMMANDS: &[(&str, &str)] = &[
    (
        "git",
        "checkout-index filter-branch filter-repo http-push prune read-tree replace send-email \
        send-pack update-index update-ref",
    ),
    ("git stash", "clear drop"),
    ("git remote", "add remove rename set-url"),
    ("git reflog", "delete drop expire"),
    ("git worktree", "remove"),
    ("git notes", "prune remove"),
    ("git submodule", "add deinit set-url"),
    ("git lfs", "migrate prune push uninstall"),
    ("gh pr", "close lock merge revert"),
    ("gh issue", "close delete lock transfer"),
    ("gh release", "create delete delete-asset edit upload"),
    (
        "gh repo",
        "archive create delete deploy-key edit fork rename sync unarchive",
    ),
    ("gh run", "cancel delete"),
    ("gh workflow", "disable enable run"),
    ("gh secret, gh variable, gh config", "delete set"),
    ("gh alias, gh gpg-key, gh ssh-key", "add delete import set"),
    ("gh auth", "login logout refresh setup-git switch"),
    ("gh cache, gh codespace, gh label", "delete"),
    ("gh extension", "exec install remove upgrade"),
    ("gh gist", "create delete edit"),
    ("gh project", "close delete field-delete item-delete"),
    ("docker, podman", "kill login logout push rm rmi"),
    (
        "docker builder, docker buildx, docker container, docker image, docker network, docker \
        system, docker volume",
        "kill prune push rm",
    ),
    (
        "podman container, podman image, podman network, podman system, podman volume",
        "kill prune push reset rm",
    ),
    (
        "docker compose, podman compose, docker-compose",
        "publish push rm",
    ),
    (
        "docker config, docker manifest, docker node, docker plugin, docker secret",
        "install push rm",
    ),
    (
        "docker service, docker stack",
        "create deploy down remove rm scale update",
    ),
    ("docker buildx imagetools", "create"),
    ("docker context", "rm update use"),
    (
        "kubectl, oc",
        "annotate apply autoscale cordon create delete drain edit expose label patch replace run \
        scale set taint",
    ),
    ("kubectl rollout", "pause restart resume undo"),
    (
        "kubectl config",
        "delete-cluster delete-context delete-user set set-cluster set-context set-credentials \
        unset use-context",
    ),
    ("helm", "install push rollback uninstall upgrade"),
    (
        "terraform, tofu",
        "apply destroy force-unlock import taint untaint",
    ),
    ("terraform state, tofu state", "mv push replace-provider rm"),
    ("terraform workspace, tofu workspace", "delete"),
    (
        "npm, pnpm, yarn, bun",
        "access adduser deprecate dist-tag login logout org owner publish team token undeprecate \
        unpublish",
    ),
    (
        "npm config, pnpm config, yarn config",
        "delete edit set unset",
    ),
    (
        "npm cache, pnpm store, yarn cache, uv cache, pip cache",
        "clean clear prune purge",
    ),
    ("npm", "set"),
    ("pnpm", "self-update setup"),
    ("yarn", "global"),
    ("yarn npm", "login logout publish tag"),
    ("cargo", "install login logout owner publish uninstall yank"),
    ("go", "install"),
    ("uv, poetry, pdm, hatch, rye", "publish self"),
    ("uv tool, uv python", "install uninstall"),
    ("dotnet nuget", "delete push"),
];

/// The values with which a flag stays ordinary.
enum Ordinary {
    /// One of these, in upper case.
    OneOf(&'static str),
    /// Any that holds none of these, in lower case.
    Without(&'static str),
}

/// A command, its flags, and their ordinary values.
const VALUES: &[(&str, &str, Ordinary)] = &[
    ("gh api", "-X --method", Ordinary::OneOf("GET HEAD")),
    ("gh api", "-H --header", Ordinary::Without("method")),
    ("curl", "-X --request", Ordinary::OneOf("GET HEAD OPTIONS")),
    ("go test", "-vet", Ordinary::Without("off")),
    (
        "pytest",
        "-o --override-ini",
        Ordinary::Without("--basetemp --pastebin --tx --junit --log-file log_file= cache_dir="),
    ),
];

/// Programs, and how the variables begin that switch off their checks or send them elsewhere.
const VARIABLES: &[(&str, &str)] = &[
    (
        "docker docker-compose podman",
        "BUILDKIT_HOST BUILDX_BUILDER COMPOSE_ENV_FILES COMPOSE_FILE CONTAINER_CONNECTION \
        CONTAINER_HOST",
    ),
    ("go", "GOAUTH GOCACHEPROG GONOSUM GOPRIVATE GOVCS"),
    ("helm", "HELM_"),
];

const RUN_HOOKS: &str = "am cherry-pick commit merge pull push rebase revert";
/// Each manager of git hooks has variables that turn it off, and hooks that teams write have their
/// own.
const HOOK_MANAGERS: &str =
    "HK HUSKY LEFTHOOK OVERCOMMIT PRE_COMMIT PRECOMMIT PREK SIMPLE_GIT_HOOKS TALISMAN";
const HOOK_WORDS: &str = "BYPASS DISABLE HOOK HOOKS NOVERIFY SKIP VERIFY";

fn subcommands_of(command: &str) -> impl Iterator<Item = &'static str> {
    SUBCOMMANDS
        .iter()
        .filter(move |(commands, _)| commands.split(", ").any(|name| name == command))
        .map(|(_, subcommands)| *subcommands)
}

pub(crate) fn has_subcommands(command: &str) -> bool {
    subcommands_of(command).next().is_some()
}

pub(crate) fn is_subcommand(command: &str, name: &str) -> bool {
    subcommands_of(command).any(|subcommands| has(subcommands, name))
}

pub(crate) fn is_value(command: &str, flag: &str, value: &str) -> bool {
    let rule = VALUES
        .iter()
        .find(|(name, flags, _)| *name == command && has(flags, flag));
    match rule {
        Some((.., Ordinary::OneOf(values))) => !has(values, &value.to_uppercase()),
        Some((.., Ordinary::Without(parts))) => {
            let value = value.to_lowercase();
            parts.split(' ').any(|part| value.contains(part))
        }
        None => false,
    }
}

pub(crate) fn is_variable(command: &str, variable: &str) -> bool {
    let (program, subcommand) = command.split_once(' ').unwrap_or((command, ""));
    if program == "git" && has(RUN_HOOKS, subcommand) {
        return has_prefix_of(HOOK_MANAGERS, variable)
            || variable.split('_').any(|word| has(HOOK_WORDS, word));
    }
    VARIABLES
        .iter()
        .any(|(programs, starts)| has(programs, program) && has_prefix_of(starts, variable))
}

/// Whether a variable is named after a tool, as `PYTEST` and `CARGO` are.
pub(crate) fn names_tool(variable: &str) -> bool {
    let row = super::find("", &variable.to_lowercase());
    !row.names.is_empty() && row.trust == Trust::Listed
}
