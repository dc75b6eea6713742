//! Which other subjects matter to a mutation. If another subject's lock keys do not overlap the mutation's, a
//! change to that subject does not make the mutation's reads stale.

use std::collections::BTreeSet;
use std::sync::Arc;

use chrono_tz::Tz;
use serde_json::Value;

use super::World;
use super::{Execution, Origin};
use crate::expr::Scope;
use crate::{Answer, Bundle, CapabilityId, Instant, Query};
use serde_json::json;

pub struct Reach {
    bundle: Arc<Bundle>,
    origin: Origin,
    /// The lock keys that the execution holds or avoids.
    keys: BTreeSet<String>,
    now: Instant,
    zone: Tz,
}

impl Execution {
    /// What a release of the subject would reach, for a check that takes no locks. `plan` is the release's.
    pub fn reach_under(&self, plan: &str, bundle: &Arc<Bundle>, world: World<'_>) -> Option<Reach> {
        let (plan, check) = (bundle.plans.get(plan)?, self.checks.last()?);
        let (mutation, mut scope) =
            (plan.mutation.as_ref()?, self.plan_scope(check, world, bundle.plans.get(&self.origin.plan)?));
        let results = self.tasks_of(check).filter_map(|task| {
            Some((task.spec.id.name().to_owned(), json!({ "data": task.result.as_ref()?.data })))
        });
        scope.set("results", &Value::Object(results.collect()));
        let mut keys: BTreeSet<String> = scope.eval(&mutation.holds).ok()?;
        keys.append(&mut scope.eval(&mutation.avoids).ok()?);
        let origin = Origin { plan: plan.id.clone(), ..self.origin.clone() };
        Some(Reach {
            bundle: Arc::clone(bundle),
            origin,
            keys,
            now: world.now,
            zone: world.tenant.profile.time_zone,
        })
    }

    /// None unless the execution holds its locks.
    pub fn reach(&self, bundle: &Arc<Bundle>, now: Instant, zone: Tz) -> Option<Reach> {
        let locks = self.locks.as_ref()?;
        let keys = locks.holds.union(&locks.avoids).cloned().collect();
        Some(Reach { bundle: Arc::clone(bundle), origin: self.origin.clone(), keys, now, zone })
    }
}

impl Reach {
    /// Whether `read` lists the other subjects among which the plan looks for clashes.
    pub fn sifts(&self, read: &CapabilityId) -> bool {
        let record = |capability| self.bundle.capabilities.get(capability).map(|it| &it.record);
        self.bundle.plans.get(&self.origin.plan).is_some_and(|plan| {
            plan.mutation.iter().any(|mutation| mutation.read_alongside.contains(read))
                && record(read) == record(&plan.subject.capability)
        })
    }

    /// Whether the lock keys of `other` overlap the mutation's. True too if they cannot be worked out.
    pub fn covers(&self, other: &Value) -> bool {
        self.held_by(other).is_none_or(|held| !held.is_disjoint(&self.keys))
    }

    fn held_by(&self, other: &Value) -> Option<BTreeSet<String>> {
        let (plan, id) = (self.bundle.plans.get(&self.origin.plan)?, other["id"].as_str()?);
        let capability = self.bundle.capabilities.get(&plan.subject.capability)?;
        let args = json!({ "id": id });
        let query =
            Query { capability: plan.subject.capability.clone(), args, fields: capability.all_fields() };
        let Answer::Data(screened) = capability.screen(&query, other) else { return None };
        let mut scope =
            Scope::new(&plan.library, &self.bundle.settings_item, id, &Value::Null, self.now, self.zone);
        scope.set(&plan.subject.name, &screened);
        scope.eval(&plan.mutation.as_ref()?.holds).ok()
    }
}
