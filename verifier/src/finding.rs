//! Reason codes, and the findings that carry them.

use std::fmt::{self, Display};

use scout_redact::shown;
use serde::{Serialize, Serializer};

/// Worst first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Outcome {
    Fail,
    Unverified,
    Warn,
}

macro_rules! codes {
    ($($variant:ident $name:literal $outcome:ident $meaning:literal $advice:literal;)+) => {
        /// Declared in the order in which findings are reported.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        pub(crate) enum Code {
            $($variant),+
        }

        impl Code {
            #[cfg(test)]
            const ALL: &[Self] = &[$(Self::$variant),+];

            pub(crate) fn name(self) -> &'static str {
                match self { $(Self::$variant => $name),+ }
            }

            pub(crate) fn outcome(self) -> Outcome {
                match self { $(Self::$variant => Outcome::$outcome),+ }
            }

            /// What a finding with this code means, in one line.
            pub(crate) fn meaning(self) -> &'static str {
                match self { $(Self::$variant => $meaning),+ }
            }

            /// What to do next, where the message itself does not say.
            pub(crate) fn advice(self) -> Option<&'static str> {
                Some(match self { $(Self::$variant => $advice),+ }).filter(|advice| !advice.is_empty())
            }
        }
    };
}

// Each row has the variant, its name, its outcome, its meaning and the next step, if any.
codes! {
    LockMissing "POLICY_LOCK_MISSING" Fail
        "The policy's lock is missing"
        "run `frontier-scout compile` and commit the lock; the pull request that first adds the \
        policy always reports this";
    LockMalformed "POLICY_LOCK_MALFORMED" Fail
        "The policy's lock holds no valid hash"
        "run `frontier-scout compile` and commit the lock";
    PolicyMissing "POLICY_MISSING" Fail
        "The policy is missing"
        "restore the policy, or write one with `frontier-scout init`";
    PolicyMalformed "POLICY_MALFORMED" Fail
        "The policy is invalid"
        "fix the policy, run `frontier-scout compile` and commit both files";
    PolicyDrift "POLICY_DRIFT" Fail
        "The policy is not the one that its lock names"
        "run `frontier-scout compile` and commit the lock";
    BaselineUnusable "BASELINE_UNUSABLE" Fail
        "The organisation's baseline is missing or invalid"
        "fix the baseline, or the path that names it";
    TaskScopeInvalid "TASK_SCOPE_INVALID" Fail
        "The task's scope holds something that is no glob"
        "write the scope as globs from the root of the repository, such as `billing/**`";
    ProtectedNoReceipt "PROTECTED_NO_RECEIPT" Fail
        "A protected path changed with no approval"
        "undo the change";
    OutsideAllowed "SCOPE_OUTSIDE_ALLOWED" Fail
        "A path outside the allowed ones changed with no approval"
        "undo the change, or widen `allowed_file_globs` in a pull request of its own";
    OutsideTask "SCOPE_OUTSIDE_TASK" Fail
        "A path outside the task's scope changed"
        "move the change to another pull request, or widen the scope, which is a list of globs \
        such as `billing/**`";
    DenyBypass "RECEIPT_DENY_BYPASS" Fail
        "A path changed though a write to it was denied"
        "find out what made the change; then undo it";
    ReceiptMalformed "RECEIPT_MALFORMED" Fail
        "A receipt file is not a receipt"
        "remove the file";
    ReceiptHashMissing "RECEIPT_POLICY_HASH_MISSING" Fail
        "A receipt names no policy"
        "remove the receipt";
    ReceiptStale "RECEIPT_STALE" Fail
        "A receipt was made under another policy"
        "review the change under the current policy, then remove the receipt";
    BaseMissing "DIFF_BASE_MISSING" Unverified
        "No base was given" "";
    BaseInvalid "DIFF_BASE_INVALID" Unverified
        "The base is not a valid name"
        "give `--base` a branch or a commit id";
    DiffFailed "DIFF_FAILED" Unverified
        "The changes could not be listed" "";
    DiffUnparseable "DIFF_UNPARSEABLE" Unverified
        "Git's output could not be read"
        "check that `git` on the PATH is git itself, 2.31 or later";
    BaseReadFailed "BASE_READ_FAILED" Unverified
        "The base's files are not in the clone"
        "fetch the base in full, with no `--filter`";
    ReviewsUnknown "REVIEWS_UNKNOWN" Unverified
        "A change needs approval, and the reviews are unknown"
        "see REVIEWS_UNREADABLE for the cause, then run this check again; to fetch reviews, the \
        job needs `pull-requests: read`";
    OwnerMissing "OWNER_MISSING" Unverified
        "A protected path has no code owner"
        "give the path an owner: `frontier-scout export codeowners --owner @TEAM`";
    Unauthenticated "APPROVAL_UNAUTHENTICATED" Unverified
        "A change needs a person, and nothing proves that one agreed"
        "have a person check the change before it is merged";
    ReviewsUnreadable "REVIEWS_UNREADABLE" Warn
        "The saved reviews cannot be used" "";
    ReviewRejected "REVIEW_REJECTED" Warn
        "A review does not count as an approval" "";
    ApprovalRejected "APPROVAL_REJECTED" Warn
        "A signed statement approves nothing" "";
    ScopeException "SCOPE_EXCEPTION" Warn
        "An approver let in a path that is out of scope" "";
    PolicyChanged "POLICY_CHANGED_IN_PR" Warn
        "The branch changes the policy or its lock" "";
    SymlinkOutside "SYMLINK_OUTSIDE_REPO" Warn
        "A changed symlink leads out of the repository" "";
    SymlinkProtected "SYMLINK_TO_PROTECTED" Warn
        "A changed symlink leads to a protected path" "";
    JournalStale "JOURNAL_STALE" Warn
        "The journal records a call under another policy" "";
    ReceiptNotAction "RECEIPT_NOT_ACTION" Warn
        "A receipt is of an assessment, not of a change" "";
    ReceiptInPr "RECEIPT_IN_PR" Warn
        "The branch itself supplies a receipt" "";
    ReceiptAbsent "RECEIPT_ABSENT" Warn
        "An allowed path changed with no receipt" "";
}

