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
    Allow,
    Ask,
    Deny,
}

impl Decision {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Allow => "allow",
            Self::Ask => "ask",
            Self::Deny => "deny",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Call {
    /// The agent's own name for the tool, which the policy's tool lists match.
    pub tool: String,
    pub action: Action,
    /// The agent asks to run it outside its own sandbox.
    pub leaves_sandbox: bool,
}

impl Call {
    /// A call that stays inside the agent's sandbox, if there is one.
    pub fn new(tool: impl Into<String>, action: Action) -> Self {
        Self {
            tool: tool.into(),
            action,
            leaves_sandbox: false,
        }
    }
}

/// Paths are as the agent spelt them: they may be relative, or hold `~` or `..`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Action {
    Shell {
        command: String,
    },
    Read {
        path: String,
    },
    Write {
        path: String,
    },
    /// Looks through a directory (by default the working one): at contents, or only at names.
    Search {
        path: Option<String>,
        glob: Option<String>,
        reads_contents: bool,
    },
    Network {
        target: String,
    },
    /// `server` is the name as configured. Without it, only the tool's encoded name tells the server.
    Mcp {
        server: Option<String>,
    },
    /// Touches nothing but the agent's own state; or starts a subagent, whose calls are judged one by one.
    Bookkeeping,
    /// A tool whose effects we do not know.
    Other,
    /// A known tool whose input lacks this field, or has it with another type.
    Malformed {
        field: &'static str,
    },
}
