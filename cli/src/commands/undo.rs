//! `undo`: lists what calls destroyed, and puts it back.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use jiff::{SignedDuration, Timestamp};
use scout_repo::Checkout;
use scout_sys::files::canonical;
use scout_undo::{Caller, KEPT_DAYS, Loss, Restoration, Store, Wanted};
use serde_json::json;

use crate::args::{self, RepoArgs};
use crate::audit;
use crate::output::{self, count, shown, shown_path};
use crate::style::{self, paint};

const SHOWN_CALLS: usize = 20;
const SHOWN_FILES: usize = 10;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    repo: RepoArgs,
    /// Put back each file's newest copy that differs from what is there; for a directory, what the
    /// latest call destroyed in it
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Put back all that this call destroyed, or only the given paths
    #[arg(long, value_name = "ID")]
    call: Option<String>,
    /// Do not ask first
    #[arg(long, short)]
    yes: bool,
    /// List every call, and files that were merely edited too
    #[arg(long, conflicts_with_all = ["paths", "call"])]
    all: bool,
    /// Print the list as JSON
    #[arg(long, conflicts_with_all = ["paths", "call"])]
    json: bool,
}

pub(crate) fn run(args: Args) -> Result<ExitCode> {
    let checkout = args.repo.checkout()?;
    let store = store_of(&checkout)?;
    if args.paths.is_empty() && args.call.is_none() {
        let losses = store.losses(Timestamp::UNIX_EPOCH);
        return list(losses.context("cannot read the saved copies")?, &args);
    }
    let chosen = choose(&store, &args)?;
    if chosen.is_empty() {
        say!("Nothing to put back: those files are as they were before that call.");
        return Ok(ExitCode::SUCCESS);
    }
    if !args.yes && !is_confirmed(&chosen)? {
        say!("Nothing has changed.");
        return Ok(ExitCode::FAILURE);
    }
    restore(&store, checkout, &chosen)
}

/// Copies a file that one of our commands is about to replace, and says how to get it back.
pub(super) fn keep(checkout: &Checkout, path: &Path, command: &str) -> Result<()> {
    let caller = Caller::new(checkout.clone(), None, command.to_owned());
    let (name, real) = (shown_path(path), canonical(path)?);
    let kept = store_of(checkout)?.save_file(&caller, &real);
    kept.with_context(|| format!("cannot keep a copy of {name}; move it away, and try again"))?;
    let way_back = format!("frontier-scout undo --call {}", caller.id);
    say!(
        "The old {name} is kept: {}",
        paint(style::COMMAND, way_back)
    );
    Ok(())
}

fn store_of(checkout: &Checkout) -> Result<Store> {
    Store::of(checkout).context("there is no home directory; set HOME")
}

fn list(mut losses: Vec<Loss>, args: &Args) -> Result<ExitCode> {
    let (mut most_calls, mut most_files) = (usize::MAX, usize::MAX);
    if !args.all {
        losses
            .iter_mut()
            .for_each(|loss| loss.files.retain(|file| file.is_gone));
        losses.retain(|loss| !loss.files.is_empty());
        (most_calls, most_files) = (SHOWN_CALLS, SHOWN_FILES);
    }
    if args.json {
        output::json(&losses.iter().map(as_json).collect::<Vec<_>>())?;
        return Ok(ExitCode::SUCCESS);
    }
    if losses.is_empty() {
        let others = if args.all {
            ""
        } else {
            " `--all` lists edits too."
        };
        say!("No call of the last {KEPT_DAYS} days has destroyed work that git lacks.{others}");
        return Ok(ExitCode::SUCCESS);
    }
    for loss in losses.iter().take(most_calls) {
        let (id, age) = (
            paint(style::HEADING, &loss.call),
            paint(style::FAINT, age(loss.at)),
        );
        say!("{id}  {age}  {}", shown(&loss.summary));
        for file in loss.files.iter().take(most_files) {
            let fate = match (file.path.symlink_metadata().is_ok(), file.is_gone) {
                (true, true) => "replaced",
                (true, false) => "edited",
                (false, true) => "deleted",
                (false, false) => "moved",
            };
            let whose = if file.is_persons {
                ""
            } else {
                " (the agent's own)"
            };
            say!(
                "  {fate:>8} {}{}",
                shown_path(&file.path),
                paint(style::FAINT, whose)
            );
        }
        if loss.files.len() > most_files {
            say!("  and {} more", loss.files.len() - most_files);
        }
    }
    if losses.len() > most_calls {
        say!(
            "`--all` lists {} too.",
            count(losses.len() - most_calls, "earlier call")
        );
    }
    let command = |rest| paint(style::COMMAND, format!("frontier-scout undo {rest}"));
    say!(
        "\nPut them back with {} or {}.",
        command("PATH"),
        command("--call ID")
    );
    Ok(ExitCode::SUCCESS)
}

