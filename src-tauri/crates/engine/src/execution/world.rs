//! What an execution is decided against: the time, the tenant, its bundle and the locks that others hold.

use std::collections::BTreeMap;

use super::{Execution, LockKeys};
use crate::{Account, Bundle, ExecutionId, Instant, Tenant};

/// Everything outside the execution that a decision may depend on.
#[derive(Clone, Copy)]
pub struct World<'a> {
    pub now: Instant,
    pub tenant: &'a Tenant,
    /// The bundle that the execution pinned.
    pub bundle: &'a Bundle,
    /// The executions that hold locks.
    pub holders: &'a BTreeMap<ExecutionId, Holder>,
}

/// An execution that holds locks, as the others see it.
#[derive(Clone, Debug, PartialEq)]
pub struct Holder {
    pub subject: String,
    pub keys: LockKeys,
    /// The holder's mutation is unverified, so its locks may stay until a person acts.
    pub stuck: bool,
}

impl Execution {
    /// The person on whose behalf the latest check runs.
    pub(super) fn person<'a>(&self, world: World<'a>) -> Option<&'a Account> {
        world.tenant.principal(&self.checks.last()?.on_behalf_of)
    }
}
