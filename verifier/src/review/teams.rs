//! Who is in the teams that a policy names as approvers.

use std::path::{Path, PathBuf};

use scout_policy::Approver;

use super::saved::{self, User};

/// Each approving team, with its members or with why they are not known.
pub(super) struct Teams<'a>(Vec<(&'a Approver, Result<Vec<User>, String>)>);

/// Where the members of the team `ORG/SLUG` are saved, among the reviews.
pub(super) fn file_of(team: &str) -> PathBuf {
    format!("teams/{}.json", team.to_ascii_lowercase()).into()
}

impl<'a> Teams<'a> {
    pub(super) fn read(directory: &Path, approvers: &'a [Approver]) -> Self {
        let with_members = |approver: &'a Approver| {
            let team = approver.github_team()?;
            let members = saved::users(directory, &file_of(team)).map_err(|cause| {
                format!(
                    "the members of `{team}` are not known, which takes a `github-token` that may \
                    read the organisation's members ({cause})"
                )
            });
            Some((approver, members))
        };
        Self(approvers.iter().filter_map(with_members).collect())
    }

    /// An approving team that has this user. Fails if only one that cannot be read might.
    pub(super) fn with_member(&self, user: &User) -> Result<Option<&'a Approver>, String> {
        let mut found = Ok(None);
        for (approver, members) in &self.0 {
            match members {
                Ok(members) if members.iter().any(|it| user.is(&it.login)) => {
                    return Ok(Some(approver));
                }
                Ok(_) => {}
                Err(cause) => found = Err(cause.clone()),
            }
        }
        found
    }
}
