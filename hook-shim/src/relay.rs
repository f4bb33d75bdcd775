//! Gets an event its answer: from the running daemon, from a new one, from a single run, or by
//! failing closed.

use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::{io, thread};

use scout_agents::Protocol;
use scout_policy::MAX_POLICY_BYTES;
use scout_policy::layers::places;
use scout_proto::environment::Environment;
use scout_proto::event::EventKind;
use scout_proto::layout::POLICY_FILE;
use scout_proto::reply::{Reply, Response};
use scout_proto::socket::Address;
use scout_proto::state::SessionsDirectory;
use scout_proto::wire::{Answer, Request};
use scout_proto::{Agent, Decision};
use scout_repo::{Checkout, files};

use crate::connection::Connection;
use crate::launch;

/// A larger event gets a process of its own, so that it neither delays other calls nor swells the
/// daemon.
const LARGEST_SHARED_REQUEST: usize = 64 << 10;
/// The same for the end of a call. Its output is only scanned, which is quick,
/// and the daemon already knows the secrets to look for.
const LARGEST_SHARED_OUTPUT: usize = 4 << 20;

/// The answer to one event of `agent`. `event` is none when it is over the limit.
pub(crate) fn answer_in_time(build: &'static str, agent: Agent, event: Option<Vec<u8>>) -> Answer {
    let protocol = scout_agents::protocol(scout_agents::sender(agent, event.as_deref()));
    for name in protocol.variables_from_repository() {
        #[expect(
            unsafe_code,
            reason = "the daemon that we start must not inherit it either"
        )]
        // SAFETY: the shim has started no other thread yet.
        unsafe {
            std::env::remove_var(name);
        }
    }
    let environment = protocol.environment();
    let Some(deadline) = protocol.deadline(&environment) else {
        return answer(build, agent, protocol, environment, event.as_deref());
    };
    let (sender, receiver) = mpsc::channel();
    let copy = event.clone();
    // If the thread cannot start, the sender is dropped and we fail closed.
    let work = move || sender.send(answer(build, agent, protocol, environment, copy.as_deref()));
    thread::Builder::new().spawn(work).ok();
    receiver.recv_timeout(deadline).unwrap_or_else(|_| {
        let cause = "it got no answer in time. Ask the user to run `frontier-scout doctor`";
        fail_closed(agent, event.as_deref(), cause)
    })
}

/// `agent` owns the hook entry, and `protocol` is that of the agent which ran it.
fn answer(
    build: &str,
    agent: Agent,
    protocol: &dyn Protocol,
    environment: Environment,
    event: Option<&[u8]>,
) -> Answer {
    let project = protocol.project_directory(&environment, event);
    let checkout = match guarding_checkout(&project, agent, event)
        .and_then(|found| or_under_baseline(found, &project, &environment))
    {
        Ok(Some(checkout)) => checkout,
        Ok(None) => return protocol.stand_aside(event),
        Err(error) => {
            let cause = format!(
                "the project directory cannot be opened ({error}). Start {} again in the \
                repository",
                protocol.title()
            );
            return fail_closed(agent, event, &cause);
        }
    };
    let request = Request {
        build: build.as_bytes(),
        root: &checkout.root,
        agent,
        environment,
        event,
    }
    .encode();
    let is_output = || event.is_some_and(scout_agents::is_mostly_output);
    let shared = (request.len() <= LARGEST_SHARED_REQUEST
        || (request.len() <= LARGEST_SHARED_OUTPUT && is_output()))
    .then(|| from_daemon(&checkout, build, &request))
    .flatten();
    match shared.map_or_else(|| launch::one_call(&request), Ok) {
        Ok(answer) => answer,
        Err(_) if only_observes(&checkout) => protocol.stand_aside(event),
        Err(error) => fail_closed(
            agent,
            event,
            &format!("{error}. Ask the user to run `frontier-scout doctor`, or to reinstall"),
        ),
    }
}

/// The checkout that has opted in, or that had until an agent changed that, or when this session
/// was last guarded in it.
fn guarding_checkout(
    project: &Path,
    agent: Agent,
    event: Option<&[u8]>,
) -> io::Result<Option<Checkout>> {
    let was_guarded = |checkout: &Checkout| {
        let Some(sessions) = SessionsDirectory::following_moves(&checkout.root, &checkout.git_dir)
            .filter(SessionsDirectory::exists)
        else {
            return false;
        };
        if sessions.held_policy().exists() {
            return true;
        }
        let event = scout_agents::decode(agent, event);
        match event.session_id {
            Some(id) => sessions.session(&id).exists(),
            // It may be of any of those sessions.
            None => matches!(event.kind, EventKind::UnreadableCall(_)),
        }
    };
    let nearest = |directory: &Path| {
        Checkout::nearest(directory, |checkout| {
            scout_agents::has_opted_in(checkout) || was_guarded(checkout)
        })
    };
    // When the repository was moved, the working directory has moved with it.
    nearest(project).or_else(|error| nearest(".".as_ref()).ok().flatten().map(Some).ok_or(error))
}

/// A baseline guards every checkout. It is looked for only where nothing else does.
fn or_under_baseline(
    found: Option<Checkout>,
    project: &Path,
    environment: &Environment,
) -> io::Result<Option<Checkout>> {
    if found.is_some() || baselines(environment).is_empty() {
        return Ok(found);
    }
    Checkout::discover(project).map(Some)
}

/// The baselines that are named, or that may be there.
fn baselines(environment: &Environment) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for place in places::baselines(environment) {
        let fault = place.path.symlink_metadata().err();
        if place.is_named || fault.is_none_or(|it| it.kind() != io::ErrorKind::NotFound) {
            files.push(place.path);
        }
    }
    files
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
    let mut files = baselines(&Environment::capture([]));
    if files.is_empty() || scout_agents::has_opted_in(checkout) {
        files.push(checkout.root.join(POLICY_FILE));
    }
    files.iter().all(|file| says_observe(file))
}

fn says_observe(file: &Path) -> bool {
    let bytes = files::read_limited(file, MAX_POLICY_BYTES).unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes);
    let policy = serde_json::from_str::<serde_json::Value>(files::without_bom(&text));
    policy.is_ok_and(|policy| policy.get("mode").is_some_and(|mode| mode == "observe"))
}

#[cold]
fn fail_closed(agent: Agent, event: Option<&[u8]>, cause: &str) -> Answer {
    let reason = format!(
        "Frontier Scout cannot judge calls: {}.",
        scout_redact::printable(cause)
    );
    let event = scout_agents::decode(agent, event);
    let mut reply = Reply::default();
    if event.is_gating() {
        reply.response = Response::Decide {
            decision: Decision::Deny,
            reason,
        };
    } else if matches!(event.kind, EventKind::SessionStart) {
        reply.for_user.push(reason);
    }
    scout_agents::protocol(event.agent).encode(&event, reply)
}
