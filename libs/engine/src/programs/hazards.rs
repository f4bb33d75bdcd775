//! What listing a command would let the agent do.

use super::tables;
use super::tables::runners;
use crate::judge::limits;
use crate::judge::rules::Pattern;
use crate::list::has;
use crate::programs::{CommandLine, Handler, Role, Trust};
use crate::values::Argument;
use Hazard::*;

/// A reason never to list or remember a command lightly.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Hazard {
    RunsAnything,
    /// Pushes, publishes, deploys or posts.
    Publishes,
    UsesNetwork,
    Destroys,
    RevealsSecrets,
}

/// A pattern has the hazard if it covers a command that begins with the parent and one of the
/// names.
const HAZARDS: &[(Hazard, &str, &str)] = &[
    (
        RunsAnything,
        "",
        "at batch claude codex crontab eval expect gdb lldb open screen source . tmux vi vim \
        nvim emacs xdg-open",
    ),
    (
        RunsAnything,
        "git",
        "bisect config difftool filter-branch rebase submodule",
    ),
    (RunsAnything, "docker", "build compose exec run"),
    (RunsAnything, "podman", "build compose exec run"),
    (RunsAnything, "kubectl", "debug exec run"),
    (RunsAnything, "go", "generate run"),
    (RunsAnything, "cargo", "install"),
    (RunsAnything, "gh", "alias extension"),
    (RunsAnything, "npm", "create init install"),
    (RunsAnything, "pnpm", "add create"),
    (RunsAnything, "yarn", "add create"),
    (RunsAnything, "bun", "add create"),
    (RunsAnything, "pip", "install"),
    (RunsAnything, "brew", "install"),
    (
        Publishes,
        "",
        "ansible-playbook firebase fly flyctl heroku netlify pulumi serverless twine vercel \
        wrangler",
    ),
    (Publishes, "git", "push send-email send-pack"),
    (Publishes, "gh", "gist"),
    (
        Publishes,
        "gh pr",
        "close comment create edit merge ready reopen review",
    ),
    (
        Publishes,
        "gh issue",
        "close comment create delete edit reopen",
    ),
    (Publishes, "gh release", "create delete edit upload"),
    (
        Publishes,
        "gh repo",
        "archive create delete edit fork rename",
    ),
    (Publishes, "gh run", "cancel delete rerun"),
    (Publishes, "gh workflow", "disable enable run"),
    (
        Publishes,
        "gh project",
        "create delete item-add item-create item-delete item-edit",
    ),
    (Publishes, "gh label", "create delete edit"),
    (Publishes, "npm", "publish unpublish"),
    (Publishes, "pnpm", "publish"),
    (Publishes, "yarn", "publish"),
    (Publishes, "bun", "publish"),
    (Publishes, "cargo", "publish yank"),
    (Publishes, "uv", "publish"),
    (Publishes, "poetry", "publish"),
    (Publishes, "docker", "push"),
    (
        Publishes,
        "kubectl",
        "apply create edit patch replace rollout scale",
    ),
    (Publishes, "helm", "install rollback upgrade"),
    (Publishes, "terraform", "apply import"),
    (
        UsesNetwork,
        "",
        "aws az curl dig ftp gcloud gsutil host http https mongosh mysql nc ncat nslookup openssl \
        ping psql rclone redis-cli rsync scp sftp socat ssh telnet wget xh",
    ),
    (UsesNetwork, "gh", "api"),
    (UsesNetwork, "git", "clone ls-remote remote"),
    (
        Destroys,
        "",
        "chgrp chmod chown dd diskutil dropdb fdisk halt kill killall launchctl mkfs mv pkill \
        poweroff reboot rm rmdir shred shutdown systemctl trash truncate unlink",
    ),
    (
        Destroys,
        "git",
        "branch checkout clean gc prune reflog reset restore rm stash tag update-ref worktree",
    ),
    (
        Destroys,
        "docker",
        "container image kill network rm rmi stop system volume",
    ),
    (Destroys, "kubectl", "delete drain"),
    (Destroys, "helm", "uninstall"),
    (Destroys, "terraform", "destroy state"),
    (
        RevealsSecrets,
        "",
        "doppler gpg op pass printenv security sops vault",
    ),
    (RevealsSecrets, "gh", "auth secret"),
    (RevealsSecrets, "git", "credential"),
];

