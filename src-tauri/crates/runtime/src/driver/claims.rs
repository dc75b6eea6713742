//! One process's part in a store that several share: how far it has read, and which executions it runs.

use std::collections::BTreeMap;

use aval_engine::ExecutionId;

use super::{DriverError, Reply, Rest};
use crate::store::{DecisionLock, Head};

pub(super) struct Sharing {
    pub decision_lock: DecisionLock,
    /// This process has read every decision up to this entry.
    pub seen: Head,
    /// The executions that this process has claimed, each with the number of its claim.
    pub claims: BTreeMap<ExecutionId, (u64, Reply<Rest>)>,
    /// The number of the latest claim on each execution, by any process. Only that claim runs the execution.
    pub runners: BTreeMap<ExecutionId, u64>,
    /// The notes as they were when the decision lock was taken, so that they are written only if they have changed.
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
