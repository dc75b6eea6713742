//! Which other subjects have a bearing on a mutation. The plan's lock keys say when two mutations may go side by
//! side, and so also when a change to another subject leaves this one's reads standing.

use std::collections::BTreeSet;
use std::sync::Arc;

use chrono_tz::Tz;
use serde_json::Value;

use super::{Execution, Origin};
use crate::expr::Scope;
use crate::{Answer, Bundle, CapabilityId, Instant, Query};

pub struct Reach {
    bundle: Arc<Bundle>,
    origin: Origin,
    /// Those that it holds, and those that it avoids.
    keys: BTreeSet<String>,
    now: Instant,
    zone: Tz,
}

impl Execution {
    /// None unless it holds its locks.
    pub fn reach(&self, bundle: &Arc<Bundle>, now: Instant, zone: Tz) -> Option<Reach> {
        let locks = self.locks.as_ref()?;
        let keys = locks.holds.union(&locks.avoids).cloned().collect();
        Some(Reach { bundle: Arc::clone(bundle), origin: self.origin.clone(), keys, now, zone })
    }
}

impl Reach {
    /// Whether this is the list of other subjects in which the plan looks for clashes.
    pub fn sifts(&self, read: &CapabilityId) -> bool {
        let record = |capability| self.bundle.capabilities.get(capability).map(|it| &it.record);
        self.bundle.plans.get(&self.origin.plan).is_some_and(|plan| {
            plan.mutation.iter().any(|mutation| mutation.read_alongside.contains(read))
                && record(read) == record(&plan.subject.capability)
        })
    }

    /// True too if it cannot be told which keys `other` would hold.
    pub fn covers(&self, other: &Value) -> bool {
        self.held_by(other).is_none_or(|held| !held.is_disjoint(&self.keys))
    }

    fn held_by(&self, other: &Value) -> Option<BTreeSet<String>> {
        let (plan, id) = (self.bundle.plans.get(&self.origin.plan)?, other["id"].as_str()?);
        let capability = self.bundle.capabilities.get(&plan.subject.capability)?;
        let args = serde_json::json!({ "id": id });
        let query =
            Query { capability: plan.subject.capability.clone(), args, fields: capability.all_fields() };
        let Answer::Data(screened) = capability.screen(&query, other) else { return None };
        let mut scope =
            Scope::new(&plan.library, &self.bundle.settings_item, id, &Value::Null, self.now, self.zone);
        scope.set(&plan.subject.name, &screened);
        scope.eval(&plan.mutation.as_ref()?.holds).ok()
    }
}
