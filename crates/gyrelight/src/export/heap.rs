//! Keeps the heap from growing through a long render.
//!
//! Lanes run on dozens of threads, which come and go with the scenes. glibc gives each a heap, and
//! by default lets every heap keep tens of megabytes that have been freed.

/// Gives back what is free now, and has the heaps keep less from here on.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code, reason = "the standard library cannot tune the allocator")]
pub fn return_freed_memory() {
    // SAFETY: until the two limits are set, `free` itself moves them, from any thread. Trimming
    // locks each heap.
    unsafe {
        // A simulation's planes, which last a scene, get pages of their own. A frame's buffers do not.
        libc::mallopt(libc::M_MMAP_THRESHOLD, 512 << 10);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 1 << 20);
        libc::malloc_trim(0);
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn return_freed_memory() {}
