//! Starting, stopping and asking after a repository's daemon.

use std::fs::{File, TryLockError};
use std::time::{Duration, Instant};
use std::{io, thread};

use scout_agents::confining_agent;
use scout_proto::socket::Address;
use scout_proto::wire::{ToDaemon, ToShim};
use scout_repo::Checkout;
use scout_sys::{process, transport};

use crate::connection::Connection;
use crate::launch;

const TIME_TO_LEAVE: Duration = Duration::from_secs(3);

/// The state of a repository's daemon.
#[derive(Debug)]
pub enum Status {
    /// There is none.
    Stopped,
    /// The daemon's description of itself.
    Running(serde_json::Map<String, serde_json::Value>),
    /// It holds the lock but does not answer.
    Frozen {
        /// Its process id, where the system tells it.
        pid: Option<u32>,
    },
}

/// Whether this process is barred from connecting, as in a sandbox. [`status`] then learns
/// nothing from silence.
pub fn is_cut_off(checkout: &Checkout) -> bool {
    let is_refused = |error: io::Error| error.kind() == io::ErrorKind::PermissionDenied;
    let Ok(address) = Address::of(&checkout.main_root) else {
        return confining_agent().is_some();
    };
    transport::is_forbidden()
        || Connection::open(&address)
            .is_err_and(|error| confining_agent().is_some() || is_refused(error))
}

/// Whether a daemon holds this checkout's lock, which shows without a socket.
pub fn holds_lock(checkout: &Checkout) -> bool {
    Address::of(&checkout.main_root).is_ok_and(|address| is_alive(&address))
}

/// Asks the checkout's daemon how it is.
pub fn status(checkout: &Checkout) -> io::Result<Status> {
    let address = Address::of(&checkout.main_root)?;
    let mut connection = Connection::open(&address).ok().flatten();
    if let Some(connection) = &mut connection
        && connection.send(&ToDaemon::Status.encode()).is_ok()
        && let Ok(ToShim::Status(json)) = connection.receive()
    {
        return Ok(Status::Running(serde_json::from_str(&json)?));
    }
    let pid = connection.and_then(|connection| connection.peer());
    Ok(if is_alive(&address) {
        Status::Frozen { pid }
    } else {
        Status::Stopped
    })
}

/// Starts a daemon that stays when idle, in place of one that is frozen, of another build or
/// started on demand.
pub fn start(checkout: &Checkout, build: &str) -> io::Result<()> {
    let will_do = |it: &serde_json::Map<_, _>| {
        it.get("build").is_some_and(|its| its == build)
            && it
                .get("on_demand")
                .is_some_and(|on_demand| on_demand == false)
    };
    if matches!(status(checkout)?, Status::Running(description) if will_do(&description)) {
        return Ok(());
    }
    stop(checkout)?;
    launch::detached("--detach", &checkout.main_root, build)
}

/// Turns this process into the daemon, in place of any other. It returns only when that fails.
pub fn run_in_foreground(checkout: &Checkout, build: &str) -> io::Error {
    stop(checkout).err().unwrap_or_else(|| {
        let mut daemon = launch::daemon("--foreground");
        process::replace_with(daemon.arg(&checkout.main_root).arg(build))
    })
}

/// Says whether there was a daemon to stop. When it returns, that daemon is gone.
pub fn stop(checkout: &Checkout) -> io::Result<bool> {
    // No daemon of ours listens in a directory that is not ours alone.
    let Ok(address) = Address::of(&checkout.main_root) else {
        return Ok(false);
    };
    if !is_alive(&address) {
        return Ok(false);
    }
    let mut peer = None;
    if let Ok(Some(mut connection)) = Connection::open(&address) {
        peer = connection.peer();
        connection.send(&ToDaemon::Stop.encode()).ok();
    }
    let lock = File::open(&address.lock);
    let leaves = || lock.as_ref().map_or(true, is_released_in_time);
    if leaves() || peer.is_some_and(|pid| process::kill(pid).is_ok()) && leaves() {
        return Ok(true);
    }
    Err(io::Error::other(format!(
        "the daemon does not stop; end the process that holds {}",
        address.lock.display()
    )))
}

fn is_alive(address: &Address) -> bool {
    File::open(&address.lock).is_ok_and(|lock| is_held(&lock))
}

fn is_held(lock: &File) -> bool {
    matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock))
}

fn is_released_in_time(lock: &File) -> bool {
    let deadline = Instant::now() + TIME_TO_LEAVE;
    while is_held(lock) {
        if Instant::now() > deadline {
            return false;
        }
        thread::sleep(Duration::from_millis(2));
    }
    true
}
