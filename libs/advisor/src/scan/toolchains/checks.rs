//! Picks the required checks: the test and lint commands that the project itself runs.

use std::collections::BTreeSet;

use super::Commands;
use crate::scan::instructions::Instructions;

impl Commands {
    /// Chooses among the checks that the manifests imply. `shown` holds the commands in the README,
    /// the agent instructions and CI.
    pub(super) fn choose_required_checks(&mut self, shown: &Instructions) {
        let shown_among = |checks: &BTreeSet<String>| -> BTreeSet<String> {
            checks
                .iter()
                .filter(|check| shown.shows(check))
                .cloned()
                .collect()
        };
        let (of_toolchains, of_tasks) = (
            shown_among(&self.toolchain_checks),
            shown_among(&self.task_checks),
        );
        self.required_checks = if self.has_own_way_to_check {
            // One is enough, since the others are mostly its other spellings or its parts.
            of_tasks.into_iter().chain(of_toolchains).take(1).collect()
        } else if self.toolchain_checks.is_empty() {
            self.task_checks.clone()
        } else if of_toolchains.is_empty() && !of_tasks.is_empty() {
            of_tasks
        } else {
            self.toolchain_checks.clone()
        };
        if self.has_own_way_to_check {
            self.toolchain_checks.retain(|check| shown.shows(check));
        }
    }
}
