//! The policy for other readers: agents, reviewers and the forge.

use std::path::Path;

use scout_policy::{Gate, Policy};
use scout_proto::layout::{CODEOWNERS_FILES, POLICY_FILE};
use scout_redact::{printable, redact};

use scout_repo::FileError;
use scout_repo::plan::{Change, read_if_present};

const BLOCK_START: &str = "# Protected paths, written by `frontier-scout export codeowners`.";
const BLOCK_END: &str = "# End of the protected paths.";

/// The policy as a section for an agent's instruction file, in Markdown.
pub fn agent_instructions(policy: &Policy) -> String {
    let sections = [
        ("Files that you may change", &policy.allowed_file_globs),
        (
            "Protected files: ask before changing one",
            &policy.protected_file_globs,
        ),
        ("Commands that you may run", &policy.allowed_shell_commands),
        (
            "Blocked commands: never run one, in any spelling",
            &policy.blocked_shell_commands,
        ),
        ("Tools that you may use", &policy.allowed_tools),
        ("Blocked tools", &policy.blocked_tools),
        ("MCP servers that you may use", &policy.mcp_server_allowlist),
        (
            "Checks that must pass after a change",
            &policy.required_checks,
        ),
    ];
    let mut text = format!(
        "## Agent policy\n\nThis is an advisory summary of `{POLICY_FILE}`. Ask before changing any file not listed here.\n"
    );
    for (title, items) in sections.into_iter().filter(|(_, items)| !items.is_empty()) {
        text += &format!("\n### {title}\n\n");
        text.extend(items.iter().map(|item| format!("- {}\n", code(item))));
    }
    if !policy.approval_gates.is_empty() {
        text += "\n### Ask first\n\n";
        text.extend(
            policy
                .approval_gates
                .iter()
                .map(|gate| format!("- {}\n", describe(*gate))),
        );
    }
    text
}

/// The policy as a checklist for a pull request, in Markdown.
pub fn pull_request_checklist(policy: &Policy) -> String {
    let checks = policy
        .required_checks
        .iter()
        .map(|check| format!("{} passes", code(check)));
    let scope = "`frontier-scout verify-pr` finds every changed path in scope".to_owned();
    let gates = policy
        .approval_gates
        .iter()
        .map(|gate| format!("A person approved any {}", describe(*gate)));
    let items: String = checks
        .chain([scope])
        .chain(gates)
        .map(|item| format!("- [ ] {item}\n"))
        .collect();
    format!(
        "# Checklist for an agent's change\n\nThis is an advisory list, made from `{POLICY_FILE}`.\n\n{items}"
    )
}

fn describe(gate: Gate) -> &'static str {
    match gate {
        Gate::Network => "use of the network (`network`)",
        Gate::Shell => "command that the policy does not list (`shell`)",
        Gate::Credential => "reading of a secret (`credential`)",
        Gate::Write => "change outside the allowed files (`write`)",
        Gate::ProtectedPath => "change to a protected file (`protected-path`)",
        Gate::Ci => "change to CI (`ci`)",
        Gate::Deploy => "change to deployment (`deploy`)",
    }
}

/// A Markdown code span that the text cannot break out of.
fn code(text: &str) -> String {
    let text = printable(redact(text).as_bytes());
    let longest_run = text
        .split(|character| character != '`')
        .map(str::len)
        .max()
        .unwrap_or(0);
    let (fence, padding) = (
        "`".repeat(longest_run + 1),
        if longest_run > 0 { " " } else { "" },
    );
    format!("{fence}{padding}{text}{padding}{fence}")
}

/// Puts the lines in the CODEOWNERS file that GitHub reads: in place of an earlier export, or else
/// last, where they win.
pub fn codeowners(root: &Path, lines: &[String]) -> Result<Change, FileError> {
    let [preferred, others @ ..] = CODEOWNERS_FILES.map(|name| root.join(name));
    let path = others
        .into_iter()
        .find(|other| other.exists() && !preferred.exists())
        .unwrap_or(preferred);
    let old = read_if_present(&path)?;
    let text = old.as_deref().unwrap_or_default();
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let block = [BLOCK_START, &lines.join(newline), BLOCK_END].join(newline);
    let earlier = text
        .rsplit_once(BLOCK_START)
        .and_then(|(before, rest)| Some((before, rest.split_once(BLOCK_END)?.1)));
    let new = match earlier {
        Some((before, after)) => format!("{before}{block}{after}"),
        None if text.is_empty() => format!("{block}{newline}"),
        None => format!("{}{newline}{newline}{block}{newline}", text.trim_end()),
    };
    Ok(Change::from_to(path, old.as_deref(), new))
}
