//! The shell lines by which an agent starts our hook. None depends on the policy, so an entry is the
//! same in every repository and at every level of settings.

use scout_proto::Agent;
use scout_proto::layout::HOOK_BINARY;

/// Covers the decision model's longest deadline of 30 seconds, with room for a slow machine.
pub const TIMEOUT_SECONDS: u32 = 60;

/// Where the hook is looked for after `PATH`, which lacks the user's own directories when an editor
/// or a launcher starts the agent.
pub const INSTALL_DIRECTORIES: &str =
    "$HOME/.cargo/bin:$HOME/.local/bin:/usr/local/bin:/opt/homebrew/bin";

const INSTALL_HINT: &str = "Frontier Scout guards this repository, but frontier-scout-hook is not installed. \
    Ask the user to install it: cargo install --locked --path . in a checkout of frontier-scout.";

/// What a gating entry prints on standard output when the hook is not installed. Each is JSON in the
/// agent's own shape, with no `'`, and with `%s` wherever the text goes inside a string.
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
pub fn gating(agent: Agent, _when_missing: WhenMissing) -> String {
    let run = plain(agent);
    format!("{run} || {{ [ $? = 127 ] && echo '{INSTALL_HINT}' >&2; exit 2; }}")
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
