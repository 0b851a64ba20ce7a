//! Settings for glibc's allocator.

#![allow(unsafe_code)]

/// Bounds the freed memory that the allocator keeps.
///
/// By default each thread gets an arena, and each arena keeps up to twice the largest block that
/// was ever freed. On a machine with many cores that is more than all the memory in use.
pub fn bound_retention() {
    let settings = [
        (libc::M_ARENA_MAX, 3),
        (libc::M_MMAP_THRESHOLD, 2 << 20),
        (libc::M_TRIM_THRESHOLD, 4 << 20),
    ];
    for (parameter, value) in settings {
        // SAFETY: `mallopt` takes only integers, and `main` calls this before any thread starts.
        unsafe { libc::mallopt(parameter, value) };
    }
}
