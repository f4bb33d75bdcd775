//! Suits glibc's allocator to a process that lives long and is mostly idle.

pub(crate) use self::system::{give_back, tidy_when_freeing};

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code, reason = "the allocator's settings have no safe wrapper")]
mod system {
    /// Joins small blocks as they are freed. Glibc would put that off until the next call, when
    /// they have left the processor's caches.
    pub(crate) fn tidy_when_freeing() {
        // SAFETY: this takes no pointer, and holds the allocator's own lock.
        unsafe {
            libc::mallopt(libc::M_MXFAST, 0);
        }
    }

    /// Returns the memory that a large listing took. Glibc would keep, for each thread, as much as
    /// its largest block.
    pub(crate) fn give_back() {
        /// Above what an ordinary call needs, so that those cost no system call.
        const KEPT_BYTES: i32 = 512 << 10;
        // SAFETY: these take no pointer, and hold the allocator's own locks.
        unsafe {
            libc::mallopt(libc::M_MMAP_THRESHOLD, KEPT_BYTES);
            libc::mallopt(libc::M_TRIM_THRESHOLD, KEPT_BYTES);
            libc::malloc_trim(0);
        }
    }
}

/// Other allocators have no such settings, and unmap a large block when it is freed.
#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
mod system {
    pub(crate) fn tidy_when_freeing() {}

    pub(crate) fn give_back() {}
}