impl Code {
    /// Whether an approver's signature or review would remove a finding with this code.
    pub(crate) fn is_lifted_by_approval(self) -> bool {
        matches!(
            self,
            Self::ProtectedNoReceipt
                | Self::OutsideAllowed
                | Self::DenyBypass
                | Self::Unauthenticated
        )
    }
}

impl Serialize for Code {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// Whatever a message quotes has been through [`shown`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub(crate) struct Finding {
    pub(crate) code: Code,
    pub(crate) outcome: Outcome,
    pub(crate) message: String,
    pub(crate) path: Option<String>,
}

impl Finding {
    pub(crate) fn new(code: Code, message: impl Into<String>) -> Self {
        Self {
            code,
            outcome: code.outcome(),
            message: message.into(),
            path: None,
        }
    }

    /// About a path in the checkout, which the message begins with.
    pub(crate) fn at(code: Code, path: impl AsRef<[u8]>, message: impl Display) -> Self {
        let path = shown(path);
        Self {
            code,
            outcome: code.outcome(),
            message: format!("{path}: {message}"),
            path: Some(path),
        }
    }
}

impl Display for Finding {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "[{}] {}", self.code.name(), self.message)
    }
}

#[cfg(test)]
mod tests {
    use super::Code;

    #[test]
    fn the_manual_lists_every_reason_code_with_its_outcome() {
        let manual = include_str!("../../docs/reference/verifier.md");
        for code in Code::ALL {
            let row = format!(
                "| `{}` | {} |",
                code.name(),
                format!("{:?}", code.outcome()).to_lowercase()
            );
            assert!(
                manual.contains(&row),
                "docs/reference/verifier.md has no row that begins {row}"
            );
        }
    }

    #[test]
    fn codes_are_declared_worst_first() {
        assert!(Code::ALL.is_sorted_by_key(|code| code.outcome()));
    }
}
