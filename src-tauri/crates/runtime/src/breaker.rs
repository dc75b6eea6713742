//! Health and circuit breakers, for sources and for agents. They live in memory: a restart closes them.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use aval_engine::Health;
use tokio::time::Instant;

const FAILURES_TO_OPEN: u32 = 5;
const OPEN_FOR: Duration = Duration::from_secs(30);

/// By key: how many failures in a row, and when the last was.
pub(crate) struct Breakers<K>(Mutex<BTreeMap<K, (u32, Instant)>>);

impl<K> Default for Breakers<K> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Ord + Clone> Breakers<K> {
    fn failures(&self) -> MutexGuard<'_, BTreeMap<K, (u32, Instant)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether work is held back. After `OPEN_FOR` it goes through again: then one success closes the
    /// breaker, and one failure opens it again.
    pub(crate) fn is_open(&self, key: &K) -> bool {
        self.failures()
            .get(key)
            .is_some_and(|(count, last)| *count >= FAILURES_TO_OPEN && last.elapsed() < OPEN_FOR)
    }

    pub(crate) fn record(&self, key: &K, worked: bool) {
        let mut failures = self.failures();
        let count = failures.remove(key).map_or(0, |(count, _)| count);
        if !worked {
            failures.insert(key.clone(), (count.saturating_add(1), Instant::now()));
        }
    }

    pub(crate) fn health(&self, key: &K) -> Health {
        match self.failures().get(key) {
            None => Health::Healthy,
            Some((..FAILURES_TO_OPEN, _)) => Health::Degraded,
            Some(_) => Health::Unavailable,
        }
    }
}
