//! What `doctor` checks for Claude Code.

use scout_proto::call::PROBE_TOOL;
use scout_proto::environment::Environment;
use scout_repo::Checkout;
use scout_repo::process::system_tool;
use serde_json::json;

use super::levels::Levels;
use crate::claude::hooks;
use crate::claude::places::{self, PROJECT_VARIABLE};
use crate::setup::health::{self, Check, Diagnosis, fail, pass, warn};

const FIRST_WITH_ON_FAILURE: [u32; 3] = [2, 1, 295];

pub(super) fn checks(checkout: &Checkout, environment: &Environment) -> Vec<Check> {
    let Some(user_settings) = places::user_settings(environment) else {
        return vec![fail("there is no home directory", "set `HOME`").named("settings")];
    };
    let levels = Levels::read(checkout, &user_settings);
    let config = user_settings.parent().unwrap_or(&user_settings);
    let mut checks = vec![
        levels.project_file().named("settings"),
        levels.project_hooks().named("hooks"),
        levels.other_files().named("other-settings"),
        levels.hooks_enabled().named("hooks-enabled"),
        levels.subdirectory_cover().named("user-hooks"),
        levels
            .mods(super::mods::installed(config, &checkout.root))
            .named("mods"),
        version().named("claude-code"),
    ];
    if let Some(command) = levels.our_exact_command()
        && !hooks::is_sandboxed()
    {
        checks.push(probe(checkout, command).named("probe"));
    }
    checks
}

fn probe(checkout: &Checkout, command: &str) -> Diagnosis {
    let event = json!({
        "hook_event_name": "PreToolUse",
        "session_id": "doctor",
        "cwd": checkout.root.to_string_lossy(),
        "tool_name": PROBE_TOOL,
        "tool_input": {},
    });
    let mut hook = health::shell(command);
    hook.current_dir(&checkout.root)
        .env(PROJECT_VARIABLE, &checkout.root);
    health::probe(&mut hook, &event, |reply| {
        let output = reply.get("hookSpecificOutput")?;
        let reason = output.get("permissionDecisionReason")?.as_str()?;
        (output.get("permissionDecision")? == "deny").then_some(reason)
    })
}

fn version() -> Diagnosis {
    let Ok(answer) = health::stdout(system_tool("claude").arg("--version"), "") else {
        return warn(
            "no working Claude Code is on PATH",
            "run `npm install -g @anthropic-ai/claude-code`",
        );
    };
    let version = answer.split_whitespace().next().unwrap_or_default();
    let numbers: Vec<u32> = version
        .split(['.', '-'])
        .map_while(|number| number.parse().ok())
        .collect();
    if *numbers >= *FIRST_WITH_ON_FAILURE.as_slice() {
        return pass(format!("version {version}"));
    }
    warn(
        format!(
            "Claude Code {version} is too old for `onFailure`: a hook that hangs lets the call run"
        ),
        "run `claude update`",
    )
}
