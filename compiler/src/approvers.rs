//! Adds GitHub logins to a policy's `approvers`, leaving the rest of its text as it was.

use jsonc_parser::cst::CstRootNode;
use jsonc_parser::json;
use scout_policy::{Approver, LoadedPolicy, PolicyError, STRICT_JSON};

/// A login as typed on the command line, without any `@`.
pub fn parse_login(text: &str) -> Result<String, &'static str> {
    if let Some(fault) = Approver::fault_in_login(text) {
        return Err(fault);
    }
    if text.ends_with("[bot]") {
        return Err("a bot's review never counts; name a person");
    }
    Ok(text.trim_start_matches('@').to_owned())
}

/// The policy with these approvers, or None if it has them all already.
pub fn add(policy: &LoadedPolicy, logins: &[String]) -> Result<Option<LoadedPolicy>, PolicyError> {
    let approvers = &policy.policy().approvers;
    let mut known: Vec<_> = approvers
        .iter()
        .filter_map(Approver::github_login)
        .collect();
    // A loaded policy is always a JSON object.
    let Ok(root) = CstRootNode::parse(policy.source(), &STRICT_JSON) else {
        return Ok(None);
    };
    for login in logins {
        if !known.iter().any(|other| other.eq_ignore_ascii_case(login)) {
            known.push(login);
            let list = root.object_value_or_set().array_value_or_set("approvers");
            let name = login.as_str();
            list.append(json!({"name": name, "github": name}));
        }
    }
    let source = root.to_string();
    if source == policy.source() {
        return Ok(None);
    }
    LoadedPolicy::parse(source.as_bytes()).map(Some)
}
