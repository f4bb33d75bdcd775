//! Checks what the schema cannot say about a value.

use jsonc_parser::ast::{StringLit, Value as Node};
use jsonc_parser::common::Ranged;
use semver::Version;

use super::Approver;
use super::error::Mistake;
use scout_proto::VERSION;

use crate::matchers::{check_disposable_glob, check_host_rule};
use crate::{Key, Layer, allowed_glob_pattern};

const NAME_LISTS: [Key; 10] = [
    Key::AllowedTools,
    Key::BlockedTools,
    Key::AskTools,
    Key::AllowedShellCommands,
    Key::BlockedShellCommands,
    Key::AskShellCommands,
    Key::ProtectedBranches,
    Key::McpServerAllowlist,
    Key::RequiredChecks,
    Key::CommandWrappers,
];
/// The hint becomes part of every hook entry.
const MAX_HINT_CHARACTERS: usize = 300;

/// The keys that the file has, once each is known to be one that its layer may set.
pub(super) fn keys_for(layer: Layer, root: &Node) -> Result<Vec<Key>, Mistake> {
    let mut keys = Vec::new();
    for member in root.as_object().into_iter().flat_map(|it| &it.properties) {
        let Some(key) = Key::named(member.name.as_str()) else {
            continue;
        };
        if !layer.may_set(key) {
            let message = format!("{} may not set `{key}`", layer.title());
            return Err(Mistake::at(member.range, message, layer.purpose()));
        }
        keys.push(key);
    }
    Ok(keys)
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
    let list = |key: Key| member(root, key.name()).into_iter().flat_map(strings);
    let bad_glob = |glob: &StringLit, why: String| {
        Mistake::at(glob.range, format!("bad glob `{}`", glob.value), why)
    };
    for glob in list(Key::AllowedFileGlobs)
        .chain(list(Key::ProtectedFileGlobs))
        .chain(list(Key::ReadableGlobs))
    {
        allowed_glob_pattern(&glob.value).map_err(|why| bad_glob(glob, why))?;
    }
    for glob in list(Key::DisposableGlobs) {
        check_disposable_glob(&glob.value).map_err(|why| bad_glob(glob, why))?;
    }
    for glob in list(Key::BlockedTools)
        .chain(list(Key::AskTools))
        .chain(list(Key::ProtectedBranches))
    {
        globset::Glob::new(&glob.value)
            .map_err(|error| bad_glob(glob, error.kind().to_string()))?;
    }
    list(Key::ProtectedBranches).try_for_each(check_branch)?;
    for host in list(Key::AllowedHosts) {
        check_host_rule(&host.value)
            .map_err(|why| Mistake::at(host.range, format!("bad host `{}`", host.value), why))?;
    }
    check_agents(root)?;
    string(root, Key::InstallHint.name()).map_or(Ok(()), check_install_hint)?;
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

/// A name that git refuses for a branch would protect nothing.
fn check_branch(branch: &StringLit) -> Result<(), Mistake> {
    let name = &branch.value;
    let has_barred_character = name.contains(|it: char| it.is_whitespace() || "~:\\".contains(it));
    if !has_barred_character && !name.starts_with(['/', '!', '^']) {
        return Ok(());
    }
    Err(Mistake::at(
        branch.range,
        format!("`{name}` can match no branch"),
        "write one name or glob in each item, such as `main` or `release/*`",
    ))
}

fn check_agents(root: &Node) -> Result<(), Mistake> {
    match member(root, Key::Agents.name()).and_then(Node::as_array) {
        Some(agents) if agents.elements.is_empty() => Err(Mistake::at(
            agents.range,
            "`agents` is empty, so nothing would be guarded",
            "name an agent, or remove the key",
        )),
        _ => Ok(()),
    }
}

fn check_install_hint(hint: &StringLit) -> Result<(), Mistake> {
    let text = &hint.value;
    let is_one_line = !text.trim().is_empty() && !text.contains(char::is_control);
    if is_one_line && text.chars().count() <= MAX_HINT_CHARACTERS {
        return Ok(());
    }
    Err(Mistake::at(
        hint.range,
        "`install_hint` is not one short line",
        format!("write a command or an address of at most {MAX_HINT_CHARACTERS} characters"),
    ))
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
    } else if scout_agents::is_credential(&name.value) {
        "`key_env` may not name one of an agent's credentials"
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
