//! What C holds by an opaque pointer.

use std::sync::{RwLock, RwLockReadGuard, RwLockWriteGuard, TryLockError};

use crate::status::roadseal_status::{ROADSEAL_ERROR_BUSY, ROADSEAL_ERROR_INTERNAL};
use crate::status::{Failure, Result, guard};

/// The state behind a handle. Its lock never waits: it turns a call that overlaps another, or that
/// follows a panic, into an error.
pub struct Handle<T>(RwLock<T>);

impl<T: Send> Handle<T> {
    pub fn new(state: T) -> Self {
        Self(RwLock::new(state))
    }

    pub fn read(&self) -> Result<RwLockReadGuard<'_, T>> {
        self.0.try_read().map_err(unavailable)
    }

    pub fn write(&self) -> Result<RwLockWriteGuard<'_, T>> {
        self.0.try_write().map_err(unavailable)
    }
}

/// Hands a value to C, until it comes back to [`free`].
pub fn give<T>(value: T) -> *mut T {
    Box::into_raw(Box::new(value))
}

/// # Safety
///
/// `handle` is null, or came from [`give`] and is not used again.
pub unsafe fn free<T>(handle: *mut T) {
    guard(|| {
        if !handle.is_null() {
            // SAFETY: `give` made it from a box, and the caller gives it up.
            drop(unsafe { Box::from_raw(handle) });
        }
        Ok(())
    });
}

fn unavailable<G>(error: TryLockError<G>) -> Failure {
    match error {
        TryLockError::WouldBlock => {
            Failure::new(ROADSEAL_ERROR_BUSY, "another call is using the handle")
        }
        TryLockError::Poisoned(_) => Failure::new(
            ROADSEAL_ERROR_INTERNAL,
            "a bug in an earlier call has spoiled the handle",
        ),
    }
}
