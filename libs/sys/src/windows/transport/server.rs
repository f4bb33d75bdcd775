//! The daemon's end of the transport. All of it needs a running tokio runtime.

use std::cell::Cell;
use std::io::{self, Read, Write};
use std::os::windows::io::AsRawHandle;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{future, ptr, thread};

use tokio::io::Interest;
use tokio::net::windows::named_pipe::{NamedPipeServer, ServerOptions};
use tokio::sync::Notify;
use windows_sys::Win32::Foundation::LocalFree;
use windows_sys::Win32::Security::Authorization::{
    ConvertStringSecurityDescriptorToSecurityDescriptorW, SDDL_REVISION_1,
};
use windows_sys::Win32::Security::SECURITY_ATTRIBUTES;
use windows_sys::Win32::System::Pipes::PeekNamedPipe;

use crate::system::{checked, user, wide};

/// A daemon's pipe outlasts its lock by the moment that its process takes to end.
const WAIT_FOR_PREDECESSOR: Duration = Duration::from_secs(1);

/// Accepts hooks' connections.
pub struct Listener {
    endpoint: PathBuf,
    /// Lets our user in, and no one else.
    access_list: Vec<u16>,
    /// The instance of the pipe that the next hook gets.
    next: Cell<Option<NamedPipeServer>>,
    withdrawn: Notify,
}

impl Listener {
    /// Fails if any other process has a pipe of this name.
    pub fn bind(endpoint: &Path) -> io::Result<Self> {
        let user = user::security_id(std::process::id())?;
        let listener = Self {
            endpoint: endpoint.to_owned(),
            access_list: wide(format!("D:P(A;;GA;;;{user})")),
            next: Cell::new(None),
            withdrawn: Notify::new(),
        };
        let deadline = Instant::now() + WAIT_FOR_PREDECESSOR;
        let first = loop {
            match listener.instance(true) {
                Err(_) if Instant::now() < deadline => thread::sleep(Duration::from_millis(5)),
                made => break made?,
            }
        };
        listener.next.set(Some(first));
        Ok(listener)
    }

    /// The next connection. The pipe's access list has already kept other users out.
    pub async fn accept(&self) -> io::Result<Option<Connection>> {
        let pipe = self.next.take().map_or_else(|| self.instance(false), Ok)?;
        tokio::select! {
            biased;
            () = self.withdrawn.notified() => {}
            connected = pipe.connect() => {
                // Without an instance, the name would be free for anyone to take.
                self.next.set(self.instance(false).ok());
                return connected.map(|()| Some(Connection(Some(pipe))));
            }
        }
        drop(pipe);
        future::pending().await
    }

    /// Always true: nothing can remove a pipe.
    pub fn is_reachable(&self) -> bool {
        true
    }

    /// Gives up the endpoint, so that no further hook finds us.
    pub fn withdraw(&self) {
        self.withdrawn.notify_one();
    }

    fn instance(&self, is_first: bool) -> io::Result<NamedPipeServer> {
        let mut attributes = SECURITY_ATTRIBUTES {
            nLength: u32::try_from(size_of::<SECURITY_ATTRIBUTES>()).map_err(io::Error::other)?,
            ..SECURITY_ATTRIBUTES::default()
        };
        let mut options = ServerOptions::new();
        options
            .first_pipe_instance(is_first)
            .reject_remote_clients(true);
        // SAFETY: the list ends in a zero. The descriptor that is made from it is freed only after
        // the pipe has copied it.
        unsafe {
            checked(ConvertStringSecurityDescriptorToSecurityDescriptorW(
                self.access_list.as_ptr(),
                SDDL_REVISION_1,
                &raw mut attributes.lpSecurityDescriptor,
                ptr::null_mut(),
            ))?;
            let pipe = options
                .create_with_security_attributes_raw(&self.endpoint, (&raw mut attributes).cast());
            LocalFree(attributes.lpSecurityDescriptor);
            pipe
        }
    }
}

/// The daemon's end of a connection: a pipe, or else standard input and output.
pub struct Connection(Option<NamedPipeServer>);

impl Connection {
    /// The connection of a process that [`Stream::to_child`](super::Stream::to_child) started.
    pub fn to_parent() -> io::Result<Self> {
        Ok(Self(None))
    }

    /// Waits for some bytes, and gives their count: zero at the end.
    pub async fn read(&self, buffer: &mut [u8]) -> io::Result<usize> {
        match &self.0 {
            Some(pipe) => {
                pipe.async_io(Interest::READABLE, || pipe.try_read(buffer))
                    .await
            }
            // With one call to serve, blocking holds nothing up.
            None => io::stdin().read(buffer),
        }
    }

    /// Writes some of the bytes, and gives their count.
    pub async fn write(&self, bytes: &[u8]) -> io::Result<usize> {
        let Some(pipe) = &self.0 else {
            let mut output = io::stdout().lock();
            output.write_all(bytes)?;
            return output.flush().map(|()| bytes.len());
        };
        pipe.async_io(Interest::WRITABLE, || pipe.try_write(bytes))
            .await
    }

    /// Whether the hook has closed its end.
    pub fn is_closed(&self) -> bool {
        let none: *mut u32 = ptr::null_mut();
        // SAFETY: the pipe is open, and the call is given no place to write to.
        let peek = |pipe| unsafe { PeekNamedPipe(pipe, none.cast(), 0, none, none, none) };
        let pipe = self.0.as_ref().map(AsRawHandle::as_raw_handle);
        pipe.is_some_and(|pipe| {
            checked(peek(pipe)).is_err_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
        })
    }
}

/// Catches the system's request that this process end. The future says that it came.
pub fn end_request() -> io::Result<impl Future<Output = &'static str>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        interrupt.recv().await;
        "interrupted"
    })
}
