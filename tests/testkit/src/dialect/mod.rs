//! The switch that runs the hook's tests through another agent's adapter:
//!
//! ```sh
//! SCOUT_TEST_AGENT=codex cargo test --test hook
//! ```
//!
//! Tests are written in Claude Code's terms. A dialect rewrites each event and each reply.

mod codex;
mod copilot;
mod cursor;
mod gemini;
mod opencode;

use std::{env, fs, thread};

use serde_json::{Value, json};

use crate::{JOURNAL_FILE, Ran, Sandbox, run};

/// Names the agent that [`Sandbox::hook`] speaks for.
pub const AGENT_VARIABLE: &str = "SCOUT_TEST_AGENT";

/// Every agent but Claude Code.
pub const DIALECTS: &[&dyn Dialect] = &[
    &codex::Codex,
    &copilot::Copilot,
    &cursor::Cursor,
    &gemini::Gemini,
    &opencode::OpenCode,
];

/// How one agent words what Claude Code sends and reads.
pub trait Dialect: Sync {
    /// The agent's name, as `--agent` takes it.
    fn name(&self) -> &'static str;

    /// Claude Code's event as this agent would send it. None if it has no such event or tool, in
    /// which case a test sends the event as Claude Code.
    fn event(&self, claudes: &Value) -> Option<Value>;

    /// What the hook printed for this agent, as it would be printed for Claude Code.
    fn reply(&self, printed: Value) -> Value;

    /// The hook tests that are not meant to hold for this agent, each by the start of its full
    /// name. They run as Claude Code.
    fn differing_tests(&self) -> &'static [Difference];

    /// The corpus rows that are meant to get another decision, each by some text in its tool or
    /// input.
    fn differing_cases(&self) -> &'static [Difference] {
        &[]
    }
}

/// What differs, and why.
pub type Difference = (&'static str, &'static str);

/// The tests that differ for every agent but Claude Code.
#[rustfmt::skip]
const CLAUDES_OWN: [Difference; 9] = [
    ("events::a_session_starts_with_the_scope_and_a_word", "each agent has its own gaps in cover"),
    ("events::an_unlisted_program_can_be_left_to_claude_code", "only Claude Code has an auto mode"),
    ("grants::", "a yes is remembered only from a prompt that was surely shown"),
    ("journal_faults::rotation_by_another_program", "a silent allow is told by its receipt, which moves"),
    ("journal_faults::when_no_receipt_can_be_written", "where no prompt is shown, the call is refused"),
    ("own_rules::", "these write the settings of Claude Code"),
    ("passes::", "these name the agent themselves"),
    ("tools::leaving_the_sandbox", "the flag is Claude Code's"),
    ("turn::baseline::background_work", "only Claude Code lists its background tasks at a turn's end"),
];

/// The start of the name of each hook test that is not meant to hold in this dialect.
pub fn differing_tests(dialect: &dyn Dialect) -> impl Iterator<Item = &'static str> {
    let differences = CLAUDES_OWN.iter().chain(dialect.differing_tests());
    differences.map(|(start, _)| *start)
}

/// The dialect that the switch selects for the running test.
pub(crate) fn selected() -> Option<&'static dyn Dialect> {
    let name = env::var(AGENT_VARIABLE).ok()?;
    let dialect = DIALECTS.iter().find(|dialect| dialect.name() == name);
    let dialect = *dialect.unwrap_or_else(|| panic!("{AGENT_VARIABLE} names no dialect: {name}"));
    let thread = thread::current();
    let test = thread.name().unwrap_or_default();
    let differs = differing_tests(dialect).any(|start| test.starts_with(start));
    (!differs).then_some(dialect)
}

