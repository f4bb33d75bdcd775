//! Makes a plan's changes to files, and says what they were.

use std::path::Path;

use scout_repo::plan::{Change, Edit, Plan};

use crate::output::{self, shown, shown_path};
use crate::style::{self, paint};

pub(crate) fn apply(plan: &Plan) -> anyhow::Result<()> {
    plan.apply()?;
    for Change { path, edit } in &plan.changes {
        let (style, done) = match edit {
            Edit::Keep if !path.exists() => continue,
            Edit::Keep => (style::FAINT, "unchanged"),
            Edit::Write(_) => (style::GOOD, "wrote"),
            Edit::Remove => (style::CAUTION, "removed"),
        };
        say!(
            "{} {}",
            paint(style, format!("{done:>9}")),
            shown_path(path)
        );
    }
    plan.warnings.iter().for_each(output::warn);
    plan.notices
        .iter()
        .for_each(|notice| say!("{}", shown(notice)));
    Ok(())
}

/// Says what was `done` to the link to the hook, in line with the other changes.
pub(crate) fn report_link(link: &Path, done: &str) {
    say!(
        "{} {}",
        paint(style::GOOD, format!("{done:>9}")),
        shown_path(link)
    );
}