/// Forms of a hazardous command that are narrow enough to be safe.
const TAME: &[&str] = &[
    "git checkout -b",
    "git rebase",
    "go generate ./...",
    "git stash list",
    "git stash show",
    "git worktree list",
    "gh auth status",
];

/// The worst that the agent could do if this pattern were in `allowed_shell_commands`.
pub fn hazard_of(pattern: &str) -> Option<Hazard> {
    certain_hazard_of(pattern)
        .or_else(|| runners::is_general_runner(pattern).then_some(RunsAnything))
}

/// The hazard of a pattern, leaving out task runners and clients such as `make` and `sqlplus`,
/// which a team may list whole with good reason.
pub(crate) fn certain_hazard_of(pattern: &str) -> Option<Hazard> {
    hazard_of_words(
        &Argument::all(&Pattern::words(pattern).filter(|_| !TAME.contains(&pattern))?),
        0,
    )
}

/// Whether a program of this name runs shell text, or runs a command as another user.
pub fn starts_shell_or_gains_privileges(name: &str) -> bool {
    tables::find("", name).handler == Some(Handler::Shell)
        || has("eval trap", name)
        || has(runners::PRIVILEGED, name)
}

/// Whether a pattern hands a file to a program, as `node a.js` does, so that its words do not say
/// what runs.
pub(crate) fn names_script(pattern: &str) -> bool {
    let Some(words) = Pattern::words(pattern) else {
        return true;
    };
    let is_interpreter = |word: &str| {
        let name = runners::program_name(word);
        tables::find("", tables::usual_name("", &name)).handler == Some(Handler::Interpreter)
    };
    let mut after_interpreter = words
        .iter()
        .skip_while(|word| !is_interpreter(word))
        .skip(1);
    after_interpreter.next().is_some_and(|word| word != "-m")
        || words.iter().skip(1).any(|word| word.contains(['.', '/']))
}

fn hazard_of_words(words: &[Argument], depth: usize) -> Option<Hazard> {
    let line = CommandLine::of(words);
    if line.nested.is_some() {
        let is_privileged = has(runners::PRIVILEGED, line.family()) || depth >= limits::NESTING;
        return if is_privileged {
            Some(RunsAnything)
        } else {
            hazard_of_words(line.nested_words(), depth + 1)
        };
    }
    let takes_code = matches!(
        line.program.handler,
        Some(Handler::Interpreter | Handler::Shell | Handler::JoinsScript)
    );
    let names_script = !line.operands.is_empty()
        && line
            .operands
            .iter()
            .all(|operand| operand.argument.text != "-");
    if (takes_code && !names_script) || line.program.operands.contains(&Role::Command) {
        return Some(RunsAnything);
    }
    let spelt: Vec<_> = line
        .name
        .split(' ')
        .chain(line.operands.iter().map(|it| it.argument.text.as_str()))
        .collect();
    let found = HAZARDS.iter().find(|(_, parent, names)| {
        let parents: Vec<_> = parent.split_whitespace().collect();
        parents
            .iter()
            .zip(&spelt)
            .all(|(parent, word)| parent == word)
            && spelt.get(parents.len()).is_none_or(|word| has(names, word))
    });
    found.map(|(hazard, ..)| *hazard)
}

/// Whether a command's safety rests on its arguments, so that a native allow rule would let through
/// what the hook stops. A test runner's flags do not count: it can run any code that the agent
/// writes without them.
pub fn judges_arguments(pattern: &str) -> bool {
    let Some(words) = Pattern::words(pattern) else {
        return true;
    };
    let words = Argument::all(&words);
    let outer = CommandLine::of(&words);
    let line = if outer.nested.is_some() {
        CommandLine::of(outer.nested_words())
    } else {
        outer
    };
    let program = line.program;
    let is_judged = |role: &Role| {
        !matches!(
            role,
            Role::Switch | Role::Attached | Role::Text | Role::Mention | Role::Remote
        )
    };
    let has_risky_flags = || line.family() == "git" || certain_hazard_of(pattern).is_some();
    program.trust == Trust::Known
        || program.handler.is_some()
        || super::unusual::has_subcommands(&line.name)
        || program.operands.iter().any(is_judged)
        || (program.flags.iter().any(|(role, _)| is_judged(role)) && has_risky_flags())
}
