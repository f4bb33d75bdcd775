//! Gives the memory that a large listing took back to the system.

/// Glibc would keep, for each thread, as much as its largest block. This stops that, and frees what
/// is left.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code, reason = "the allocator's settings have no safe wrapper")]
pub(super) fn give_back() {
    /// Above what an ordinary call needs, so that those cost no system call.
    const KEPT_BYTES: i32 = 512 << 10;
    // SAFETY: these take no pointer, and hold the allocator's own locks.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, KEPT_BYTES);
        libc::mallopt(libc::M_TRIM_THRESHOLD, KEPT_BYTES);
        libc::malloc_trim(0);
    }
}

/// Other allocators unmap a large block when it is freed.
#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub(super) fn give_back() {}
