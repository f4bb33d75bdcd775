//! The workflow that installs our binaries on the cloud agent's machine.
//!
//! That agent runs the hook file, and a hook that is missing refuses every call. So the one is
//! never written without the other.

use std::path::Path;

use scout_repo::FileError;
use scout_repo::plan::{Change, Plan, read_if_present};

use crate::copilot::places::SETUP_WORKFLOW;

const MARK: &str = "# Written by `frontier-scout compile`.";
const BEFORE_SOURCE: &str = "--git https://github.com/";
const BEFORE_COMMIT: &str = " --rev ";

/// What the repository has at the workflow's path.
pub(super) enum SetupWorkflow {
    Missing,
    /// It installs us, whoever wrote it.
    Installs(String),
    /// It is the team's own, and does not.
    LacksOurStep,
}

impl SetupWorkflow {
    pub(super) fn read(root: &Path) -> Result<Self, FileError> {
        let Some(text) = read_if_present(&root.join(SETUP_WORKFLOW))? else {
            return Ok(Self::Missing);
        };
        let installs = text
            .lines()
            .any(|line| !line.trim_start().starts_with('#') && line.contains("frontier-scout"));
        Ok(if installs {
            Self::Installs(text)
        } else {
            Self::LacksOurStep
        })
    }

    /// The change that leaves a workflow under `out` which installs us. None when we cannot make
    /// one.
    pub(super) fn change(&self, out: &Path, action_ref: Option<&str>) -> Option<Change> {
        let path = out.join(SETUP_WORKFLOW);
        match self {
            Self::Missing => Some(Change::from_to(path, None, render(&source_of(action_ref?)))),
            Self::Installs(text) => {
                let repinned = match (pinned_source(text), action_ref) {
                    (Some(pinned), Some(wanted)) => text.replace(pinned, &source_of(wanted)),
                    _ => text.clone(),
                };
                Some(Change::from_to(path, Some(text), repinned))
            }
            Self::LacksOurStep => None,
        }
    }

    /// How to come by a workflow that installs us.
    pub(super) fn fix(&self, action_ref: Option<&str>) -> String {
        match self {
            Self::LacksOurStep => format!(
                "add a step to {SETUP_WORKFLOW} that runs `cargo install --locked {} \
                frontier-scout` \
                 and copies the binaries to /usr/local/bin, then run `frontier-scout compile`",
                source_of(action_ref.unwrap_or("OWNER/REPO@SHA"))
            ),
            _ => "run `frontier-scout compile --action-ref OWNER/REPO@SHA`, naming a copy of \
                this tool on GitHub"
                .to_owned(),
        }
    }

    /// Removes the workflow, unless the team has put anything of its own in it.
    pub(super) fn removal(&self, out: &Path) -> Plan {
        let mut plan = Plan::default();
        let Self::Installs(text) = self else {
            return plan;
        };
        if pinned_source(text).is_some_and(|source| text.lines().eq(render(source).lines())) {
            plan.changes.push(Change::removal(out.join(SETUP_WORKFLOW)));
        } else {
            plan.notices.push(format!(
                "{SETUP_WORKFLOW} has your own edits, and stays. Take out the step that installs \
                Frontier Scout."
            ));
        }
        plan
    }
}

/// The arguments by which `cargo install` finds `OWNER/REPO@SHA`.
fn source_of(action_ref: &str) -> String {
    format!("{BEFORE_SOURCE}{}", action_ref.replace('@', BEFORE_COMMIT))
}

/// Those arguments, in a workflow that we wrote.
fn pinned_source(text: &str) -> Option<&str> {
    let our_line = text
        .lines()
        .find(|line| line.contains(BEFORE_SOURCE) && line.trim_end().ends_with(" frontier-scout"))
        .filter(|_| text.contains(MARK))?;
    let from_source = our_line.get(our_line.find(BEFORE_SOURCE)?..)?;
    from_source.trim_end().strip_suffix(" frontier-scout")
}

fn render(source: &str) -> String {
    format!(
        r#"{MARK} Your edits are kept; `--action-ref` moves the pin.
# Copilot's cloud agent runs this job before it starts. Without these binaries, its hook refuses every call.
name: Copilot setup steps

on: workflow_dispatch

permissions: {{}}

jobs:
  copilot-setup-steps:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read
    steps:
      - name: Install Frontier Scout
        run: |
          cd "$RUNNER_TEMP"
          cargo install --locked --root scout {source} frontier-scout
          sudo install scout/bin/* /usr/local/bin
"#
    )
}
