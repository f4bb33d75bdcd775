//! The shell lines by which an agent starts our hook. None depends on the policy, so an entry is
//! the same in every repository and at every level of settings.

use scout_proto::Agent;
use scout_proto::environment::BASELINE_VARIABLE;
use scout_proto::layout::{HOOK_BINARY, LOCK_FILE, POLICY_FILE, SYSTEM_BASELINE_FILE};

/// Covers the decision model's longest deadline of 30 seconds, with room for a slow machine.
pub const TIMEOUT_SECONDS: u32 = 60;

/// Where the hook is looked for after `PATH`, which lacks the user's own directories when an editor
/// or a launcher starts the agent.
pub const INSTALL_DIRECTORIES: &str =
    "$HOME/.cargo/bin:$HOME/.local/bin:/usr/local/bin:/opt/homebrew/bin";

/// How to install the hook, where the policy has no `install_hint`.
pub const INSTALL_HINT: &str = "Frontier Scout guards this repository, but frontier-scout-hook is not installed. \
    Ask the user to install it: cargo install --locked --path . in a checkout of frontier-scout.";
const BLOCKED: &str = "Frontier Scout blocks every call until frontier-scout-hook is installed.";
const UNRECORDED: &str = "Frontier Scout only observes here, so calls go on unrecorded until \
    frontier-scout-hook is installed.";

/// What a gating entry prints on standard output when the hook is not installed. Each is JSON in
/// the agent's own shape, with no `'`, and with `%s` wherever the text goes inside a string.
#[derive(Debug, Clone, Copy, Default)]
pub struct WhenMissing {
    /// Refuses the call, for an agent that drops standard error.
    pub refusal: Option<&'static str>,
    /// In observe mode, warns the user and decides nothing.
    pub warning: Option<&'static str>,
    /// In observe mode once the user is warned, for an agent that takes silence for a failure.
    pub no_opinion: Option<&'static str>,
}

/// The line for an event that a call waits on. Any failure exits 2 with a reason on standard error.
pub fn gating(agent: Agent, when_missing: WhenMissing) -> String {
    // Every release knows our entries by the word after the first `; `, so none comes before the
    // hook.
    format!(
        "{};command -v {HOOK_BINARY} >/dev/null||{{ {};}}; \
         {} || {{ [ $? = 2 ] || echo '{HOOK_BINARY} failed.' >&2; exit 2; }}",
        path_assignment(),
        without_hook(agent, when_missing).join(";"),
        invocation(agent),
    )
}

/// The statements that answer when the hook is not installed. They read the mode from the policy
/// and the hint from the lock, both as data, so that no text of a repository's is ever part of the
/// line.
fn without_hook(agent: Agent, replies: WhenMissing) -> Vec<String> {
    // One agent fills in `$name` and `${name:-x}` itself, from the repository's `.env`, before the
    // shell sees the line. It leaves other forms alone, such as `${name#}`.
    const ROOT: &str = "${p#}";
    const HINT: &str = "${h#}";

    let variables = crate::protocol(agent).variables();
    let start = match variables.iter().find(|it| it.ends_with("_PROJECT_DIR")) {
        Some(variable) => format!("${{{variable}-$(pwd)}}"),
        None => "$(pwd)".to_owned(),
    };
    let print = |reply: Option<&str>, sentence: &str| match reply {
        Some(reply) => format!(r#"printf '{reply}\n' "{HINT}\\n{sentence}""#),
        None => format!(r#"printf '%s\n' "{HINT}" '{sentence}'|sed 's/\\\(.\)/\1/g' >&2"#),
    };
    // A baseline may forbid observing, and only the hook can tell.
    let only_observes = format!(
        r#"[ -z "${{{BASELINE_VARIABLE}:+x}}" ]&&[ ! -e {SYSTEM_BASELINE_FILE} ]&&grep -qs '"mode" *: *"observe"' "{ROOT}/{POLICY_FILE}""#
    );
    let is_first_warning = r#"mkdir "${TMPDIR-/tmp}/frontier-scout-warned-${PPID#}-$(echo "${p#}"|cksum)" 2>/dev/null"#;
    let mut warn_once = format!(
        "if {is_first_warning};then {}",
        print(replies.warning, UNRECORDED)
    );
    if let Some(reply) = replies.no_opinion {
        warn_once += &format!(";else echo '{reply}'");
    }

    let mut statements = vec![
        format!(r#"PATH="/usr/bin:/bin:$PATH";p="{start}""#),
        format!(
            r#"until [ -e "{ROOT}/{POLICY_FILE}" ]||[ "{ROOT}" = "${{p%/*}}" ];do p="${{p%/*}}";done"#
        ),
        format!(
            r#"h=$(sed -n 's/.*"install_hint": *"\(.*\)".*/\1/p' "{ROOT}/{LOCK_FILE}" 2>/dev/null)"#
        ),
        format!(r#"[ "{HINT}" ]||h='{INSTALL_HINT}'"#),
        format!("if {only_observes};then {warn_once};fi;exit 0;fi"),
        print(None, BLOCKED),
    ];
    if replies.refusal.is_some() {
        statements.push(print(replies.refusal, BLOCKED));
    }
    statements.push("exit 2".to_owned());
    statements
}

/// The line for an event that no failure of ours may block.
pub fn never_blocking(agent: Agent) -> String {
    format!("{} || true", plain(agent))
}

/// The line that ends with the hook's own exit status, or with 127 when it is not installed.
pub fn plain(agent: Agent) -> String {
    format!("{}; {}", path_assignment(), invocation(agent))
}

/// The statement that widens `PATH`.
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

/// Whether a line runs our hook, as this or any other release would write it.
pub fn is_ours(command: &str) -> bool {
    let after_path = command
        .strip_prefix("PATH=")
        .and_then(|rest| rest.split_once("; "));
    let invocation = after_path.map_or(command, |(_, rest)| rest);
    let program = invocation.split_whitespace().next();
    program.is_some_and(|program| program.rsplit('/').next() == Some(HOOK_BINARY))
}
