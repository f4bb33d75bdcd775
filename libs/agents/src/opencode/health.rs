//! What `doctor` checks for OpenCode, which says nothing when it skips a plugin.

use std::path::Path;
use std::{env, fs, io};

use scout_proto::call::PROBE_TOOL;
use scout_proto::environment::Environment;
use scout_repo::Checkout;
use scout_repo::plan::read_if_present;
use scout_repo::process::system_tool;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::places::{self, PROJECT_PLUGIN, USER_PLUGIN};
use super::plugin;
use crate::setup::health::{self, COMPILE, Check, Diagnosis, RUN_AGAIN, Status, fail, pass, warn};

const PROGRAM: &str = "opencode";
const INSTALL: &str = "run `npm install -g opencode-ai@1`";

/// Loads the plugin and makes the call that arrives on standard input, as OpenCode would.
const LOADER: &str = r#"
const { cwd, tool } = await Bun.stdin.json()
const { FrontierScout } = await import("./plugin.js")
const client = { session: { get: async () => ({}) }, tui: { showToast: async () => {} } }
const hooks = await FrontierScout({ client, directory: cwd, worktree: cwd })
const call = hooks["tool.execute.before"]({ tool, sessionID: "doctor", callID: "probe" }, { args: {} })
console.log(JSON.stringify(await call.then(() => ({}), (error) => ({ refusal: error.message }))))
"#;

pub(super) fn checks(checkout: &Checkout, environment: &Environment) -> Vec<Check> {
    let version = version().named("opencode");
    let can_load = version.status == Status::Pass;
    let mut checks = vec![
        project_plugin(&checkout.root).named("opencode-plugin"),
        plugins_enabled(environment).named("opencode-enabled"),
        version,
    ];
    if crate::confining_agent().is_none() {
        checks.push(probe(&checkout.root, can_load).named("opencode-probe"));
    }
    checks
}

fn holds_plugin(file: &Path) -> bool {
    read_if_present(file)
        .is_ok_and(|text| text.is_some_and(|text| plugin::is_of_some_release(&text)))
}

fn project_plugin(root: &Path) -> Diagnosis {
    if holds_plugin(&root.join(PROJECT_PLUGIN)) {
        return pass(PROJECT_PLUGIN);
    }
    fail(
        format!("{PROJECT_PLUGIN} is missing, or was edited"),
        COMPILE,
    )
}

fn plugins_enabled(environment: &Environment) -> Diagnosis {
    let is_on =
        |name| env::var(name).is_ok_and(|value| value == "1" || value.eq_ignore_ascii_case("true"));
    let config = places::config_directory(environment);
    let has_user_plugin = config.is_some_and(|config| holds_plugin(&config.join(USER_PLUGIN)));
    if is_on("OPENCODE_PURE") {
        return fail(
            "`OPENCODE_PURE` switches every plugin off",
            &format!("unset it {RUN_AGAIN}"),
        );
    }
    if is_on("OPENCODE_DISABLE_PROJECT_CONFIG") && !has_user_plugin {
        return fail(
            "`OPENCODE_DISABLE_PROJECT_CONFIG` switches the project's plugins off",
            "unset it, or run `frontier-scout install --user`",
        );
    }
    pass("no variable switches the plugin off")
}

fn version() -> Diagnosis {
    match health::stdout(system_tool(PROGRAM).arg("--version"), "") {
        Ok(version) if version.starts_with("1.") => pass(format!("version {version}")),
        Ok(version) => warn(
            format!("OpenCode {version} is unguarded, because only version 1 runs our plugin"),
            INSTALL,
        ),
        Err(_) => warn("no working OpenCode is on PATH", INSTALL),
    }
}

/// Without an OpenCode that `can_load` the plugin, only the plugin's shell line is tried.
fn probe(root: &Path, can_load: bool) -> Diagnosis {
    let event = json!({
        "hook_event_name": "tool.execute.before",
        "session_id": "doctor",
        "cwd": root.to_string_lossy(),
        "tool": PROBE_TOOL,
    });
    if !can_load {
        let mut hook = health::shell(&plugin::gating_command());
        return health::probe(hook.current_dir(root), &event, refusal_in);
    }
    match scratch_copy() {
        // A real start would run the repository's other plugins and use the network. This variable
        // makes the program a plain JavaScript runtime.
        Ok(scratch) => {
            let mut runtime = system_tool(PROGRAM);
            runtime
                .env("BUN_BE_BUN", "1")
                .arg("loader.js")
                .current_dir(&scratch);
            health::probe(&mut runtime, &event, refusal_in)
        }
        Err(error) => warn(
            format!("the plugin cannot be tried: {error}"),
            &format!("make `TMPDIR` writable {RUN_AGAIN}"),
        ),
    }
}

fn scratch_copy() -> io::Result<TempDir> {
    let scratch = TempDir::new()?;
    fs::write(scratch.path().join("plugin.js"), plugin::source())?;
    fs::write(scratch.path().join("loader.js"), LOADER)?;
    Ok(scratch)
}

fn refusal_in(reply: &Value) -> Option<&str> {
    reply.get("refusal")?.as_str()
}
