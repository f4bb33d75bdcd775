//! The lines by which an agent starts our hook. None depends on the policy or the system, so an
//! entry is the same in every repository, at every level of settings and on every machine.
//!
//! An agent gives the line to a POSIX shell or, on Windows, maybe to PowerShell. So each line has a
//! half for either: `OPENER sh-half #>; powershell-half`. PowerShell takes the first half for a
//! comment, and a POSIX shell the second.

use scout_proto::Agent;
use scout_proto::environment::BASELINE_VARIABLE;
use scout_proto::layout::{
    HOOK_BINARY, LOCK_FILE, POLICY_FILE, UNIX_BASELINE_FILE, WINDOWS_BASELINE_FILE,
};

/// Covers the decision model's longest deadline of 30 seconds, with room for a slow machine.
pub const TIMEOUT_SECONDS: u32 = 60;

/// Where the hook is looked for after `PATH`, which lacks the user's own directories when an editor
/// or a launcher starts the agent. On Windows, every program gets the user's `PATH`.
pub const INSTALL_DIRECTORIES: &str =
    "$HOME/.cargo/bin:$HOME/.local/bin:/usr/local/bin:/opt/homebrew/bin";

/// A harmless statement in both languages. In PowerShell the backslash escapes nothing, so `<#`
/// lies outside the quotes and opens a comment.
const OPENER: &str = r"set \'' <#';";
/// How to install the hook, where the policy has no `install_hint`.
const INSTALL_HINT: &str = "Ask the user to cargo install frontier-scout from a checkout.";
const MISSING: &str = "frontier-scout-hook is not installed";
const OBSERVE_MODE: &str = r#"'"mode" *: *"observe"'"#;

/// What a gating entry prints on standard output when the hook is not installed. Each is JSON in
/// the agent's own shape, with no `'`, and with `"%s"` where the text goes.
#[derive(Debug, Clone, Copy, Default)]
pub struct WhenMissing {
    /// Refuses the call, for an agent that drops standard error or shows our whole line before it.
    pub refusal: Option<&'static str>,
    /// Whether the agent drops standard error. Only then does PowerShell print `refusal` too.
    pub drops_stderr: bool,
    /// In observe mode, warns the user and decides nothing.
    pub warning: Option<&'static str>,
    /// In observe mode once the user is warned, for an agent that takes silence for a failure.
    pub no_opinion: Option<&'static str>,
    /// Whether the agent fills in `$name` itself, from the repository's `.env`, before the shell
    /// sees the line.
    pub fills_in_variables: bool,
}

impl WhenMissing {
    /// A variable of the line's own. An agent leaves `${name#}` alone, and both shells can read it.
    fn variable(self, name: &str) -> String {
        if self.fills_in_variables {
            format!("${{{name}#}}")
        } else {
            format!("${name}")
        }
    }
}

/// The line for an event that a call waits on. Any failure exits 2 with a reason on standard error.
///
/// Without the hook, it reads the mode from the policy and the hint from the lock. Both are data,
/// so no text of a repository's is ever part of the line.
pub fn gating(agent: Agent, when_missing: WhenMissing) -> String {
    for_either_shell(
        &gating_in_sh(agent, when_missing),
        &gating_in_powershell(agent, when_missing),
    )
}

