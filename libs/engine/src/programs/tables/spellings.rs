//! Different spellings of one flag or operand.

use crate::list::has;

/// Commands with all of their subcommands, the usual flags, and the spellings that mean all of
/// them.
const FLAGS: &[(&str, &str, &str)] = &[
    ("rm, cp, git rm", "-r", "-R --recursive"),
    ("chmod, chown, chgrp", "-R", "--recursive"),
    (
        "rm, cp, mv, ln, git add, git branch, git checkout, git clean, git push, git rm, git \
        tag, git worktree remove",
        "-f",
        "--force",
    ),
    ("git switch", "-f", "--force --discard-changes"),
    ("git branch, git push, git tag", "-d", "--delete"),
    ("git branch", "-d -f", "-D"),
    ("git branch", "-m", "--move"),
    ("git branch", "-m -f", "-M"),
    ("git commit", "-n", "--no-verify"),
    ("git commit", "-a", "--all"),
    ("git add", "-A", "--all"),
    ("git restore", "-S", "--staged"),
    ("git restore", "-W", "--worktree"),
    ("git rebase", "-i", "--interactive"),
    ("sed", "-i", "--in-place"),
    ("curl", "-k", "--insecure"),
    ("curl", "-X", "--request"),
    (
        "git fetch, git pull, git mv, git submodule, git worktree",
        "-f",
        "--force",
    ),
    ("git clean", "-n", "--dry-run"),
    ("git fetch", "-p", "--prune"),
    ("git push", "-u", "--set-upstream"),
    ("git rebase", "-x", "--exec"),
    ("git stash", "-u", "--include-untracked"),
    ("git stash", "-a", "--all"),
    ("git switch", "-c", "--create"),
    ("git switch", "-C", "--force-create"),
    ("npm, pnpm, bun", "-g", "--global"),
    (
        "npm, pnpm, bun, cargo install, docker, docker-compose, podman, gh pr checkout",
        "-f",
        "--force",
    ),
    ("docker, docker-compose, podman", "-a", "--all"),
    ("docker, docker-compose, podman", "-v", "--volume --volumes"),
    ("docker, podman", "-H", "--host"),
    ("gh", "-R", "--repo"),
    ("gh", "-y", "--yes --confirm"),
    ("gh api", "-X", "--method"),
    ("gh pr", "-d", "--delete-branch"),
    ("gh pr merge", "-s", "--squash"),
    ("gh pr merge", "-r", "--rebase"),
    ("gh pr merge", "-m", "--merge"),
    ("gh pr review", "-a", "--approve"),
    ("kubectl, oc, helm", "-A", "--all-namespaces"),
    ("kubectl, oc, helm", "-n", "--namespace"),
    ("kubectl, oc", "-f", "--filename"),
    ("helm upgrade", "-i", "--install"),
    ("pip, uv", "-U", "--upgrade"),
    ("pip, uv", "-i", "--index-url"),
    ("pip, uv", "-r", "--requirement --requirements"),
    ("pip", "-y", "--yes"),
    ("cargo", "-r", "--release"),
    ("cargo", "-p", "--package"),
];

/// Programs that take the start of a long flag for the whole.
const ABBREVIATING: &str = "aws curl gem git npm pip pnpm wget";
/// Flags that are whole, although longer ones begin with them.
const WHOLE: &str = "--all --data --force --include --prune --save --set-upstream --soft --tag \
    --tags --upgrade --user";

const OPEN_TO_ALL: &str = "a+rwx a=rwx ugo+rwx ugo=rwx u=rwx,g=rwx,o=rwx u+rwx,g+rwx,o+rwx";

/// Whether the program could take `flag` as short for `full`.
pub(in crate::programs) fn is_abbreviation(program: &str, flag: &str, full: &str) -> bool {
    flag.len() > 2
        && flag.starts_with("--")
        && full.starts_with(flag)
        && has(ABBREVIATING, program)
        && !has(WHOLE, flag)
}

pub(in crate::programs) fn usual_flags<'f>(command: &str, flag: &'f str) -> &'f str {
    let program = command.split(' ').next().unwrap_or_default();
    let is_spelling = |other: &str| other == flag || is_abbreviation(program, flag, other);
    let covers = |name: &str| {
        command
            .strip_prefix(name)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
    };
    FLAGS
        .iter()
        .find(|(commands, _, others)| {
            others.split(' ').any(is_spelling) && commands.split(", ").any(covers)
        })
        .map_or(flag, |(_, usual, _)| usual)
}

/// The value of a flag that is given by its usual name. An HTTP method may be in any case.
pub(in crate::programs) fn usual_value(command: &str, flag: &str, value: &str) -> String {
    match (command, flag) {
        ("gh api" | "curl", "-X") => value.to_uppercase(),
        _ => value.to_owned(),
    }
}

/// The operand's usual text, and a flag that its spelling implies.
pub(in crate::programs) fn usual_operand<'o>(
    command: &str,
    operand: &'o str,
) -> (&'o str, Option<&'static str>) {
    match command {
        "git push" => {
            let flag = [('+', "-f"), (':', "-d")]
                .into_iter()
                .find(|(sign, _)| operand.starts_with(*sign))
                .map(|(_, flag)| flag);
            let destination = operand
                .rsplit(':')
                .next()
                .unwrap_or(operand)
                .trim_start_matches('+');
            (
                destination
                    .strip_prefix("refs/heads/")
                    .unwrap_or(destination),
                flag,
            )
        }
        "chmod" if has(OPEN_TO_ALL, operand) => ("777", None),
        "chmod" if operand.len() > 3 && operand.bytes().all(|byte| byte.is_ascii_digit()) => {
            (operand.trim_start_matches('0'), None)
        }
        _ => (operand, None),
    }
}
