//! The objects that Java holds, by numbers that are never used twice.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use policy_runtime::{Bundle, Guard};

use crate::Error;

pub(crate) static BUNDLES: Table<Bundle> = Table::new();
pub(crate) static GUARDS: Table<Mutex<Guard>> = Table::new();

/// Shared by the tables, so that one call can close either kind.
static NEXT: AtomicI64 = AtomicI64::new(1);

pub(crate) struct Table<T>(Mutex<BTreeMap<i64, Arc<T>>>);

impl<T> Table<T> {
    const fn new() -> Self {
        Self(Mutex::new(BTreeMap::new()))
    }

    pub fn insert(&self, object: T) -> i64 {
        let handle = NEXT.fetch_add(1, Ordering::Relaxed);
        lock(&self.0).insert(handle, Arc::new(object));
        handle
    }

    /// The object outlives a `remove` for as long as the caller holds it.
    pub fn get(&self, handle: i64) -> Result<Arc<T>, Error> {
        lock(&self.0).get(&handle).cloned().ok_or(Error::Closed)
    }

    pub fn remove(&self, handle: i64) {
        lock(&self.0).remove(&handle);
    }
}

/// A panic has already been thrown to its caller, and must not lock out every later one.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
