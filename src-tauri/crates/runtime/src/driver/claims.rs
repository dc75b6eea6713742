//! One process's part in a store that several share: how far it has read, and which executions it runs.

use std::collections::BTreeMap;

use aval_engine::ExecutionId;

use super::{DriverError, Reply, Rest};
use crate::store::{DecisionLock, Head};

pub(super) struct Sharing {
    pub decision_lock: DecisionLock,
    /// Memory has all that was decided up to here.
    pub seen: Head,
    /// Each with the number under which it was claimed.
    pub claims: BTreeMap<ExecutionId, (u64, Reply<Rest>)>,
    /// Every process's claims. Only the latest to claim an execution has it.
    pub runners: BTreeMap<ExecutionId, u64>,
    /// As they were found, so that they are written only when they have changed.
    pub notes: String,
}

impl Sharing {
    pub(super) fn new(decision_lock: DecisionLock, seen: Head) -> Self {
        Self { decision_lock, seen, claims: BTreeMap::new(), runners: BTreeMap::new(), notes: String::new() }
    }

    pub(super) fn fail(self, error: &DriverError) {
        self.claims.into_values().for_each(|(_, reply)| _ = reply.send(Err(error.clone())));
    }
}
