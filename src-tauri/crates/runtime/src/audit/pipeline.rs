//! Long work over many executions: on every core, in bounded memory, with progress that can be watched.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use rayon::prelude::*;

use crate::StoreError;

const BATCH: usize = 32;

#[derive(Default)]
pub struct Progress {
    done: AtomicU64,
    total: AtomicU64,
    stopped: AtomicBool,
}

impl Progress {
    /// How much is done, and the total.
    pub fn read(&self) -> (u64, u64) {
        (self.done.load(Relaxed), self.total.load(Relaxed))
    }

    pub fn stop(&self) {
        self.stopped.store(true, Relaxed);
    }

    pub fn plan(&self, more: u64) {
        self.total.fetch_add(more, Relaxed);
    }

    pub fn advance(&self, by: u64) -> Result<(), StoreError> {
        self.done.fetch_add(by, Relaxed);
        if self.stopped.load(Relaxed) { Err(StoreError::Stopped) } else { Ok(()) }
    }
}

/// Runs `work` on every core, while `inputs` and `gather` run on this thread. The order is kept.
pub fn pipeline<I: Send, O: Send, E>(
    mut inputs: impl Iterator<Item = Result<I, E>>,
    work: impl Fn(I) -> O + Sync,
    mut gather: impl FnMut(O) -> Result<(), E>,
) -> Result<(), E> {
    let (mut batch, mut finished) = (Vec::new(), Vec::new());
    loop {
        let mut finishing = Vec::new();
        batch = rayon::in_place_scope(|scope| {
            scope.spawn(|_| finishing = batch.into_par_iter().map(&work).collect());
            finished.into_iter().try_for_each(&mut gather)?;
            inputs.by_ref().take(BATCH).collect::<Result<Vec<_>, E>>()
        })?;
        finished = finishing;
        if batch.is_empty() && finished.is_empty() {
            return Ok(());
        }
    }
}
