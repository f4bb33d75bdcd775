//! Reason codes, and the findings that carry them.

use std::fmt::{self, Display};

use serde::{Serialize, Serializer};

use scout_redact::shown;

/// Worst first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Outcome {
    Fail,
    Unverified,
    Warn,
}

macro_rules! codes {
    ($($variant:ident $name:literal $outcome:ident $advice:literal;)+) => {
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

            /// What to do next, where the message itself does not say.
            pub(crate) fn advice(self) -> Option<&'static str> {
                Some(match self { $(Self::$variant => $advice),+ }).filter(|advice| !advice.is_empty())
            }
        }
    };
}

codes! {
    LockMissing "POLICY_LOCK_MISSING" Fail
        "run `frontier-scout compile` and commit the lock; the pull request that first adds the policy always reports this";
    LockMalformed "POLICY_LOCK_MALFORMED" Fail "run `frontier-scout compile` and commit the lock";
    PolicyMissing "POLICY_MISSING" Fail "restore the policy, or write one with `frontier-scout init`";
    PolicyMalformed "POLICY_MALFORMED" Fail "mend the policy, run `frontier-scout compile` and commit both files";
    PolicyDrift "POLICY_DRIFT" Fail "run `frontier-scout compile` and commit the lock";
    ProtectedNoReceipt "PROTECTED_NO_RECEIPT" Fail
        "undo the change, or have one of the policy's `approvers` run `frontier-scout approve`";
    OutsideAllowed "SCOPE_OUTSIDE_ALLOWED" Fail
        "undo the change, widen `allowed_file_globs` in a pull request of its own, or have it signed with `frontier-scout approve`";
    DenyBypass "RECEIPT_DENY_BYPASS" Fail "find out what made the change; then undo it, or have it signed with `frontier-scout approve`";
    ReceiptMalformed "RECEIPT_MALFORMED" Fail "remove the file";
    ReceiptHashMissing "RECEIPT_POLICY_HASH_MISSING" Fail "remove the receipt";
    ReceiptStale "RECEIPT_STALE" Fail "review the change under the current policy, then remove the receipt";
    BaseMissing "DIFF_BASE_MISSING" Unverified "";
    BaseInvalid "DIFF_BASE_INVALID" Unverified "give `--base` a branch or a commit id";
    DiffFailed "DIFF_FAILED" Unverified "";
    DiffUnparseable "DIFF_UNPARSEABLE" Unverified "check that `git` on the PATH is git itself, 2.31 or later";
    BaseReadFailed "BASE_READ_FAILED" Unverified "fetch the base in full, with no `--filter`";
    OwnerMissing "OWNER_MISSING" Unverified "give the path an owner: `frontier-scout export codeowners --owner @TEAM`";
    Unauthenticated "APPROVAL_UNAUTHENTICATED" Unverified
        "have a person review the change; one of the policy's `approvers` can sign it with `frontier-scout approve`";
    ApprovalRejected "APPROVAL_REJECTED" Warn "";
    ScopeException "SCOPE_EXCEPTION" Warn "";
    PolicyChanged "POLICY_CHANGED_IN_PR" Warn "";
    SymlinkOutside "SYMLINK_OUTSIDE_REPO" Warn "";
    SymlinkProtected "SYMLINK_TO_PROTECTED" Warn "";
    JournalStale "JOURNAL_STALE" Warn "";
    ReceiptNotAction "RECEIPT_NOT_ACTION" Warn "";
    ReceiptInPr "RECEIPT_IN_PR" Warn "";
    ReceiptAbsent "RECEIPT_ABSENT" Warn "";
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
        let manual = include_str!("../../docs/ci.md");
        for code in Code::ALL {
            let row = format!(
                "| `{}` | {} |",
                code.name(),
                format!("{:?}", code.outcome()).to_lowercase()
            );
            assert!(
                manual.contains(&row),
                "docs/ci.md has no row that begins {row}"
            );
        }
    }

    #[test]
    fn codes_are_declared_worst_first() {
        assert!(Code::ALL.is_sorted_by_key(|code| code.outcome()));
    }
}
