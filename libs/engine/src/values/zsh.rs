//! The variables and functions that mean something to zsh. A test compares these lists with a real
//! zsh's.

use crate::list::has;

/// zsh evaluates their values as arithmetic, when they are assigned or when it next needs them.
const ARITHMETIC: &str = "BAUD COLUMNS DIRSTACKSIZE EGID ERRNO EUID FUNCNEST GID HISTSIZE \
    KEYTIMEOUT LINES LISTMAX LOGCHECK MAILCHECK OPTIND PERIOD RANDOM REPORTMEMORY REPORTTIME \
    SAVEHIST SECONDS SHLVL TMOUT TRY_BLOCK_ERROR TRY_BLOCK_INTERRUPT UID ZLE_RPROMPT_INDENT";

/// Assigning one changes what zsh runs, where `popd` leads, or a file.
const STEERING: &str = "HISTCHARS KEYBOARD_HACK MAILPATH MODULE_PATH chpwd_functions dirstack \
    dis_aliases dis_functions dis_galiases dis_saliases fignore mailpath manpath mapfile \
    periodic_functions precmd_functions preexec_functions zsh_directory_name_functions \
    zshaddhistory_functions zshexit_functions";

/// The shell keeps a number of its own in these, whatever is assigned.
const COUNTERS: &str = "ARGC EPOCHREALTIME EPOCHSECONDS PIPESTATUS TTYIDLE pipestatus status";

/// The shell overwrites these, as `=~` does `MATCH`, or ties them to another name, or refuses the
/// assignment.
const OVERWRITTEN: &str = "COPROC COPROC_PID MANPATH MATCH MBEGIN MEND OPTARG PROMPT PROMPT2 \
    PROMPT3 PSVAR REPLY RPROMPT RPROMPT2 RPS1 RPS2 SPROMPT USERNAME WATCH WORDCHARS _ builtins \
    dis_builtins dis_functions_source dis_patchars dis_reswords epochtime errnos funcfiletrace \
    funcsourcetrace funcstack functions_source functrace history historywords jobdirs jobstates \
    jobtexts keymaps langinfo match mbegin mend modules parameters patchars prompt psvar reply \
    reswords sysparams termcap terminfo userdirs usergroups watch widgets zsh_eval_context \
    zsh_scheduled_events";

/// The shell calls these by itself, between any two commands.
const HOOKS: &str = "chpwd command_not_found_handle command_not_found_handler periodic precmd \
    preexec zsh_directory_name zshaddhistory zshexit";

/// What the shell does with a variable besides storing it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Special {
    Arithmetic,
    Steering,
    Counter,
    Overwritten,
}

pub(crate) fn special(name: &str) -> Option<Special> {
    let lists = [
        (ARITHMETIC, Special::Arithmetic),
        (STEERING, Special::Steering),
        (COUNTERS, Special::Counter),
        (OVERWRITTEN, Special::Overwritten),
    ];
    let (_, kind) = lists.into_iter().find(|(names, _)| has(names, name))?;
    Some(kind)
}

pub(crate) fn is_hook_function(name: &str) -> bool {
    has(HOOKS, name) || name.starts_with("TRAP")
}

#[cfg(test)]
mod tests {
    use super::{Special, special};
    use crate::programs::variables::steers_shell;
    use crate::syntax::is_name;
    use std::process::Command;

    const LIST_PARAMETERS: &str = "
        for module in parameter zleparameter datetime mapfile system langinfo terminfo termcap watch sched; do
            zmodload zsh/$module
        done
        for name in ${(k)parameters}; do print -r -- $name $parameters[$name]; done";

    #[test]
    #[ignore = "needs zsh"]
    fn every_parameter_that_a_real_zsh_treats_specially_is_classed() {
        let mut zsh = Command::new("zsh");
        let output = zsh.args(["-f", "-c", LIST_PARAMETERS]).env_clear().output();
        let listing = String::from_utf8(output.expect("this test needs zsh").stdout).unwrap();
        assert!(listing.contains("COLUMNS integer"), "{listing}");
        let is_missed = |line: &&str| {
            let (name, kind) = line.split_once(' ').unwrap();
            if !is_name(name) || steers_shell(name) {
                return false;
            }
            let is_number = kind.starts_with("integer") || kind.starts_with("float");
            if is_number && !kind.contains("readonly") {
                return special(name) != Some(Special::Arithmetic);
            }
            (kind.contains("special") || kind.contains("tied")) && special(name).is_none()
        };
        assert_eq!(
            listing.lines().filter(is_missed).collect::<Vec<_>>(),
            [""; 0]
        );
    }
}
