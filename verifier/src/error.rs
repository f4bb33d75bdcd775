//! Why a command other than the verification itself could not do its work.

use std::io;
use std::path::Path;

use scout_redact::shown;
use scout_repo::git::GitError;

use crate::finding::Finding;

/// Its message names the cause and the fix, and is fit to print.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(pub(crate) String);

impl Error {
    pub(crate) fn cannot(verb: &str, path: &Path, cause: &io::Error) -> Self {
        Self(format!(
            "cannot {verb} `{}`: {}",
            shown(path.as_os_str().as_encoded_bytes()),
            shown(cause.to_string())
        ))
    }
}

impl From<Finding> for Error {
    fn from(finding: Finding) -> Self {
        Self(match finding.code.advice() {
            Some(advice) => format!("{}; {advice}", finding.message),
            None => finding.message,
        })
    }
}

impl From<GitError> for Error {
    fn from(error: GitError) -> Self {
        Self(shown(error.to_string()))
    }
}
