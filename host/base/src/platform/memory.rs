//! Giving freed memory back to the system. glibc keeps it unless it is told otherwise.

/// Without a fixed threshold, one large buffer teaches glibc to keep every later one after it is freed.
pub fn return_large_blocks_at_once() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: `mallopt` takes no pointers.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 1024 * 1024);
    }
}

/// Returns the free pages that lie between smaller blocks.
pub fn return_free_pages() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: `malloc_trim` takes no pointers, and locks what it changes.
    unsafe {
        libc::malloc_trim(0);
    }
}
