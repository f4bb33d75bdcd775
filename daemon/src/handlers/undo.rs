//! The saved copies' part in each event: copying before a call, noting its end, and telling the
//! user at the end of a turn what work of theirs has gone.

use std::cell::LazyCell;
use std::io;
use std::path::{Path, PathBuf};

use scout_decide::{Answer, Outcome, secrets_of};
use scout_proto::call::Call;
use scout_receipts::Receipt;
use scout_redact::{count, in_backticks};
use scout_repo::Context;
use scout_repo::losses::{Fate, Findings, Uncopied, Unseen};
use scout_sys::process::release_free_memory;
use scout_undo::{Caller, Loss, Saved, Store};

use super::{EventContext, receipts};

const MAX_TOLD_CALLS: usize = 5;
const MAX_TOLD_FILES: usize = 5;

/// What was saved for one call.
#[derive(Default)]
pub(super) struct Copies {
    /// The call's id among the saved copies.
    pub(super) id: Option<String>,
    /// What the call must be decided again with, unless it is empty.
    pub(super) findings: Findings,
    files: Vec<PathBuf>,
}

impl Copies {
    /// Names the copies in the call's receipt.
    pub(super) fn note_in(&self, receipt: &mut Receipt, root: &Path) {
        receipt.undo_call = self.id.clone().filter(|_| !self.files.is_empty());
        receipt.files_saved = self.files.iter().map(|path| name_in(root, path)).collect();
    }
}

/// Copies what a call could destroy, if it may yet run.
pub(super) async fn save(
    cx: &EventContext<'_>,
    call: &Call,
    context: &Context,
    outcome: &Outcome,
) -> Copies {
    let losses = outcome.verdict.as_ref().map(|verdict| &verdict.losses);
    let losses = losses.filter(|it| !it.is_empty() && outcome.answer() != Answer::Deny);
    let Some((mut losses, policy)) = losses.cloned().zip(cx.guard().effective().cloned()) else {
        return Copies::default();
    };
    // Only a copy needs its exact name, so a new file that is named after a secret gets no record.
    let secrets = LazyCell::new(|| secrets_of(call));
    losses.files.retain(|path, fate| {
        let name = name_in(&cx.worktree.root, path);
        *fate != Fate::Created || secrets.redact(&name) == name
    });
    let (checkout, session) = (cx.worktree.clone(), cx.event.session_id.clone());
    let mut caller = Caller::new(checkout, session, String::new());
    let store = store(cx);
    let id = store.as_ref().map(|_| caller.id.clone());
    if losses.only_creates() {
        if let Some(store) = store {
            // If this fails, the files count as a person's, which is the safe side.
            cx.after_reply(move |_| _ = store.note_creations(&caller, &losses));
        }
        return Copies {
            id,
            ..Copies::default()
        };
    }
    caller.summary = receipts::summary(call);
    let sweeping = (losses.unseen != Unseen::Nothing).then(|| Context {
        checkout: cx.worktree.clone(),
        ..context.clone()
    });
    let reads_whole_log = !losses.discards.is_empty();
    let saved = in_background(move || match store {
        Some(store) => {
            let secret_files = || sweeping.iter().flat_map(scout_secrets::files).collect();
            store.save(&caller, &losses, &policy, secret_files)
        }
        None => {
            let homeless = Uncopied::Failed("there is no home directory".to_owned());
            Saved {
                findings: scout_undo::foresee(&losses, &caller.checkout, &policy, Some(homeless)),
                ..Saved::default()
            }
        }
    });
    let saved = saved.await;
    if reads_whole_log {
        cx.after_reply(|_| release_free_memory());
    }
    if let Some(trouble) = &saved.trouble {
        tell_of_failure(cx, trouble);
    }
    Copies {
        id,
        findings: saved.findings,
        files: saved.files,
    }
}

/// Notes how a call has left its files, which shows them to be the agent's work.
pub(super) fn note_end(cx: &EventContext) {
    let Some((call, store)) = cx.started.as_ref().zip(store(cx)) else {
        return;
    };
    let written = call.writes.iter().map(|name| cx.worktree.root.join(name));
    if let Some(Err(error)) = call
        .undo_call
        .as_ref()
        .map(|id| store.note_end(id, written))
    {
        tell_of_failure(cx, &error);
    }
}

/// Has the working tree listed anew, at a prompt.
pub(super) async fn begin_turn(cx: &EventContext<'_>) {
    if let Some(store) = store(cx) {
        in_background(move || store.begin_turn()).await;
    }
}

/// Tells the user how to get back the work of theirs that has gone during the turn.
pub(super) async fn end_turn(cx: &EventContext<'_>) {
    let Some((store, session)) = store(cx).zip(cx.event.session_id.clone()) else {
        return;
    };
    let checkout = cx.worktree.clone();
    cx.after_reply(|_| release_free_memory());
    match in_background(move || store.end_turn(&checkout, &session)).await {
        Ok(losses) if losses.is_empty() => {}
        Ok(losses) => tell_of_losses(cx, &losses),
        Err(error) => tell_of_failure(cx, &error),
    }
    crate::pruning::start();
}

fn tell_of_losses(cx: &EventContext, losses: &[Loss]) {
    let total = losses.iter().map(|loss| loss.files.len()).sum();
    cx.user.tell(&format!(
        "Frontier Scout: uncommitted work from outside this session has gone from {} during \
        this turn. To get it back:",
        count(total, "file")
    ));
    for loss in losses.iter().take(MAX_TOLD_CALLS) {
        let files = loss.files.iter().take(MAX_TOLD_FILES);
        let names = files.map(|file| in_backticks(&name_in(&cx.worktree.root, &file.path)));
        let mut names = names.collect::<Vec<_>>().join(", ");
        if loss.files.len() > MAX_TOLD_FILES {
            names += &format!(" and {} more", loss.files.len() - MAX_TOLD_FILES);
        }
        let line = format!("- {names}: `frontier-scout undo --call {}`", loss.call);
        cx.user.tell(&line);
    }
    if losses.len() > MAX_TOLD_CALLS {
        cx.user.tell("- `frontier-scout undo` lists the rest");
    }
}

/// None where the policy turns copies off, or the user has no home.
fn store(cx: &EventContext) -> Option<Store> {
    cx.guard().effective().filter(|it| it.policy().undo)?;
    let kept = cx.state.copies.get_or_init(|| Store::of(&cx.worktree));
    kept.clone()
}

fn name_in(root: &Path, path: &Path) -> String {
    let name = path.strip_prefix(root).unwrap_or(path);
    scout_redact::printable(name.as_os_str().as_encoded_bytes())
}

/// A panic there is one here, and so stops the call.
async fn in_background<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    let done = tokio::task::spawn_blocking(work).await;
    done.unwrap_or_else(|error| std::panic::resume_unwind(Box::new(error)))
}

fn tell_of_failure(cx: &EventContext, error: &io::Error) {
    let trouble = format!("could not save copies of uncommitted work: {error}");
    cx.user.tell_once(&trouble);
}
