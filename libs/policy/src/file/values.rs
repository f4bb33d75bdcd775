//! Checks what the schema cannot say about a value.

use jsonc_parser::ast::{StringLit, Value as Node};
use jsonc_parser::common::Ranged;
use semver::Version;

use super::Approver;
use super::error::Mistake;
use scout_proto::VERSION;

use crate::allowed_glob_pattern;

const NAME_LISTS: [&str; 7] = [
    "allowed_tools",
    "blocked_tools",
    "allowed_shell_commands",
    "blocked_shell_commands",
    "mcp_server_allowlist",
    "required_checks",
    "command_wrappers",
];

/// Whether Claude Code may sign in with this environment variable, directly or through a cloud provider.
pub fn is_claude_credential(variable: &str) -> bool {
    let variable = variable.to_ascii_uppercase();
    ["ANTHROPIC_", "CLAUDE", "AWS_", "AZURE_", "GOOGLE_"]
        .iter()
        .any(|prefix| variable.starts_with(prefix))
}

/// Runs before any other check, so that an older release says "upgrade" and not "unknown key".
pub(super) fn check_min_version(root: &Node) -> Result<(), Mistake> {
    let Some(wanted) = member(root, "min_version").and_then(Node::as_string_lit) else {
        return Ok(());
    };
    let least = ["", ".0", ".0.0"]
        .iter()
        .find_map(|rest| Version::parse(&format!("{}{rest}", wanted.value)).ok());
    let Some(least) = least else {
        return Err(Mistake::at(
            wanted.range,
            "`min_version` is not a version",
            format!("write it like `{VERSION}`"),
        ));
    };
    if Version::parse(VERSION).is_ok_and(|ours| ours >= least) {
        return Ok(());
    }
    let message =
        format!("this policy needs frontier-scout {least} or later, and this is {VERSION}");
    Err(Mistake::at(wanted.range, message, "upgrade frontier-scout"))
}

pub(super) fn check(root: &Node) -> Result<(), Mistake> {
    let list = |key: &'static str| member(root, key).into_iter().flat_map(strings);
    let bad_glob = |glob: &StringLit, why: String| {
        Mistake::at(glob.range, format!("bad glob `{}`", glob.value), why)
    };
    for glob in list("allowed_file_globs")
        .chain(list("protected_file_globs"))
        .chain(list("readable_globs"))
    {
        allowed_glob_pattern(&glob.value).map_err(|why| bad_glob(glob, why))?;
    }
    for glob in list("blocked_tools") {
        globset::Glob::new(&glob.value)
            .map_err(|error| bad_glob(glob, error.kind().to_string()))?;
    }
    for key in NAME_LISTS {
        if let Some(blank) = list(key).find(|name| name.value.trim().is_empty()) {
            return Err(Mistake::at(
                blank.range,
                format!("`{key}` holds an empty item"),
                "remove it",
            ));
        }
    }
    if let Some(approvers) = member(root, "approvers").and_then(Node::as_array) {
        approvers.elements.iter().try_for_each(check_approver)?;
    }
    member(root, "decision_model")
        .and_then(|model| string(model, "key_env"))
        .map_or(Ok(()), check_key_env)
}

fn check_approver(approver: &Node) -> Result<(), Mistake> {
    let (key, login) = (string(approver, "ssh_key"), string(approver, "github"));
    if key.is_none() && login.is_none() {
        return Err(Mistake::at(
            approver.range(),
            "`github` or `ssh_key` is missing",
            "add the person's GitHub login, or the public key that they sign with",
        ));
    }
    if let Some(login) = login
        && let Some(help) = Approver::fault_in_login(&login.value)
    {
        return Err(Mistake::at(
            login.range,
            "`github` is not a GitHub login",
            help,
        ));
    }
    key.map_or(Ok(()), check_ssh_key)
}

fn check_ssh_key(key: &StringLit) -> Result<(), Mistake> {
    let mut words = key.value.split_whitespace();
    let known_type = words.next().is_some_and(|kind| {
        ["ssh-", "ecdsa-", "sk-"]
            .iter()
            .any(|it| kind.starts_with(it))
    });
    let is_base64 = |body: &str| {
        body.bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte))
    };
    if known_type
        && words.next().is_some_and(is_base64)
        && !key.value.trim().contains(char::is_control)
    {
        return Ok(());
    }
    Err(Mistake::at(
        key.range,
        "`ssh_key` is not an SSH public key",
        "paste the one line of the `.pub` file",
    ))
}

fn check_key_env(name: &StringLit) -> Result<(), Mistake> {
    let message = if name.value.is_empty()
        || !name
            .value
            .bytes()
            .all(|it| it.is_ascii_alphanumeric() || it == b'_')
    {
        "`key_env` is not the name of an environment variable"
    } else if is_claude_credential(&name.value) {
        "`key_env` may not name one of Claude Code's credentials"
    } else {
        return Ok(());
    };
    Err(Mistake::at(
        name.range,
        message,
        "name the variable that holds the model's key, such as `TYPESAFE_API_KEY`",
    ))
}

fn member<'n, 'a>(node: &'n Node<'a>, key: &str) -> Option<&'n Node<'a>> {
    Some(
        &node
            .as_object()?
            .properties
            .iter()
            .find(|member| member.name.as_str() == key)?
            .value,
    )
}

fn string<'n>(node: &'n Node, key: &str) -> Option<&'n StringLit<'n>> {
    member(node, key)?.as_string_lit()
}

pub(super) fn strings<'n>(list: &'n Node) -> impl Iterator<Item = &'n StringLit<'n>> {
    list.as_array()
        .into_iter()
        .flat_map(|list| &list.elements)
        .filter_map(|element| element.as_string_lit())
}
