//! Accepting connections, and knowing when to leave.
//!
//! A hook starts the daemon through `detach`. The daemon takes the repository's `lock`, listens,
//! and gives each connection a `link` and a task on its one thread. `watch` loads a saved policy
//! before the next call needs it.

pub(crate) mod detach;
mod link;
mod lock;
mod watch;

use std::cell::Cell;
use std::io;
use std::path::{Path, PathBuf};
use std::pin::pin;
use std::rc::Rc;
use std::time::{Duration, Instant};

use scout_proto::VERSION;
use scout_proto::socket::Address;
use scout_proto::wire::{Request, ToDaemon, ToShim};
use scout_sys::transport::server::{Connection, Listener, end_request};
use serde_json::json;
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio::task::{LocalSet, spawn_local, yield_now};
use tokio::time::{MissedTickBehavior, interval, sleep};

pub(crate) use self::link::Link;
use self::lock::DaemonLock;
use self::watch::Watch;
use crate::state::State;
use crate::{dispatch, log};

const IDLE_LIMIT: Duration = Duration::from_secs(30 * 60);
/// How soon we notice what no watch reports, such as the move of a directory above the repository.
const CHECK_EVERY: Duration = Duration::from_secs(10);
/// Calls still open after this get their answer from the shim's fallback.
const TIME_TO_FINISH: Duration = Duration::from_secs(1);

/// How long a daemon stays.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Lifetime {
    UntilIdle,
    UntilStopped,
    Foreground,
}

struct Server {
    state: State,
    listener: Listener,
    lock: DaemonLock,
    root: PathBuf,
    build: &'static str,
    lifetime: Lifetime,
    socket: PathBuf,
    log: Option<PathBuf>,
    started: jiff::Timestamp,
    last_event: Cell<Instant>,
    events: Cell<u64>,
    open_events: Cell<u32>,
    leave: UnboundedSender<&'static str>,
}

/// Answers the one event that the parent process sends.
pub(crate) fn answer_once() -> io::Result<()> {
    block_on(async {
        let link = Link(Connection::to_parent()?);
        match ToDaemon::decode(&link.receive().await?) {
            Some(ToDaemon::Event(request)) => {
                dispatch::answer(&State::default(), &link, &request).await
            }
            _ => Err(io::ErrorKind::InvalidData.into()),
        }
    })
}

/// Serves the repository at `root`, unless another daemon does, until there is a reason to leave.
pub(crate) fn serve(root: &Path, build: &'static str, lifetime: Lifetime) -> io::Result<()> {
    let address = Address::of(root)?;
    let Some(lock) = DaemonLock::take(&address)? else {
        return Ok(());
    };
    block_on(async {
        let mut told_to_end = pin!(end_request()?);
        let listener = Listener::bind(&address.socket)?;
        let log = if lifetime == Lifetime::Foreground {
            None
        } else {
            log::redirect(&address.name)?
        };
        let (leave, mut asked_to_leave) = unbounded_channel();
        let server = Rc::new(Server {
            state: State::default(),
            listener,
            lock,
            root: root.to_owned(),
            build,
            lifetime,
            socket: address.socket.clone(),
            log,
            started: jiff::Timestamp::now(),
            last_event: Cell::new(Instant::now()),
            events: Cell::new(0),
            open_events: Cell::new(0),
            leave,
        });
        log::note(format_args!("build {build} is guarding {}", root.display()));
        let watch = Watch::policy_of(root);
        let mut checks = interval(CHECK_EVERY);
        checks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        spawn_local(Rc::clone(&server).accept());
        let why = loop {
            tokio::select! {
                Some(why) = asked_to_leave.recv() => break why,
                why = &mut told_to_end => break why,
                () = watch.changed() => server.state.guards.preload(root),
                _ = checks.tick() => server.state.guards.forget_removed(),
            }
            if let Some(why) = server.reason_to_leave() {
                break why;
            }
        };
        server.stop_listening();
        let deadline = Instant::now() + TIME_TO_FINISH;
        while server.open_events.get() > 0 && Instant::now() < deadline {
            sleep(Duration::from_millis(2)).await;
        }
        log::note(format_args!("leaving: {why}"));
        Ok(())
    })
}

impl Server {
    async fn accept(self: Rc<Self>) {
        loop {
            match self.listener.accept().await {
                Ok(Some(connection)) => {
                    let server = Rc::clone(&self);
                    spawn_local(async move { server.converse(&Link(connection)).await });
                    // This hook is waiting, and another seldom is.
                    yield_now().await;
                }
                Ok(None) => {
                    log::note("refused a connection from another user or process namespace")
                }
                // Out of descriptors: silent clients will time out, and shims have their fallback.
                Err(_) => sleep(Duration::from_millis(100)).await,
            }
        }
    }

    fn stop_listening(&self) {
        if self.lock.is_in_place() {
            self.listener.withdraw();
        }
    }

    async fn converse(&self, link: &Link) -> io::Result<()> {
        let frame = link.receive().await?;
        if Request::build_in(&frame).is_some_and(|theirs| theirs != self.build.as_bytes()) {
            // The shim starts our successor as soon as it hears this, and must not find us again.
            self.stop_listening();
            self.leave.send("a hook of another build called").ok();
            return link.send(&ToShim::Outdated).await;
        }
        match ToDaemon::decode(&frame) {
            Some(ToDaemon::Event(request)) => {
                self.last_event.set(Instant::now());
                self.events.update(|events| events + 1);
                self.open_events.update(|open| open + 1);
                let answered = dispatch::answer(&self.state, link, &request).await;
                self.open_events.update(|open| open - 1);
                answered
            }
            Some(ToDaemon::Status) => link.send(&ToShim::Status(self.status().to_string())).await,
            Some(ToDaemon::Stop) => self.leave.send("asked to stop").map_err(io::Error::other),
            Some(ToDaemon::Variable(_)) | None => Err(io::ErrorKind::InvalidData.into()),
        }
    }

    fn reason_to_leave(&self) -> Option<&'static str> {
        if !self.root.is_dir() {
            Some("the repository is gone")
        } else if !self.lock.is_in_place() || !self.listener.is_reachable() {
            Some("the socket was removed")
        } else {
            (self.lifetime == Lifetime::UntilIdle && self.last_event.get().elapsed() > IDLE_LIMIT)
                .then_some("idle")
        }
    }

    fn status(&self) -> serde_json::Value {
        json!({
            "pid": std::process::id(),
            "repo": self.root.to_string_lossy(),
            "version": VERSION,
            "build": self.build,
            "on_demand": self.lifetime == Lifetime::UntilIdle,
            "started_at": format!("{:.0}", self.started),
            "events": self.events.get(),
            "socket": self.socket.to_string_lossy(),
            "log": self.log.as_deref().map(Path::to_string_lossy),
        })
    }
}

fn block_on(work: impl Future<Output = io::Result<()>>) -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    let result = LocalSet::new().block_on(&runtime, work);
    // A slow git or name look-up on a helper thread must not keep the process alive.
    runtime.shutdown_background();
    result
}
