//! A tool call in terms that hold for any agent, and the answer to it.

use serde::{Deserialize, Serialize};

/// Ordered by strictness, so that combining decisions is taking the greatest.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    schemars::JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Decision {
    /// The call runs unprompted.
    Allow,
    /// A person decides.
    Ask,
    /// The call is refused.
    Deny,
}

impl Decision {
    /// The decision as it is stored and shown.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Allow => "allow",
            Self::Ask => "ask",
            Self::Deny => "deny",
        }
    }
}

/// Whether a person has approved a call, given that it then runs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Approval {
    /// It cannot run without a yes at our prompt.
    Prompted,
    /// A yes at an earlier prompt covers it.
    Granted,
    /// A person gave it a pass.
    Passed,
    /// It needed no approval, or may have run without one.
    NotEstablished,
}

impl Approval {
    /// Whether a person approved, in any of the three ways.
    pub fn is_established(self) -> bool {
        self != Self::NotEstablished
    }
}

/// The name by which a policy's tool lists mean the shell.
pub const SHELL_TOOL: &str = "Bash";
/// The name by which they mean PowerShell alone. [`SHELL_TOOL`] means it too.
pub const POWERSHELL_TOOL: &str = "PowerShell";
/// The name by which a policy's tool lists mean the tool that gets a page by its URL.
pub const FETCH_TOOL: &str = "WebFetch";
/// The name by which they mean reading a file.
pub const READ_TOOL: &str = "Read";
/// The name by which they mean writing one.
pub const WRITE_TOOL: &str = "Write";
/// The tool name that the daemon always denies, in any mode and without a receipt, so that `doctor`
/// can prove that the hook works.
pub const PROBE_TOOL: &str = "FrontierScoutProbe";
/// The reason given with that denial.
pub const PROBE_REASON: &str = "Frontier Scout is guarding this repository.";

/// One use of a tool.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Call {
    /// The agent's own name for the tool, which the policy's tool lists match.
    pub tool: String,
    /// The other names by which a policy may mean this tool, such as `Bash` for any agent's shell.
    pub aliases: &'static [&'static str],
    /// For an MCP tool that the agent spells in its own way, each `mcp__SERVER__TOOL` that it could
    /// be.
    pub mcp_names: Vec<String>,
    /// The main thing that it does.
    pub action: Action,
    /// What else it does, such as writing the other files of a patch.
    pub further_actions: Vec<Action>,
    /// The agent asks to run it outside its own sandbox.
    pub leaves_sandbox: bool,
    /// The tool's input as the agent sent it, which holds all the text that it writes or sends.
    pub input: String,
    /// What a tool that searches files' contents looks for, if it tells.
    pub query: Option<Query>,
}

/// What a search tool looks for, and what it prints.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Query {
    /// Whether it prints the lines that match, and not only names or counts.
    pub prints_lines: bool,
    /// None if any line may match.
    pub pattern: Option<String>,
    /// The pattern is no regular expression.
    pub is_plain_text: bool,
    /// Capital and small letters are the same to it.
    pub ignores_case: bool,
    /// A match may go over the end of a line.
    pub spans_lines: bool,
    /// The only kind of file that it opens, by ripgrep's name for it.
    pub file_type: Option<String>,
    /// It leaves out what git ignores, unless its glob picks that.
    pub skips_ignored: bool,
}

impl Call {
    /// A call that stays inside the agent's sandbox, if there is one.
    pub fn new(tool: impl Into<String>, action: Action) -> Self {
        Self {
            tool: tool.into(),
            aliases: &[],
            mcp_names: Vec::new(),
            action,
            further_actions: Vec::new(),
            leaves_sandbox: false,
            input: String::new(),
            query: None,
        }
    }

    /// The same call, with the input that it was made from.
    pub fn with_input(self, input: &str) -> Self {
        let input = input.to_owned();
        Self { input, ..self }
    }

    /// A call that runs a shell command in the working directory.
    pub fn shell(command: impl Into<String>) -> Self {
        Self::new(SHELL_TOOL, Action::shell(command.into()))
    }

    /// A call that runs a PowerShell command in the working directory.
    pub fn powershell(command: impl Into<String>) -> Self {
        Self {
            aliases: &[SHELL_TOOL],
            ..Self::new(POWERSHELL_TOOL, Action::powershell(command.into()))
        }
    }

    /// Every name by which a policy may mean the tool, the agent's own first.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        std::iter::once(self.tool.as_str())
            .chain(self.aliases.iter().copied())
            .chain(self.mcp_names.iter().map(String::as_str))
    }

    /// All that the call does, the main action first.
    pub fn actions(&self) -> impl Iterator<Item = &Action> {
        std::iter::once(&self.action).chain(&self.further_actions)
    }
}

/// One thing that a call does. Paths are as the agent spelt them:
/// they may be relative, or hold `~` or `..`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Action {
    /// Runs a shell command.
    Shell {
        /// Its text.
        command: String,
        /// Where it runs, if not in the working directory.
        directory: Option<String>,
        /// The language that it is written in.
        dialect: Dialect,
    },
    /// Reads a file.
    Read {
        /// The file.
        path: String,
    },
    /// Writes or removes a file.
    Write {
        /// The file.
        path: String,
    },
    /// Looks through a directory (by default the working one): at contents, or only at names.
    Search {
        /// The directory or file.
        path: Option<String>,
        /// The names that it is limited to.
        glob: Option<String>,
        /// Whether it opens the files.
        reads_contents: bool,
    },
    /// Uses the network.
    Network {
        /// A URL, a query or an address.
        target: String,
    },
    /// `server` is the name as configured. Without it, only the tool's encoded name tells the
    /// server.
    Mcp {
        /// The server that has the tool.
        server: Option<String>,
    },
    /// Touches nothing but the agent's own state; or starts a subagent, whose calls are judged one
    /// by one.
    Bookkeeping,
    /// A tool whose effects we do not know.
    Other,
    /// A known tool whose input lacks this field, or has it with another type.
    Malformed {
        /// The field's name.
        field: &'static str,
    },
}

/// The language of a shell command.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    /// bash or zsh.
    Posix,
    /// PowerShell, from version 5.1 on.
    PowerShell {
        /// There it has more aliases, and passes arguments to programs in another way.
        is_on_windows: bool,
    },
}

impl Dialect {
    /// PowerShell as it is on this system.
    pub const POWERSHELL: Self = Self::PowerShell {
        is_on_windows: cfg!(windows),
    };
    /// The language of this system's usual shell.
    pub const OF_SYSTEM: Self = if cfg!(windows) {
        Self::POWERSHELL
    } else {
        Self::Posix
    };
}

impl Action {
    /// A shell command that runs in the working directory.
    pub fn shell(command: String) -> Self {
        Self::Shell {
            command,
            directory: None,
            dialect: Dialect::Posix,
        }
    }

    /// A command from an agent that has one name for its shell, which on Windows is PowerShell.
    pub fn system_shell(command: String) -> Self {
        Self::Shell {
            command,
            directory: None,
            dialect: Dialect::OF_SYSTEM,
        }
    }

    /// A command for this system's PowerShell, which runs in the working directory.
    pub fn powershell(command: String) -> Self {
        Self::Shell {
            command,
            directory: None,
            dialect: Dialect::POWERSHELL,
        }
    }
}
