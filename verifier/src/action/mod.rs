//! The GitHub Action's logic: which base and scope an event means, and the step's outputs.

mod description;

use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::{env, io};

use scout_repo::files::read_limited;
use scout_repo::git::Git;
use serde_json::{Value, json};

use crate::Error;
use crate::branch::base::commit_of;
use crate::evidence::Evidence;
use crate::report::step_summary;
use crate::review::Pull;

/// GitHub caps an event at 25 MB.
const MAX_EVENT_BYTES: u64 = 32 << 20;

/// The event that started the job.
fn payload() -> Value {
    let bytes = env::var_os("GITHUB_EVENT_PATH")
        .and_then(|path| read_limited(path.as_ref(), MAX_EVENT_BYTES).ok());
    serde_json::from_slice(&bytes.unwrap_or_default()).unwrap_or_default()
}

/// The globs on the `Scope:` lines of the pull request's description.
pub(crate) fn described_scope(saved: Option<&Path>) -> Vec<String> {
    // A job that is run again gets its first event again, so the description that was just fetched
    // comes first.
    let description = match saved.map(Pull::read) {
        Some(Ok(pull)) => pull.body,
        _ => payload()
            .pointer("/pull_request/body")
            .and_then(Value::as_str)
            .map(str::to_owned),
    };
    description::scope_in(&description.unwrap_or_default())
}

/// The base to check against: the one given, or else the event's.
pub(crate) fn base(git: &Git, given: Option<&str>) -> Result<String, Error> {
    let payload = payload();
    let field = |pointer| payload.pointer(pointer).and_then(Value::as_str);
    let commit_field =
        |pointer| field(pointer).filter(|id| id.bytes().all(|byte| byte.is_ascii_hexdigit()));
    let event = env::var("GITHUB_EVENT_NAME").unwrap_or_default();
    let proposed = commit_field("/pull_request/head/sha").or(commit_field("/merge_group/head_sha"));

    // On `pull_request_target` the default checkout is the base itself, whose empty diff would
    // pass.
    let is_checked_out = |commit| {
        git.run(["merge-base", "--is-ancestor", commit, "HEAD"])
            .is_ok()
    };
    let head = git.text(["cat-file", "commit", "HEAD"])?;
    let is_parent = |commit| {
        let mut headers = head.lines().take_while(|it| !it.is_empty());
        headers.any(|it| it == format!("parent {commit}"))
    };
    if (given.is_none() || event == "pull_request_target")
        && let Some(commit) =
            proposed.filter(|commit| !is_checked_out(commit) && !is_parent(*commit))
    {
        return Err(Error(format!(
            "the checkout does not hold the proposed commit {commit}; check that commit out"
        )));
    }
    if let Some(base) = given.or(commit_field("/merge_group/base_sha")) {
        return Ok(base.to_owned());
    }
    let target = field("/pull_request/base/ref")
        .map(str::to_owned)
        .or_else(|| env::var("GITHUB_BASE_REF").ok());
    let Some(target) = target.filter(|target| !target.is_empty()) else {
        return Err(Error(
            "only a pull request or a merge group has a base of its own; set the `base` input"
                .to_owned(),
        ));
    };
    // The branch comes first: on a re-run, the trial merge's parent may hold a policy that has
    // since been tightened.
    let branch = format!("refs/remotes/origin/{target}");
    let is_fetched = git
        .run(["show-ref", "--verify", "--quiet", &branch])
        .is_ok();
    if !is_fetched && proposed.is_some() && commit_of(git, "HEAD^2")?.as_deref() == proposed {
        return Ok("HEAD^1".to_owned());
    }
    Ok(branch)
}

/// The branch under the stack that the pull request is a layer of. Its rules hold for every layer.
pub(crate) fn trunk(saved: Option<&Path>) -> Option<String> {
    // The event of a new pull request does not yet know its stack.
    let stack = match saved.map(Pull::read) {
        Some(Ok(pull)) => pull.stack?,
        _ => payload().pointer_mut("/pull_request/stack")?.take(),
    };
    let name = stack.pointer("/base/ref")?.as_str()?;
    Some(format!("refs/remotes/origin/{name}"))
}

/// Whether the event is of a merged pull request, as when its description is edited afterwards.
pub(crate) fn is_merged() -> bool {
    let payload = payload();
    let merged_at = payload.pointer("/pull_request/merged_at");
    // The event of the merge itself can still be checked, against the `base` input.
    merged_at.is_some_and(Value::is_string) && payload.get("action").is_none_or(|it| it != "closed")
}

/// Whether the job checks a merge queue's commit.
pub(crate) fn is_in_merge_queue() -> bool {
    env::var_os("GITHUB_EVENT_NAME").is_some_and(|event| event == "merge_group")
}

pub(crate) fn write_outputs(evidence: &Evidence, evidence_path: &Path) -> Result<(), Error> {
    let path = std::path::absolute(evidence_path)
        .map_err(|error| Error::cannot("find", evidence_path, &error))?;
    let path = path
        .to_str()
        .filter(|path| !path.contains(char::is_control));
    let path = path.ok_or_else(|| Error("`evidence-path` must be one line of text".to_owned()))?;
    let mode = if evidence.advisory {
        "advisory"
    } else {
        "enforcing"
    };
    let predicate =
        json!({"verifier": "frontier-scout/verify-pr", "mode": mode, "verdict": evidence.verdict});
    // No other value holds text from the branch, so each is safe on a line of its own.
    let outputs = [
        ("ok", evidence.ok.to_string()),
        ("verdict", evidence.verdict.word().to_lowercase()),
        ("summary", evidence.summary.clone()),
        ("violations", evidence.violations.len().to_string()),
        ("warnings", evidence.warnings.len().to_string()),
        ("scope", evidence.scope.to_owned()),
        (
            "approval-provenance",
            evidence.approval_provenance.to_owned(),
        ),
        ("evidence-path", path.to_owned()),
        ("predicate", predicate.to_string()),
    ];
    append_to_runner_file(
        "GITHUB_OUTPUT",
        &outputs
            .map(|(name, value)| format!("{name}={value}\n"))
            .concat(),
    )
}

pub(crate) fn write_step_summary(evidence: &Evidence) -> Result<(), Error> {
    append_to_runner_file(
        "GITHUB_STEP_SUMMARY",
        &step_summary::render(evidence).unwrap_or_default(),
    )
}

/// Does nothing where the runner has not named the file.
fn append_to_runner_file(variable: &str, text: &str) -> Result<(), Error> {
    let Some(path) = env::var_os(variable).filter(|path| !path.is_empty()) else {
        return Ok(());
    };
    let append = || -> io::Result<()> {
        File::options()
            .append(true)
            .create(true)
            .open(&path)?
            .write_all(text.as_bytes())
    };
    append().map_err(|error| Error::cannot("write", Path::new(&path), &error))
}
