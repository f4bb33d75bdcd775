//! Different spellings of one program, subcommand, flag or operand.

use crate::list::has;

/// A parent, the usual name, and its other names.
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
    ("cargo", "build", "b"),
    ("cargo", "check", "c"),
    ("cargo", "run", "r"),
    ("cargo", "test", "t"),
    ("git", "add", "stage"),
    ("helm", "uninstall", "del delete un"),
    ("mise", "exec", "x"),
    ("npm", "exec", "x"),
    ("npm", "install", "add i in ins inst"),
    ("npm", "publish", "pu pub publ publi publis"),
    ("npm", "run", "run-script rum urn"),
    ("npm", "test", "t tst"),
    ("npm", "uninstall", "r remove rm un unlink"),
    ("bun", "remove", "rm"),
    ("yarn", "remove", "rm"),
    ("pnpm", "install", "i"),
    ("pnpm", "remove", "rm un uninstall"),
];

/// Commands, the usual flags, and the spellings that mean all of them.
const FLAGS: &[(&str, &str, &str)] = &[
    ("rm, cp, git rm", "-r", "-R --recursive"),
    ("chmod, chown, chgrp", "-R", "--recursive"),
    (
        "rm, cp, mv, ln, git add, git branch, git checkout, git clean, git push, git rm, git tag, git worktree remove",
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
    ("npm install, npm uninstall, pnpm add", "-g", "--global"),
    (
        "docker rm, docker rmi, docker system prune, docker volume prune, docker volume rm",
        "-f",
        "--force",
    ),
    ("docker system prune, docker image prune", "-a", "--all"),
    (
        "docker compose down, docker-compose down",
        "-v",
        "--volumes",
    ),
    ("kubectl delete", "-A", "--all-namespaces"),
];

const OPEN_TO_ALL: &str = "a+rwx a=rwx ugo+rwx ugo=rwx u=rwx,g=rwx,o=rwx u+rwx,g+rwx,o+rwx";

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
    NAMES
        .iter()
        .find(|(of, _, others)| has(others, name) && *of == parent)
        .map_or(name, |(_, usual, _)| usual)
}

pub(in crate::programs) fn usual_flags<'f>(command: &str, flag: &'f str) -> &'f str {
    let applies = |(commands, _, others): &&(&str, &str, &str)| {
        has(others, flag) && commands.split(", ").any(|name| name == command)
    };
    FLAGS
        .iter()
        .find(applies)
        .map_or(flag, |(_, usual, _)| usual)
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
