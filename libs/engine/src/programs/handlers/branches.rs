//! Follows which branch is checked out as a command goes on.

use crate::Push;
use crate::judge::{BranchSwitch, Judge};
use crate::list::has;
use crate::programs::Role;
use crate::programs::run::{Run, RunContext};
use scout_repo::Checkout;

/// The flags of `git switch` and `git checkout` that leave the first operand as the new branch.
const PLAIN_FLAGS: &str = "-b -c -q --create --no-track --quiet";
const CREATING_FLAGS: &str = "-b -c --create";
/// Commands that may switch branches or change where one is pushed, in ways that are not followed.
const UNFOLLOWED: [&str; 9] = [
    "gh co",
    "gh issue develop",
    "gh pr checkout",
    "gh pr co",
    "gh pr merge",
    "git bisect",
    "git remote add",
    "git remote rename",
    "git stash branch",
];

/// Notes a command that may change the current branch.
pub(super) fn note_switch(context: &mut RunContext, run: &Run) {
    let Some(switch) = switch_of(run) else {
        return;
    };
    let progress = &mut context.judge.progress;
    progress.branches.are_unknown |= progress.concurrent || progress.branches.is_pushed_upstream;
    progress.branches.switches.push(switch);
    // The stages of a pipeline run at once, so the push may come second.
    if progress.branches.is_pushed_upstream {
        let push = Push {
            remote: None,
            branch: None,
            is_plain: false,
        };
        super::push::record(context.judge, push, run.site.span);
    }
}

fn switch_of(run: &Run) -> Option<BranchSwitch> {
    let line = run.line;
    if !has("git gh", line.family()) {
        return None;
    }
    let operands = line.operands.len();
    let may_switch = match line.name.as_str() {
        "git checkout"
            if line
                .operands
                .last()
                .is_some_and(|path| path.after_separator) =>
        {
            false
        }
        "git checkout" | "git switch" => {
            return Some(plain_switch(run).unwrap_or(BranchSwitch::Unknown));
        }
        "git branch" => line.has_flag("-m -M -u --move --set-upstream-to"),
        "git fetch" | "git pull" => line.flags.iter().any(|it| it.name.starts_with("--set")),
        "git rebase" => operands > 1 || line.has_flag("--root"),
        "git symbolic-ref" => operands > 1,
        name => {
            let first_operand = line
                .operands
                .first()
                .map_or("", |operand| &operand.argument.text);
            let spelt = format!("{name} {first_operand}");
            // A subcommand with no row may be an alias.
            let may_be_alias =
                line.family() == "git" && line.subcommands == 1 && line.program.is_missing();
            may_be_alias || UNFOLLOWED.iter().any(|command| spelt.starts_with(command))
        }
    };
    may_switch.then_some(BranchSwitch::Unknown)
}

/// Whether `git checkout NAME` switches branch. It does even where a file has that name too.
pub(crate) fn only_switches(run: &Run) -> bool {
    let has_separator = || run.line.words.iter().any(|word| word.text == "--");
    run.line.name == "git checkout" && !has_separator() && plain_switch(run).is_some()
}

fn plain_switch(run: &Run) -> Option<BranchSwitch> {
    let line = run.line;
    let own_flags = || line.flags.iter().filter(|flag| flag.level > 0);
    if line.unsure.is_some()
        || !own_flags().all(|flag| has(PLAIN_FLAGS, &flag.name) && flag.value.is_none())
    {
        return None;
    }
    let checkout = checkout_of(run)?;
    let branch = line.operands.first()?.argument.exact()?;
    let creates = own_flags().any(|flag| has(CREATING_FLAGS, &flag.name));
    // `git checkout NAME` restores a file where there is no such branch.
    let is_branch = creates || (line.operands.len() == 1 && checkout.has_branch(branch));
    (is_branch && is_branch_name(branch)).then(|| BranchSwitch::To {
        git_dir: checkout.git_dir,
        branch: branch.to_owned(),
    })
}

/// Whether the word is a name, and not one of git's ways to compute a branch or a commit.
pub(super) fn is_branch_name(word: &str) -> bool {
    !matches!(word, "" | "-" | "@" | "HEAD")
        && !word.contains(['*', '^', '~', '{', ':'])
        && !word.contains("..")
}

/// The checkout that a git command works in, unless a flag may point it elsewhere or change its
/// settings.
pub(super) fn checkout_of(run: &Run) -> Option<Checkout> {
    let mut global_flags = run.line.flags.iter().filter(|flag| flag.level == 0);
    if !global_flags.all(|flag| matches!(flag.role, Some(Role::Switch | Role::Directory))) {
        return None;
    }
    Checkout::discover(&run.site.directory?.real).ok()
}

/// The branches that may be checked out when this command runs. None where it could be any.
pub(super) fn current_branches(
    judge: &Judge,
    checkout: &Checkout,
    run: &Run,
) -> Option<Vec<String>> {
    let known = &judge.progress.branches;
    if known.are_unknown || judge.progress.concurrent {
        return None;
    }
    let is_here = |at: &usize| matches!(known.switches.get(*at), Some(BranchSwitch::To { git_dir, .. }) if *git_dir == checkout.git_dir);
    let sure_switch = run.site.state.sure_switch.filter(is_here);
    let mut branches = Vec::new();
    if sure_switch.is_none() {
        branches.push(checkout.head().branch?);
    }
    for switch in known.switches.iter().skip(sure_switch.unwrap_or(0)) {
        match switch {
            BranchSwitch::To { git_dir, branch } if *git_dir == checkout.git_dir => {
                branches.push(branch.clone())
            }
            BranchSwitch::To { .. } => {}
            BranchSwitch::Unknown => return None,
        }
    }
    Some(branches)
}
