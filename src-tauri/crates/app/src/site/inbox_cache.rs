//! The shared inbox, as it is cached between calls.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use aval_engine::{Bundle, Execution, ExecutionId, Instant, Language, Tenant, UserId};
use aval_protocol::{Inbox, InboxItem};
use aval_register::Alert;
use aval_runtime::store::Head;

use crate::views::{InboxLines, needs};

pub(super) struct SharedInbox {
    /// An inbox with only the site's alarms and warnings.
    pub alarms: Inbox,
    /// Each open alert, with whether its permit has been stopped.
    pub alerts: Vec<(Alert, bool)>,
    pub executions: Vec<Arc<ListedExecution>>,
    pub more: bool,
}

/// One execution's inbox items, which are valid until the execution or the tenant changes.
pub(super) struct ListedExecution {
    pub lines: InboxLines,
    pub last: Head,
    pub tenant: Arc<Tenant>,
    /// The execution and its bundle while it is under way. One that has ended waits for nobody.
    pub live: Option<(Execution, Arc<Bundle>)>,
    pub needed: Mutex<BTreeMap<UserId, bool>>,
}

impl ListedExecution {
    pub(super) fn seen_by(&self, user: &UserId, now: Instant) -> impl Iterator<Item = InboxItem> {
        let needed = self.live.as_ref().is_some_and(|(execution, bundle)| {
            let judge = || needs(execution, &self.tenant, bundle, now, user);
            // Not cached for someone on probation, since a probation ends with no journal entry.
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
    /// Of each requested or open permit: its status, and whether an extension is asked for.
    pub states: BTreeMap<String, (String, bool)>,
    pub problem: Option<String>,
}
