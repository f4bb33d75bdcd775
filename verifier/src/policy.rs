//! The policy and its lock: the base's, which decide, and the ones that a branch would leave
//! behind.

use std::collections::HashSet;
use std::io;
use std::path::Path;

use scout_policy::lock::{Lock, MAX_LOCK_BYTES};
use scout_policy::{LoadedPolicy, MAX_POLICY_BYTES};
use scout_proto::layout::{LOCK_FILE, POLICY_FILE};
use scout_redact::shown;
use scout_repo::files::read_limited;
use scout_repo::git::{Git, GitError};

use crate::Error;
use crate::branch::{Blob, Branch, History, base};
use crate::finding::{Code, Finding};

const FILES: [&str; 2] = [POLICY_FILE, LOCK_FILE];

enum Content {
    Bytes(Vec<u8>),
    Absent,
    Unusable(String),
}

/// The base's policy, if it parses and is the one that its lock names.
pub(crate) fn of_base(branch: &Branch) -> Result<LoadedPolicy, Vec<Finding>> {
    let files = read_committed(&branch.git, &branch.trunk)
        .map_err(|error| vec![unreadable_base(&error)])?;
    load(files, "on the base")
        .map_err(|faults| faults.into_iter().map(|(_, finding)| finding).collect())
}

/// The teams that the policy on this branch or commit names as approvers. None if it is unusable,
/// which the verification itself reports.
pub(crate) fn approving_teams(git: &Git, revision: &str) -> Option<Vec<String>> {
    let files = read_committed(git, &base::resolve(git, revision).ok()?).ok()?;
    let loaded = load(files, "on the base").ok()?;
    let approvers = loaded.policy().approvers.iter();
    Some(
        approvers
            .filter_map(|it| Some(it.github_team()?.to_ascii_lowercase()))
            .collect(),
    )
}

/// For the commands that can do nothing without it.
pub(crate) fn required_of_base(branch: &Branch) -> Result<LoadedPolicy, Error> {
    of_base(branch).map_err(|faults| {
        Error(
            faults
                .into_iter()
                .map(|it| it.message)
                .collect::<Vec<_>>()
                .join("; "),
        )
    })
}

pub(crate) fn unreadable_base(error: &GitError) -> Finding {
    Finding::new(
        Code::BaseReadFailed,
        format!("the base cannot be read: {}", shown(error.to_string())),
    )
}

pub(crate) fn faults_in_working_tree(root: &Path) -> Vec<Finding> {
    let files = FILES.map(
        |name| match read_limited(&root.join(name), MAX_POLICY_BYTES) {
            Ok(bytes) => Content::Bytes(bytes),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Content::Absent,
            Err(error) => Content::Unusable(error.to_string()),
        },
    );
    load(files, "in the working tree")
        .err()
        .into_iter()
        .flatten()
        .map(|(_, finding)| finding)
        .collect()
}

/// Once merged, a broken or unlocked policy would fail every later pull request and deny every
/// call.
pub(crate) fn check_changes(branch: &Branch) -> Result<Vec<Finding>, GitError> {
    let changed = FILES
        .into_iter()
        .filter(|name| branch.change_at(name.as_bytes()).is_some());
    let notice = |name| {
        Finding::at(
            Code::PolicyChanged,
            name,
            "changed by this branch, which the base's policy judges",
        )
    };
    let mut findings: Vec<_> = changed.map(notice).collect();
    if findings.is_empty() {
        return Ok(findings);
    }
    let files = read_committed(&branch.git, &branch.tree)?;
    // Removing both is how a team stops using the guard.
    if !matches!(files, [Content::Absent, Content::Absent]) {
        let faults = load(files, "on this branch").err().into_iter().flatten();
        findings.extend(faults.map(|(name, finding)| Finding {
            path: Some(name.to_owned()),
            ..finding
        }));
    }
    Ok(findings)
}

