//! A client's named pipe whose reads and writes have a deadline, which `std` cannot give.

use std::fs::File;
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::AsRawHandle;
use std::path::Path;
use std::time::{Duration, Instant};
use std::{io, ptr, thread};

use windows_sys::Win32::Foundation::{ERROR_IO_PENDING, ERROR_PIPE_BUSY, HANDLE, WAIT_OBJECT_0};
use windows_sys::Win32::Storage::FileSystem::{
    FILE_FLAG_OVERLAPPED, ReadFile, SECURITY_IDENTIFICATION, WriteFile,
};
use windows_sys::Win32::System::IO::{CancelIoEx, GetOverlappedResult, OVERLAPPED};
use windows_sys::Win32::System::Pipes::GetNamedPipeServerProcessId;
use windows_sys::Win32::System::Threading::WaitForSingleObject;

use crate::system::checked;

pub(super) struct Pipe {
    file: File,
    patience: Duration,
}

impl Pipe {
    pub(super) fn open(name: &Path, patience: Duration) -> io::Result<Self> {
        let mut options = File::options();
        options
            .read(true)
            .write(true)
            .custom_flags(FILE_FLAG_OVERLAPPED);
        // Whoever listens must not be able to act as us.
        options.security_qos_flags(SECURITY_IDENTIFICATION);
        let deadline = Instant::now() + patience;
        loop {
            match options.open(name) {
                Err(error) if has_code(&error, ERROR_PIPE_BUSY) && Instant::now() < deadline => {
                    thread::sleep(Duration::from_millis(1));
                }
                opened => return opened.map(|file| Self { file, patience }),
            }
        }
    }

    /// The id of the process at the other end.
    pub(super) fn server(&self) -> io::Result<u32> {
        let mut id = 0;
        // SAFETY: the pipe is open, and `id` is the place for one number.
        checked(unsafe { GetNamedPipeServerProcessId(self.file.as_raw_handle(), &raw mut id) })?;
        Ok(id)
    }

    pub(super) fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (place, size) = (buffer.as_mut_ptr(), clamped(buffer.len()));
        // SAFETY: the buffer is of that size, and `in_time` returns only once the read is over.
        match self.in_time(|pipe, job| unsafe { ReadFile(pipe, place, size, ptr::null_mut(), job) })
        {
            // This is how a pipe ends.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(0),
            read => read,
        }
    }

    pub(super) fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let (place, size) = (bytes.as_ptr(), clamped(bytes.len()));
        // SAFETY: as for `read`.
        self.in_time(|pipe, job| unsafe { WriteFile(pipe, place, size, ptr::null_mut(), job) })
    }

    /// Starts one transfer, and waits until it is done or cancelled.
    fn in_time(&mut self, start: impl FnOnce(HANDLE, *mut OVERLAPPED) -> i32) -> io::Result<usize> {
        let (pipe, mut job, mut count) = (self.file.as_raw_handle(), OVERLAPPED::default(), 0);
        match checked(start(pipe, &raw mut job)) {
            Err(error) if !has_code(&error, ERROR_IO_PENDING) => return Err(error),
            _ => {}
        }
        // SAFETY: the pipe is open, and `job` outlives the transfer, for whose end the last call
        // waits.
        unsafe {
            if WaitForSingleObject(pipe, clamped(self.patience.as_millis())) != WAIT_OBJECT_0 {
                CancelIoEx(pipe, &raw const job);
            }
            checked(GetOverlappedResult(pipe, &raw const job, &raw mut count, 1))?;
        }
        Ok(count as usize)
    }
}

fn has_code(error: &io::Error, code: u32) -> bool {
    error.raw_os_error() == Some(code.cast_signed())
}

fn clamped(number: impl TryInto<u32>) -> u32 {
    number.try_into().unwrap_or(u32::MAX)
}
