//! The statement that an approver signs, and the file that holds it.

use jiff::Timestamp;
use scout_repo::files::without_bom;
use serde::{Deserialize, Serialize};

use crate::branch::{Change, TreeEntry};

pub(super) const MAX_STATEMENT_BYTES: u64 = 16 << 20;
pub(super) const FORMAT_VERSION: u32 = 1;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Statement {
    pub(super) version: u32,
    pub(super) root_commit: String,
    /// Also tells two approvals of the same change apart.
    pub(super) signed_at: Timestamp,
    pub(super) expires: Timestamp,
    pub(super) changes: Vec<SignedChange>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SignedChange {
    /// With every byte outside printable ASCII escaped, and `\` too, so that no two paths are spelt
    /// alike.
    pub(super) path: String,
    pub(super) old: Option<TreeEntry>,
    pub(super) new: Option<TreeEntry>,
}

impl From<&Change> for SignedChange {
    fn from(change: &Change) -> Self {
        Self {
            path: change.path.escape_ascii().to_string(),
            old: change.old.clone(),
            new: change.new.clone(),
        }
    }
}

impl Statement {
    /// The compact JSON that the signature covers. A formatter or a change of line endings leaves
    /// it as it is.
    pub(super) fn signed_bytes(&self) -> Vec<u8> {
        // Plain data always serialises; and no signature could verify for nothing in its place.
        serde_json::to_vec(self).unwrap_or_default()
    }

    pub(super) fn has_expired(&self) -> bool {
        self.expires <= Timestamp::now()
    }
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Signed {
    pub(super) statement: Statement,
    /// As `ssh-keygen -Y sign` armours it.
    pub(super) signature: String,
}

impl Signed {
    /// Strict, because a statement is in scope and so must have no room for anything else.
    pub(super) fn parse(bytes: &[u8]) -> Option<Self> {
        let signed: Self = serde_json::from_str(without_bom(str::from_utf8(bytes).ok()?)).ok()?;
        let body = signed
            .signature
            .strip_prefix("-----BEGIN SSH SIGNATURE-----\n")?;
        let body = body
            .trim_end_matches('\n')
            .strip_suffix("\n-----END SSH SIGNATURE-----")?;
        let is_base64 = body
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"+/=\n".contains(&byte));
        (is_base64 && signed.statement.version == FORMAT_VERSION).then_some(signed)
    }
}
