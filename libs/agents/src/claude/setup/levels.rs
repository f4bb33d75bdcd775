//! Claude Code's settings at every level, any of which can switch the guard off.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use scout_repo::process::system_tool;
use scout_repo::{Checkout, FileError};
use serde_json::{Map, Value};

use super::fatal_fault;
use super::second_opinion::Complaints;
use crate::claude::hooks;
use crate::claude::places::{
    MANAGED_DIR, MANAGED_PREFERENCES, MANAGED_SETTINGS_FILE, SETTINGS_FILE, local_settings,
    managed_settings,
};
use crate::setup::SharedJson;
use crate::setup::health::{COMPILE, Diagnosis, RUN_AGAIN, fail, pass, stdout, warn};

/// A settings file, or why Claude Code would not load it.
type Level = Result<SharedJson, String>;

pub(super) struct Levels {
    project: Level,
    local: Vec<Level>,
    user: Level,
    managed: Vec<Level>,
}

impl Levels {
    pub(super) fn read(checkout: &Checkout, user_settings: &Path) -> Self {
        let root = &checkout.root;
        let complaints = Complaints::ask(root, user_settings);
        let level = |path: PathBuf| level(&path, &complaints);
        Self {
            project: level(root.join(SETTINGS_FILE)),
            local: local_settings(checkout).into_iter().map(level).collect(),
            user: level(user_settings.to_owned()),
            managed: managed_settings()
                .into_iter()
                .map(level)
                .chain(preferences(Path::new(MANAGED_PREFERENCES)))
                .collect(),
        }
    }

    fn others(&self) -> impl Iterator<Item = &Level> {
        self.local.iter().chain([&self.user]).chain(&self.managed)
    }

    pub(super) fn project_file(&self) -> Diagnosis {
        match &self.project {
            Ok(settings) if settings.exists() => pass(SETTINGS_FILE),
            Ok(_) => fail(format!("{SETTINGS_FILE} is missing"), COMPILE),
            Err(fault) => fail(fault, &format!("fix that and {COMPILE}")),
        }
    }

    pub(super) fn project_hooks(&self) -> Diagnosis {
        if gates(&self.project) {
            return pass("the hook gates every tool call");
        }
        fail(
            format!("Claude Code finds no hook of ours for every tool call in {SETTINGS_FILE}"),
            COMPILE,
        )
    }

    /// The project's gating command, if a release of ours wrote just that. Any other is the
    /// repository's text, and so is never run.
    pub(super) fn our_exact_command(&self) -> Option<&str> {
        let gating_hooks = self.project.as_ref().ok()?.hooks_of("PreToolUse");
        let mut commands = gating_hooks.filter_map(|hook| hook.get("command")?.as_str());
        commands.find(|command| hooks::is_exact_gate(command))
    }

    pub(super) fn other_files(&self) -> Diagnosis {
        let faults: Vec<_> = self
            .others()
            .filter_map(|level| level.as_ref().err().cloned())
            .collect();
        if faults.is_empty() {
            return pass("the local, user and managed settings load");
        }
        warn(faults.join("; "), &format!("fix that {RUN_AGAIN}"))
    }

    pub(super) fn hooks_enabled(&self) -> Diagnosis {
        let has = |key: &'static str| {
            move |settings: &&SharedJson| settings.value().get(key).is_some_and(|it| it == true)
        };
        let all = || self.others().chain([&self.project]).flatten();
        if let Some(settings) = all().find(has("disableAllHooks")) {
            let fault = format!(
                "`disableAllHooks` in `{}` switches the guard off",
                settings.path().display()
            );
            return fail(fault, &format!("remove that key {RUN_AGAIN}"));
        }
        if self
            .managed
            .iter()
            .flatten()
            .any(|it| has("allowManagedHooksOnly")(&it))
            && !self.managed.iter().any(gates)
        {
            let fix = format!(
                "{COMPILE}, and have {MANAGED_SETTINGS_FILE} put in \
                {MANAGED_DIR}/managed-settings.d"
            );
            return fail(
                "`allowManagedHooksOnly` in the managed settings switches the guard off",
                &fix,
            );
        }
        match all().find(|settings| settings.value().pointer("/env/PATH").is_some()) {
            Some(settings) => warn(
                format!(
                    "`env.PATH` in `{}` decides which program the hook runs",
                    settings.path().display()
                ),
                &format!("remove that key {RUN_AGAIN}"),
            ),
            None => pass("no setting switches hooks off"),
        }
    }

    /// Warns of those among these mods that are switched on.
    pub(super) fn mods(&self, mut mods: BTreeSet<String>) -> Diagnosis {
        let weakest_first = [&self.user, &self.project].into_iter().chain(&self.local);
        let levels: Vec<_> = weakest_first.chain(&self.managed).flatten().collect();
        mods.retain(|name| {
            let mut switches = levels
                .iter()
                .filter_map(|it| it.value().get("enabledPlugins")?.get(name));
            switches.next_back().is_none_or(|is_on| is_on != false)
        });
        if mods.is_empty() || self.managed.iter().any(gates) {
            return pass("no installed mod can override the guard");
        }
        warn(
            format!(
                "these mods can override an ask or a deny: {}",
                Vec::from_iter(mods).join(", ")
            ),
            "run `claude plugin disable NAME`, or put the hooks in the managed settings, where they are final",
        )
    }

    pub(super) fn subdirectory_cover(&self) -> Diagnosis {
        if self.others().any(gates) {
            return pass("a start in a subdirectory is guarded too");
        }
        warn(
            "Claude Code is unguarded when started in a subdirectory",
            "run `frontier-scout install --user`",
        )
    }
}

fn level(path: &Path, complaints: &Complaints) -> Level {
    if is_placeholder(path) {
        return Ok(SharedJson::absent(path));
    }
    match SharedJson::open(path) {
        Ok(settings) => {
            let reported = complaints.fatal_to(path).map(|complaint| {
                format!(
                    "Claude Code ignores all of `{}` ({complaint})",
                    path.display()
                )
            });
            fatal_fault(&settings)
                .or(reported)
                .map_or(Ok(settings), Err)
        }
        Err(FileError::Unusable { fault, .. }) => Err(format!(
            "Claude Code ignores all of `{}`, because it {fault}",
            path.display()
        )),
        Err(error) => Err(error.to_string()),
    }
}

/// The settings in a property list, which only the system's own tool reads in all its forms.
fn preferences(path: &Path) -> Option<Level> {
    if !path.exists() {
        return None;
    }
    let as_json = ["-convert", "json", "-o", "-"];
    let members = stdout(system_tool("plutil").args(as_json).arg(path), "")
        .and_then(|json| Ok(serde_json::from_str::<Map<String, Value>>(&json)?));
    Some(match members {
        Ok(members) => {
            let mut settings = SharedJson::absent(path);
            for (key, value) in members {
                settings.set(&key, Some(value));
            }
            Ok(settings)
        }
        Err(error) => Err(format!("`{}` cannot be read: {error}", path.display())),
    })
}

/// Claude Code's sandbox mounts a device where a settings file is absent, so that no command can
/// create it.
fn is_placeholder(path: &Path) -> bool {
    path.metadata()
        .is_ok_and(|metadata| scout_sys::files::is_device(&metadata))
}

fn gates(level: &Level) -> bool {
    level
        .as_ref()
        .is_ok_and(|settings| hooks::gates_every_call(settings.value()))
}