/// Sends Claude Code's event in a dialect, and gives the reply in Claude Code's terms.
pub(crate) fn send(sandbox: &Sandbox, dialect: &dyn Dialect, event: &Value) -> Option<Ran> {
    let translated = dialect.event(event)?;
    let earlier = receipts(sandbox).len();
    let mut ran = sandbox.hook_of(dialect.name(), &translated);
    let mut reply = if ran.stdout.is_empty() {
        json!({})
    } else {
        dialect.reply(ran.json())
    };
    if event["hook_event_name"] == "PreToolUse" {
        // A call that was delivered before has no new receipt.
        let mut all = receipts(sandbox).into_iter().enumerate();
        let was_allowed = all.any(|(index, it)| {
            let is_this_calls = index >= earlier || it["tool_use_id"] == event["tool_use_id"];
            is_this_calls && it["decision"] == "allow" && it["delivered"] == "silence"
        });
        undo_lowering(&mut reply, was_allowed);
    }
    ran.stdout = if reply == json!({}) {
        String::new()
    } else {
        format!("{reply}\n")
    };
    Some(ran)
}

/// Two differences are meant for any agent: an ask may be a refusal that `allow --once` lifts, and
/// an allow may be silence.
fn undo_lowering(reply: &mut Value, was_allowed: bool) {
    let said = &reply["hookSpecificOutput"];
    let reason = said["permissionDecisionReason"].as_str();
    let meant = match said["permissionDecision"].as_str() {
        Some("deny") if reason.and_then(pass_id).is_some() => "ask",
        None if was_allowed => "allow",
        _ => return,
    };
    reply["hookSpecificOutput"]["permissionDecision"] = meant.into();
}

/// The receipts that can be read, in a journal that a test may have spoilt.
fn receipts(sandbox: &Sandbox) -> Vec<Value> {
    let journal = fs::read(sandbox.path(JOURNAL_FILE)).unwrap_or_default();
    let lines = journal.split(|byte| *byte == b'\n');
    lines
        .filter_map(|line| serde_json::from_slice(line).ok())
        .collect()
}

fn pass_id(text: &str) -> Option<&str> {
    let (_, rest) = text.split_once("frontier-scout allow --once ")?;
    rest.split('`').next()
}

impl Sandbox {
    /// Sends an agent's own event through the real shim.
    pub fn hook_of(&self, agent: &str, event: &Value) -> Ran {
        let mut hook = self.command("frontier-scout-hook");
        hook.envs(["COPILOT_PROJECT_DIR", "CURSOR_PROJECT_DIR"].map(|name| (name, &self.repo)));
        run(hook.args(["--agent", agent]), event.to_string())
    }

    /// Runs the `allow --once` that a refusal names.
    #[track_caller]
    pub fn allow_once(&self, refusal: &Ran) {
        let id = pass_id(&refusal.stdout).unwrap_or_else(|| panic!("no pass in {refusal:?}"));
        self.scout(&["allow", "--once", id]).ok();
    }

    /// Sends a call that must ask, says yes as a person would, and gives the call that then runs.
    #[track_caller]
    pub fn approve(&self, mut call: Value) -> Value {
        let asked = self.hook(&call);
        assert_eq!(asked.decision(), "ask");
        if pass_id(&asked.stdout).is_some() {
            self.allow_once(&asked);
            call["tool_use_id"] = format!("{}-again", text(&call["tool_use_id"])).into();
            assert_eq!(self.hook(&call).decision(), "allow");
        }
        call
    }
}

/// The text of a JSON string, and nothing for any other value.
fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// The exit status for which Claude Code's event at a call's end stands. None if the call still
/// runs.
fn exit_code(claudes: &Value) -> Option<i32> {
    let has = |fields: &[&str]| {
        let mut values = fields.iter().map(|field| &claudes["tool_response"][field]);
        values.any(|value| !value.is_null() && value != false)
    };
    let has_failed = claudes["hook_event_name"] == "PostToolUseFailure"
        || has(&["interrupted", "exitMeaning", "returnCodeInterpretation"]);
    let is_running = claudes["tool_input"]["run_in_background"] == true
        || has(&[
            "backgroundTaskId",
            "isAsync",
            "timedOutAfterMs",
            "timeoutMs",
        ]);
    (!is_running).then_some(i32::from(has_failed))
}
