//! The parts of the inbox that are the same for everyone, as they are kept between calls.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use aval_engine::{Bundle, Execution, ExecutionId, Instant, Language, Tenant, UserId};
use aval_protocol::{Inbox, InboxItem};
use aval_register::Alert;
use aval_runtime::store::Head;

use crate::views::{InboxLines, needs};

pub(super) struct SharedInbox {
    /// With no items or alerts.
    pub alarms: Inbox,
    /// Each with whether its permit has been stopped.
    pub alerts: Vec<(Alert, bool)>,
    pub executions: Vec<Arc<ListedExecution>>,
    pub more: bool,
}

/// One execution's lines, which hold until it or the tenant changes.
pub(super) struct ListedExecution {
    pub lines: InboxLines,
    pub last: Head,
    pub tenant: Arc<Tenant>,
    /// Only one that is under way can need anybody.
    pub live: Option<(Execution, Arc<Bundle>)>,
    pub needed: Mutex<BTreeMap<UserId, bool>>,
}

impl ListedExecution {
    pub(super) fn seen_by(&self, user: &UserId, now: Instant) -> impl Iterator<Item = InboxItem> {
        let needed = self.live.as_ref().is_some_and(|(execution, bundle)| {
            let judge = || needs(execution, &self.tenant, bundle, now, user);
            // A probation ends with no entry.
            if self.tenant.probation.contains_key(user) {
                return judge();
            }
            let known = self.needed.lock().unwrap_or_else(PoisonError::into_inner).get(user).copied();
            let needed = known.unwrap_or_else(judge);
            self.needed.lock().unwrap_or_else(PoisonError::into_inner).insert(user.clone(), needed);
            needed
        });
        self.lines.for_one(needed)
    }
}

#[derive(Default)]
pub(super) struct ListedExecutions(pub Mutex<BTreeMap<(ExecutionId, Language), Arc<ListedExecution>>>);

/// The permits that their source has as awaiting release, soonest first.
pub(super) struct Requested {
    pub items: Vec<InboxItem>,
    pub problem: Option<String>,
}