fn as_json(loss: &Loss) -> serde_json::Value {
    let files = loss.files.iter().map(|file| {
        let path = file.path.to_string_lossy();
        json!({"path": path, "is_gone": file.is_gone, "is_persons": file.is_persons})
    });
    json!({
        "call": loss.call,
        "at": loss.at,
        "session_id": loss.session,
        "summary": loss.summary,
        "files": files.collect::<Vec<_>>(),
    })
}

fn age(at: Timestamp) -> String {
    let age = Timestamp::now()
        .duration_since(at)
        .max(SignedDuration::ZERO);
    match age.as_mins() {
        0 => "just now".to_owned(),
        minutes @ ..120 => format!("{minutes} min ago"),
        _ if age.as_hours() < 48 => format!("{} hours ago", age.as_hours()),
        _ => format!("{} days ago", age.as_hours() / 24),
    }
}

/// Fails, before anything is changed, if a path has nothing to put back.
fn choose(store: &Store, args: &Args) -> Result<Vec<Restoration>> {
    let of_call = match args.call.as_deref().map(str::trim) {
        Some(id) => {
            ensure!(
                store.has_call(id)?,
                "no call has the id `{id}`; `frontier-scout undo` lists them, in the agent's repository"
            );
            Some(store.restorations(Wanted::Call(id))?)
        }
        None => None,
    };
    if args.paths.is_empty() {
        return Ok(of_call.unwrap_or_default());
    }
    let mut chosen = BTreeMap::new();
    for given in &args.paths {
        let find = |path: &Path| match &of_call {
            Some(all) => Ok(all
                .iter()
                .filter(|it| it.path.starts_with(path))
                .cloned()
                .collect()),
            None => store.restorations(Wanted::Path(path)),
        };
        let path = located(given)?;
        let mut found = find(&path)?;
        // A write through a symlink changed the file that it leads to.
        if let Some(real) = canonical(&path).ok().filter(|_| found.is_empty()) {
            found = find(&real)?;
        }
        ensure!(
            !found.is_empty(),
            "no copy of `{}` differs from what is there; `frontier-scout undo --all` lists the copies",
            given.display()
        );
        chosen.extend(found.into_iter().map(|it| (it.path.clone(), it)));
    }
    Ok(chosen.into_values().collect())
}

/// The real path of a name that may be gone with its directories, or may be a symlink.
fn located(given: &Path) -> Result<PathBuf> {
    let absolute = std::path::absolute(given).context("cannot find the working directory")?;
    let mut path = PathBuf::new();
    for component in absolute.components() {
        path = canonical(&path).unwrap_or(path);
        match component {
            Component::ParentDir => _ = path.pop(),
            other => path.push(other),
        }
    }
    Ok(path)
}

fn is_confirmed(chosen: &[Restoration]) -> Result<bool> {
    for it in chosen {
        let is_there = it.path.symlink_metadata().is_ok();
        let verb = if is_there { "replace" } else { "recreate" };
        say!(
            "{verb:>8} {}, lost {}",
            shown_path(&it.path),
            age(it.lost_at)
        );
    }
    ensure!(
        args::is_interactive(),
        "there is no terminal to confirm on; add `--yes`"
    );
    args::confirm(&format!("Put back {}?", count(chosen.len(), "file")))
}

fn restore(store: &Store, checkout: Checkout, chosen: &[Restoration]) -> Result<ExitCode> {
    let caller = Caller::new(checkout.clone(), None, "frontier-scout undo".to_owned());
    let replaces = chosen.iter().any(|it| it.path.symlink_metadata().is_ok());
    let results = (store.restore(&caller, chosen))
        .context("cannot keep a copy of what is there, so nothing has changed")?;
    let mut restored = Vec::new();
    for (Restoration { path, .. }, result) in chosen.iter().zip(results) {
        match result.with_context(|| format!("cannot put back {}", shown_path(path))) {
            Ok(()) => {
                say!("{} {}", paint(style::GOOD, "restored"), shown_path(path));
                restored.push(path);
            }
            Err(error) => output::report(&error),
        }
    }
    let name = |path: &&PathBuf| {
        path.strip_prefix(&checkout.root)
            .unwrap_or(path)
            .display()
            .to_string()
    };
    let names: Vec<_> = restored.iter().map(name).collect();
    if !names.is_empty() {
        audit::record(&checkout, &format!("undo {}", names.join(" ")), names);
    }
    if replaces && !restored.is_empty() {
        let way_back = format!("frontier-scout undo --call {}", caller.id);
        say!(
            "What was there is kept: {}",
            paint(style::COMMAND, way_back)
        );
    }
    Ok(ExitCode::from(u8::from(restored.len() < chosen.len())))
}
