//! Passes for the event's call, which a person gives with `allow --once`.

use std::path::Path;

use scout_decide::{Outcome, secrets_of};
use scout_engine::{Effect, Target, Verdict};
use scout_proto::call::Action;
use scout_proto::once::{Fingerprint, Passes, TakenPass, WaitingCall};
use scout_redact::shown;
use scout_repo::files::read_limited;
use sha2::{Digest, Sha256};

use super::{EventContext, receipts};
use crate::stamp::Stamp;

/// Past this, a file is known by its stamp and not by its contents.
const MAX_HASHED_BYTES: u64 = 8 << 20;
const MAX_HASHED_FILES: usize = 16;

/// The call's pass, if it has one.
pub(super) fn find(cx: &EventContext, ask: &Outcome) -> Option<Fingerprint> {
    let passes = passes(cx).filter(Passes::are_in_use)?;
    fingerprint(cx, ask).filter(|call| passes.has(call))
}

/// Takes the pass that lifted the outcome. If another process was first, the outcome asks again.
pub(super) fn take(cx: &EventContext, outcome: &mut Outcome) -> Option<TakenPass> {
    let pass = outcome.pass.as_ref()?;
    let taken = passes(cx).and_then(|passes| passes.take(pass));
    if taken.is_none() {
        outcome.withdraw_pass();
    }
    taken
}

/// Records that the call waits, and gives the id under which a person can approve it.
pub(super) fn offer(cx: &EventContext, ask: &Outcome) -> Option<String> {
    let call = &cx.event.tool_use()?.call;
    let waiting = WaitingCall {
        fingerprint: fingerprint(cx, ask)?,
        summary: receipts::summary(call),
        reason: shown(&*secrets_of(call).hide(&ask.deciding.reason)),
    };
    let noted = passes(cx)?.note_waiting(&waiting);
    noted
        .inspect_err(|error| {
            cx.user
                .tell_once(&format!("cannot offer `allow --once`: {error}"))
        })
        .ok()?;
    Some(waiting.fingerprint.id().to_owned())
}

fn passes(cx: &EventContext) -> Option<Passes> {
    Passes::of(&cx.guard().checkout.main_root)
}

/// A pass covers what the person was shown: this call, with these effects and objections, and with
/// the code that it would run as it was then.
fn fingerprint(cx: &EventContext, ask: &Outcome) -> Option<Fingerprint> {
    let tool_use = cx.event.tool_use()?;
    // A model words a command's description anew each time, so only the command counts.
    let input = match &tool_use.call.action {
        shell @ Action::Shell { .. } => format!("{shell:?} {}", tool_use.call.leaves_sandbox),
        _ => format!("{:?} {:?}", tool_use.call.tool, tool_use.input_hash),
    };
    let call = (cx.event.agent, &cx.event.cwd, input, ask.deciding.rule);
    let mut digest = Sha256::new_with_prefix(format!("{call:?}"));
    if let Some(verdict) = &ask.verdict {
        for judged in &verdict.effects {
            digest.update(format!("{:?}", (&judged.effect, judged.cause)));
        }
        for (index, file) in possible_code(verdict).enumerate() {
            let contents = (index < MAX_HASHED_FILES).then(|| read_limited(file, MAX_HASHED_BYTES));
            match contents {
                Some(Ok(contents)) => digest.update(Sha256::digest(contents)),
                _ => digest.update(format!(
                    "{:?}",
                    Stamp::at(file).filter(|it| !it.is_directory())
                )),
            }
        }
    }
    Some(Fingerprint(format!("{:x}", digest.finalize())))
}

/// The scripts that a call runs and, if a program is objected to, the files that it is given.
fn possible_code(verdict: &Verdict) -> impl Iterator<Item = &Path> {
    let doubts_a_program = verdict
        .objections()
        .any(|it| matches!(it.effect, Effect::Run(_)));
    verdict
        .effects
        .iter()
        .filter_map(move |judged| match &judged.effect {
            Effect::Run(invocation) => invocation.script.as_deref(),
            Effect::Read(Target::Path(file)) | Effect::Pass(Target::Path(file))
                if doubts_a_program =>
            {
                Some(file.absolute.as_path())
            }
            _ => None,
        })
}
