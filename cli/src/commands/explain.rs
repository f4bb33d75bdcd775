//! `explain`: the decision that the hook would give a call, and why.

mod render;

use std::process::ExitCode;

use anyhow::{Context as _, Result, bail};
use scout_decide::{Question, Rules, decide};
use scout_engine::{Cause, Context, Grant, Verdict};
use scout_proto::Decision;
use scout_proto::call::{Action, Call, READ_TOOL, WRITE_TOOL};
use scout_proto::state::SessionsDirectory;

use crate::args::PolicyArgs;
use crate::output::{self, shown};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    call: CallArgs,
    #[command(flatten)]
    policy: PolicyArgs,
    /// The tool's input, such as '{"path": ".env"}'
    #[arg(long, value_name = "JSON", requires = "tool", conflicts_with_all = ["command", "read", "write"])]
    input: Option<String>,
    /// Count the grants of this session, whose id is in its receipts
    #[arg(long, value_name = "ID")]
    session: Option<String>,
    /// Print the verdict as JSON
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
struct CallArgs {
    /// A shell command, in quotes. It is judged, never run
    command: Option<String>,
    /// Judge this PowerShell command
    #[arg(long, value_name = "COMMAND")]
    powershell: Option<String>,
    /// Judge writing this file
    #[arg(long, value_name = "PATH")]
    write: Option<String>,
    /// Judge reading this file
    #[arg(long, value_name = "PATH")]
    read: Option<String>,
    /// Judge using this tool, such as WebFetch or mcp__github__list_issues
    #[arg(long, value_name = "NAME")]
    tool: Option<String>,
}

impl CallArgs {
    fn call(self) -> Call {
        if let Some(command) = self.powershell {
            return Call::powershell(command);
        }
        let (tool, action) = match (
            self.command,
            self.write,
            self.read,
            self.tool.unwrap_or_default(),
        ) {
            (Some(command), ..) => return Call::shell(command),
            (_, Some(path), ..) => (WRITE_TOOL.to_owned(), Action::Write { path }),
            (.., Some(path), _) => (READ_TOOL.to_owned(), Action::Read { path }),
            (.., tool) => (tool.clone(), scout_agents::action_of(&tool)),
        };
        Call::new(tool, action)
    }
}

pub(crate) fn run(args: Args) -> Result<ExitCode> {
    let (checkout, policy) = args.policy.in_force()?;
    let is_bare_tool = args.call.tool.is_some() && args.input.is_none();
    let call = match args.call.tool.as_ref().zip(args.input.as_ref()) {
        Some((tool, input)) => {
            let input = serde_json::from_str(input).context("`--input` must be a JSON object")?;
            scout_agents::call_in_policy_terms(tool, input)
        }
        None => args.call.call(),
    };
    let mut context = Context {
        cwd: args.policy.repo.directory()?,
        ..scout_agents::context_from_env(checkout)
    };
    let sessions = SessionsDirectory::of(&context.checkout.root);
    let held = match sessions.zip(args.session) {
        Some((sessions, id)) => Grant::held_in(&sessions.session(&id)),
        None => Vec::new(),
    };
    let rules = Rules::new(&policy)?;
    let judge = |context: &Context| {
        decide(&Question {
            memory: &held,
            ..Question::new(&call, context, &rules)
        })
    };
    let mut outcome = judge(&context);
    if let Some(Verdict { losses, .. }) = &outcome.verdict {
        context.findings = scout_undo::foresee(losses, &context.checkout, &policy, None);
    }
    if !context.findings.is_empty() {
        outcome = judge(&context);
    }
    let mut verdict = outcome.verdict.context("the call cannot be judged")?;
    if let Action::Shell { command, .. } = &call.action {
        verdict = verdict.without_secrets_of(command);
    }
    for (_, text) in scout_engine::judged_arguments(&call) {
        verdict = verdict.without_secrets_of(&text);
    }
    let needs_input = matches!(
        call.action,
        Action::Shell { .. } | Action::Read { .. } | Action::Write { .. }
    );
    if is_bare_tool && needs_input && verdict.cause != Cause::BlockedTool {
        bail!(
            "the decision on `{}` depends on its input; give a command, `--read PATH` or \
            `--write PATH`",
            call.tool
        );
    }
    if args.json {
        output::json(&verdict)?;
    } else {
        render::print(&verdict, &call, &policy, outcome.mode);
        for grant in outcome.used {
            say!(
                "An earlier yes in this session covers {}.",
                shown(grant.to_string())
            );
        }
    }
    Ok(ExitCode::from(match verdict.decision {
        Decision::Allow => 0,
        Decision::Ask => 3,
        Decision::Deny => 4,
    }))
}
