//! Gets an event its answer: from the running daemon, from a new one, from a single run, or by failing closed.

use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use std::{env, io};

use scout_agents::claude::event::{Event, EventKind, well_formed};
use scout_agents::claude::reply::Reply;
use scout_policy::MAX_POLICY_BYTES;
use scout_proto::Decision;
use scout_proto::layout::POLICY_FILE;
use scout_proto::socket::Address;
use scout_proto::state::SessionsDirectory;
use scout_proto::wire::{Answer, FORWARDED_VARIABLES, Request};
use scout_repo::{Checkout, files};

use crate::connection::Connection;
use crate::launch;

/// A larger event gets a process of its own, so that it neither delays other calls nor swells the daemon.
const LARGEST_SHARED_REQUEST: usize = 512 << 10;

pub(crate) fn answer(build: &str, event: Option<&[u8]>) -> Answer {
    let checkout = match guarding_checkout(event) {
        Ok(Some(checkout)) => checkout,
        Ok(None) => return Answer::default(),
        Err(error) => {
            let cause = format!(
                "the project directory cannot be opened ({error}). Start Claude Code again in the repository"
            );
            return fail_closed(event, &cause);
        }
    };
    let values = FORWARDED_VARIABLES.map(|name| env::var_os(name).unwrap_or_default().into_vec());
    let variables = values.each_ref().map(Vec::as_slice);
    let request = Request {
        build: build.as_bytes(),
        root: &checkout.root,
        variables,
        event,
    }
    .encode();
    let shared = (request.len() <= LARGEST_SHARED_REQUEST)
        .then(|| from_daemon(&checkout, build, &request))
        .flatten();
    match shared.map_or_else(|| launch::one_call(&request), Ok) {
        Ok(answer) => answer,
        Err(_) if only_observes(&checkout) => Answer::default(),
        Err(error) => fail_closed(
            event,
            &format!("{error}. Ask the user to run `frontier-scout doctor`, or to reinstall"),
        ),
    }
}

/// The checkout that has opted in, or that had when this session was last guarded in it.
fn guarding_checkout(event: Option<&[u8]>) -> io::Result<Option<Checkout>> {
    let parsed = || {
        let text = well_formed(str::from_utf8(event?).ok()?);
        let Event {
            cwd, session_id, ..
        } = Event::parse(&text).ok()?;
        Some((cwd, session_id))
    };
    let was_guarded = |checkout: &Checkout| {
        let Some(sessions) =
            SessionsDirectory::of(&checkout.root).filter(SessionsDirectory::exists)
        else {
            return false;
        };
        // An event that cannot be read may be of any of those sessions.
        parsed().is_none_or(|(_, id)| id.is_some_and(|id| sessions.session(&id).exists()))
    };
    let nearest = |directory: &Path| {
        Checkout::nearest(directory, |checkout| {
            scout_agents::has_opted_in(&checkout) || was_guarded(checkout)
        })
    };
    let project = env::var_os("CLAUDE_PROJECT_DIR")
        .filter(|path| !path.is_empty())
        .map(PathBuf::from)
        .or_else(|| parsed()?.0.map(PathBuf::from))
        .unwrap_or_else(|| ".".into());
    // When the repository was moved, the working directory has moved with it.
    nearest(&project).or_else(|error| nearest(".".as_ref()).ok().flatten().map(Some).ok_or(error))
}

fn from_daemon(checkout: &Checkout, build: &str, request: &[u8]) -> Option<Answer> {
    let address = Address::of(&checkout.main_root).ok()?;
    if let Some(mut running) = Connection::open(&address).ok()?
        && let Some(answer) = running.consult(request).ok()?
    {
        return Some(answer);
    }
    launch::detached("--on-demand", &checkout.main_root, build).ok()?;
    Connection::open(&address).ok()??.consult(request).ok()?
}

/// A trial must never block, even when the installation is broken.
#[cold]
fn only_observes(checkout: &Checkout) -> bool {
    let policy =
        files::read_limited(&checkout.root.join(POLICY_FILE), MAX_POLICY_BYTES).unwrap_or_default();
    let policy = serde_json::from_str::<serde_json::Value>(files::without_bom(
        &String::from_utf8_lossy(&policy),
    ));
    policy.is_ok_and(|policy| policy.get("mode").is_some_and(|mode| mode == "observe"))
}

#[cold]
fn fail_closed(event: Option<&[u8]>, cause: &str) -> Answer {
    let reason = format!(
        "Frontier Scout cannot judge calls: {}.",
        scout_redact::printable(cause)
    );
    match event.and_then(EventKind::of) {
        Some(kind) if kind.is_gating() => Reply::decide(kind, Decision::Deny, reason),
        Some(EventKind::SessionStart) => Reply::default().telling_user([reason]),
        Some(_) => Reply::default(),
        None => Reply::deny_unread(reason),
    }
    .into()
}
