//! Locking a mutex.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Nothing here panics, so a poisoned lock is as good as any.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
