//! The long calls that are under way, so that their callers can watch or stop them.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use aval_engine::UserId;
use aval_protocol::Progress;
use aval_runtime::audit::Progress as Meter;

use crate::access::Caller;

#[derive(Default)]
pub struct Jobs(Mutex<BTreeMap<String, Weak<Meter>>>);

impl Jobs {
    fn all(&self) -> MutexGuard<'_, BTreeMap<String, Weak<Meter>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Starts a job for the call. The job is listed for as long as the returned meter is held.
    pub fn begin(&self, caller: &Caller) -> Arc<Meter> {
        let (meter, mut all) = (Arc::default(), self.all());
        all.retain(|_, meter| meter.strong_count() > 0);
        all.insert(caller.request.clone(), Arc::downgrade(&meter));
        meter
    }

    pub fn progress(&self, user: &UserId, call: &str, stop: bool) -> Progress {
        let Some(meter) = self.all().get(&format!("{user}:{call}")).and_then(Weak::upgrade) else {
            return Progress::default();
        };
        if stop {
            meter.stop();
        }
        let (done, total) = meter.read();
        Progress { done, total }
    }

    pub fn stop_all(&self) {
        self.all().values().filter_map(Weak::upgrade).for_each(|meter| meter.stop());
    }
}