/// The hashes that the base has had in its lock since the branch first left it.
pub(crate) fn hashes_held(branch: &Branch, history: &History) -> Result<HashSet<String>, GitError> {
    // In CI, `HEAD` is a trial merge whose merge base is the base's tip, so the oldest fork is the
    // one that counts.
    let forks = history.forks.iter().map(String::as_str);
    let oldest = branch
        .git
        .text(["merge-base", "--octopus"].into_iter().chain(forks))?;
    let later = branch.git.text([
        "rev-list",
        "--first-parent",
        &branch.base,
        "--not",
        &oldest,
        "--",
        LOCK_FILE,
    ])?;
    let names: Vec<_> = later
        .lines()
        .chain([oldest.as_str()])
        .map(|commit| format!("{commit}:{LOCK_FILE}"))
        .collect();
    let locks = branch.git.blobs(
        &names.iter().map(String::as_str).collect::<Vec<_>>(),
        MAX_LOCK_BYTES,
    )?;
    Ok(locks
        .into_iter()
        .filter_map(|lock| Some(Lock::parse(&lock.bytes()?).ok()?.policy_sha256))
        .collect())
}

fn read_committed(git: &Git, tree: &str) -> Result<[Content; 2], GitError> {
    let entries = git.entries(tree, &FILES.map(str::as_bytes))?;
    let entries = FILES.map(|name| entries.get(name.as_bytes()));
    let ids: Vec<_> = entries
        .iter()
        .flatten()
        .filter(|it| it.is_file())
        .map(|it| it.id.as_str())
        .collect();
    let mut blobs = git.blobs(&ids, MAX_POLICY_BYTES)?.into_iter();
    let [policy, lock] = entries.map(|entry| match entry {
        None => Ok(Content::Absent),
        Some(entry) if !entry.is_file() => {
            Ok(Content::Unusable("it is not a regular file".to_owned()))
        }
        Some(entry) => match blobs.next() {
            Some(Blob::Bytes(bytes)) => Ok(Content::Bytes(bytes)),
            Some(Blob::TooLarge) => Ok(Content::Unusable(format!(
                "it is over the limit of {MAX_POLICY_BYTES} bytes"
            ))),
            _ => Err(GitError::Failed {
                code: None,
                stderr: format!("object {} is not in this clone", entry.id),
            }),
        },
    });
    Ok([policy?, lock?])
}

/// Each fault comes with the file that has it.
fn load(
    [policy, lock]: [Content; 2],
    place: &str,
) -> Result<LoadedPolicy, Vec<(&'static str, Finding)>> {
    let policy = policy.parse(
        POLICY_FILE,
        place,
        [Code::PolicyMissing, Code::PolicyMalformed],
        LoadedPolicy::parse,
    );
    match (
        lock.parse(
            LOCK_FILE,
            place,
            [Code::LockMissing, Code::LockMalformed],
            Lock::parse,
        ),
        policy,
    ) {
        (Ok(lock), Ok(policy)) if policy.answers_to(&lock.policy_sha256) => Ok(policy),
        (Ok(_), Ok(_)) => {
            let message = format!("{POLICY_FILE} {place} is not the policy that {LOCK_FILE} names");
            Err(vec![(
                POLICY_FILE,
                Finding::new(Code::PolicyDrift, message),
            )])
        }
        (lock, policy) => Err(lock.err().into_iter().chain(policy.err()).collect()),
    }
}

impl Content {
    fn parse<T, E: ToString>(
        self,
        name: &'static str,
        place: &str,
        [missing, malformed]: [Code; 2],
        parse: fn(&[u8]) -> Result<T, E>,
    ) -> Result<T, (&'static str, Finding)> {
        let unusable = |cause: String| {
            Finding::new(
                malformed,
                format!("{name} {place} is unusable: {}", shown(cause)),
            )
        };
        let parsed = match self {
            Self::Bytes(bytes) => parse(&bytes).map_err(|error| unusable(error.to_string())),
            Self::Absent => Err(Finding::new(missing, format!("{name} is missing {place}"))),
            Self::Unusable(cause) => Err(unusable(cause)),
        };
        parsed.map_err(|finding| (name, finding))
    }
}