fn gating_in_sh(agent: Agent, replies: WhenMissing) -> String {
    let (run, hint) = (invocation(agent), replies.variable("h"));
    let print = |reply: &str, ending: &str| {
        let reply = reply.replace("%s", &format!(r"%s\\n{MISSING}{ending}"));
        format!(r#"printf '{reply}\n' "{hint}""#)
    };
    let mut statements = vec![
        format!(
            "hash {HOOK_BINARY} 2>&-&&{{ {run}&&exit;[ $? = 2 ]||echo Hook failed>&2;exit 2;}}"
        ),
        r#"PATH="/usr/bin:/bin:$PATH""#.to_owned(),
    ];
    let variables = crate::protocol(agent).variables();
    if let Some(start) = variables.iter().find(|it| it.ends_with("_PROJECT_DIR")) {
        statements.push(format!(r#"cd "${{{start}-.}}""#));
    }
    // A baseline may forbid observing, and only the hook can tell.
    let only_observes = format!(
        r#"[ -z "${{{BASELINE_VARIABLE}:+x}}" -a ! -e {UNIX_BASELINE_FILE} -a ! -e {WINDOWS_BASELINE_FILE} ]&&grep -qs {OBSERVE_MODE} {POLICY_FILE}"#
    );
    let warn_once = replies.warning.map_or(String::new(), |warning| {
        let later = replies.no_opinion.map(|reply| format!("||echo '{reply}'"));
        format!(
            r#"mkdir "${{TMPDIR-/tmp}}/scout-warned-{}" 2>&-&&{}{};"#,
            replies.variable("PPID"),
            print(warning, ", so calls go unrecorded."),
            later.unwrap_or_default()
        )
    });
    statements.extend([
        format!("while [ ! -e {LOCK_FILE} -a ! . -ef .. ]&&cd ..;do :;done"),
        format!(r#"h=$(sed -n 's/.*"install_hint": *"\(.*\)".*/\1/p' {LOCK_FILE} 2>&-)"#),
        format!(r#"[ "{hint}" ]||h='{INSTALL_HINT}'"#),
        format!("{only_observes}&&{{ {warn_once}exit 0;}}"),
        format!(r#"printf '%s\n{MISSING}.\n' "{hint}"|sed 's/\\\(.\)/\1/g'>&2"#),
    ]);
    statements.extend(replies.refusal.map(|refusal| print(refusal, ".")));
    statements.push("exit 2".to_owned());
    statements.join(";")
}

fn gating_in_powershell(agent: Agent, replies: WhenMissing) -> String {
    let (run, text) = (invocation(agent), replies.variable("h"));
    let no_opinion = replies.no_opinion.map(|reply| format!("'{reply}';"));
    let refusal = replies.refusal.filter(|_| replies.drops_stderr);
    let refusal = refusal.map(|reply| {
        let filled = reply.replace(r#""%s""#, &format!("'+(ConvertTo-Json {text})+'"));
        format!(";'{filled}'")
    });
    let without_hook = [
        format!("1..30|%{{if(!(Test-Path {LOCK_FILE})){{cd ..}}}}"),
        format!(
            "if(!(gi env:{BASELINE_VARIABLE},{WINDOWS_BASELINE_FILE} -ea 0)-and\
            (gc {POLICY_FILE} -ea 0)-cmatch{OBSERVE_MODE}){{{}exit 0}}",
            no_opinion.unwrap_or_default()
        ),
        format!(
            r#"{text}="$((gc {LOCK_FILE} -ea 0|ConvertFrom-Json).install_hint)`n{MISSING}."{}"#,
            refusal.unwrap_or_default()
        ),
    ];
    format!(
        "if(gcm {HOOK_BINARY} -ea 0){{{run};if($?){{exit}}{text}='Blocked.'}}else{{{}}}\
        [Console]::Error.WriteLine({text});exit 2",
        without_hook.join(";")
    )
}

/// The line for an event that no failure of ours may block.
pub fn never_blocking(agent: Agent) -> String {
    let run = format!("{};exit 0", invocation(agent));
    for_either_shell(&run, &run)
}

/// The line that ends with the hook's own exit status, and never with 2 when it is not installed.
pub fn plain(agent: Agent) -> String {
    let run = invocation(agent);
    for_either_shell(&run, &format!("{run};exit $LASTEXITCODE"))
}

fn for_either_shell(sh: &str, powershell: &str) -> String {
    format!("{OPENER}{};{sh} #>;{powershell}", path_assignment())
}

/// The statement of sh that widens `PATH`.
pub fn path_assignment() -> String {
    format!("PATH=\"$PATH:{INSTALL_DIRECTORIES}\"")
}

fn invocation(agent: Agent) -> String {
    if agent == Agent::default() {
        HOOK_BINARY.to_owned()
    } else {
        format!("{HOOK_BINARY} --agent {}", agent.name())
    }
}

/// Whether a line runs our hook, as this or an earlier release would write it.
pub fn is_ours(command: &str) -> bool {
    if command.starts_with(OPENER) {
        return command.contains(HOOK_BINARY);
    }
    let after_path = command
        .strip_prefix("PATH=")
        .and_then(|rest| rest.split_once("; "));
    let invocation = after_path.map_or(command, |(_, rest)| rest);
    let program = invocation.split_whitespace().next();
    program.is_some_and(|program| program.rsplit('/').next() == Some(HOOK_BINARY))
}

/// Whether a file, of JSON or JavaScript, holds lines of 3.0.0 or 3.1.0. Those need a POSIX shell.
pub fn has_earlier_lines(text: &str) -> bool {
    text.contains(&format!(r#"{INSTALL_DIRECTORIES}\"; {HOOK_BINARY}"#))
}
