//! Keeps the heap from growing through a long render.
//!
//! Lanes run on dozens of threads, which come and go with the scenes. glibc gives each a heap, and
//! by default lets every heap keep tens of megabytes that have been freed.

#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub fn return_freed_memory() {
    // A simulation's planes, which last a scene, get pages of their own. A frame's buffers do not.
    let limits = [(libc::M_MMAP_THRESHOLD, 512 << 10), (libc::M_TRIM_THRESHOLD, 1 << 20)];
    for (limit, bytes) in limits {
        #[expect(unsafe_code, reason = "the standard library has no mallopt")]
        // SAFETY: until they are set, `free` itself moves these two limits, from any thread.
        let _ = unsafe { libc::mallopt(limit, bytes) };
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn return_freed_memory() {}
