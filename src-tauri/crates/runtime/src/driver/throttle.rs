//! Limits on how many tasks run at once, and on how fast tasks start, agents call and money is spent.

use std::collections::BTreeMap;

use aval_engine::bundle::{Agent, TenantLimits};
use aval_engine::{AgentId, Execution, ExecutionId, Instant, TaskId};
use chrono::TimeDelta;
use serde::{Deserialize, Serialize};

const MINUTE: TimeDelta = TimeDelta::minutes(1);

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Throttle {
    /// The tasks that have been admitted, each with its agent if it counts against the limits on concurrency.
    admitted: BTreeMap<ExecutionId, BTreeMap<TaskId, Option<AgentId>>>,
    busy: BTreeMap<AgentId, usize>,
    starts: Bucket,
    spending: Bucket,
    calls: BTreeMap<AgentId, Bucket>,
}

/// A token bucket that holds one period's worth, kept as the time at which it will be full again.
#[derive(Default, Serialize, Deserialize)]
struct Bucket(Instant);

impl Bucket {
    fn take(&mut self, amount: u64, (most, period): (u64, TimeDelta), now: Instant) -> bool {
        let share = u128::from(amount) * period.num_nanoseconds().unwrap_or(0) as u128 / u128::from(most);
        // The upper bound matters only after the clock has been set back.
        let full_at = self.0.clamp(now, now + period);
        let after = (amount <= most)
            .then(|| full_at + TimeDelta::nanoseconds(share as i64))
            .filter(|after| *after <= now + period);
        self.0 = after.unwrap_or(full_at);
        after.is_some()
    }
}

impl Throttle {
    pub(super) fn admit(
        &mut self,
        execution: &ExecutionId,
        task: &TaskId,
        agent: &Agent,
        limits: &TenantLimits,
        now: Instant,
    ) -> bool {
        let admitted = self.admitted.entry(execution.clone()).or_default();
        if admitted.contains_key(task) {
            return true;
        }
        // A task that waits for subtasks takes no slot, or enough such tasks would keep their own subtasks
        // from starting.
        let takes_place = agent.delegates_to.is_empty();
        let own = self.busy.get(&agent.id).copied().unwrap_or(0);
        let full = self.busy.values().sum::<usize>() >= limits.concurrent_tasks.get()
            || agent.concurrent_tasks.is_some_and(|most| own >= most.get());
        if (takes_place && full) || !self.starts.take(1, (limits.tasks_per_minute.get().into(), MINUTE), now)
        {
            return false;
        }
        admitted.insert(task.clone(), takes_place.then(|| agent.id.clone()));
        self.busy.insert(agent.id.clone(), own + usize::from(takes_place));
        true
    }

    /// Frees the slots of the execution's tasks that have ended, or are to start again.
    pub(super) fn free(&mut self, execution: &Execution) {
        let Some(admitted) = self.admitted.get_mut(&execution.origin.id) else { return };
        let over = |id: &TaskId| {
            execution.tasks.get(id).is_none_or(|task| task.ended.is_some() || task.started_at.is_none())
        };
        let moved = |id: &TaskId, agent: &Option<AgentId>| {
            agent.as_ref().is_some_and(|agent| execution.tasks[id].spec.agent != *agent)
        };
        for agent in
            admitted.extract_if(.., |id, agent| over(id) || moved(id, agent)).filter_map(|(_, agent)| agent)
        {
            self.busy.entry(agent).and_modify(|count| *count -= 1);
        }
        if admitted.is_empty() {
            self.admitted.remove(&execution.origin.id);
        }
    }

    /// Frees the slots of every execution that `keeps` rejects.
    pub(super) fn keep_only(&mut self, keeps: impl Fn(&ExecutionId) -> bool) {
        let gone = self.admitted.extract_if(.., |id, _| !keeps(id));
        for agent in gone.flat_map(|(_, tasks)| tasks.into_values()).flatten() {
            self.busy.entry(agent).and_modify(|count| *count -= 1);
        }
    }

    pub(super) fn may_call(&mut self, agent: &Agent, now: Instant) -> bool {
        agent.calls_per_minute.is_none_or(|limit| {
            self.calls.entry(agent.id.clone()).or_default().take(1, (limit.get().into(), MINUTE), now)
        })
    }

    pub(super) fn may_spend(&mut self, micros: u64, limits: &TenantLimits, now: Instant) -> bool {
        self.spending.take(micros, (limits.cost_micros_per_hour.get(), TimeDelta::hours(1)), now)
    }
}
