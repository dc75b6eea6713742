//! Limits on how many tasks run at once, and on how fast tasks start and agents call.

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use aval_engine::bundle::{Agent, TenantLimits};
use aval_engine::{AgentId, Execution, ExecutionId, Instant, TaskId};
use chrono::TimeDelta;

const MINUTE: TimeDelta = TimeDelta::minutes(1);

#[derive(Default)]
pub(super) struct Throttle {
    /// The tasks that have been let in, with their agent if they take up a place.
    admitted: BTreeMap<ExecutionId, BTreeMap<TaskId, Option<AgentId>>>,
    busy: BTreeMap<AgentId, usize>,
    starts: Bucket,
    calls: BTreeMap<AgentId, Bucket>,
}

/// A token bucket that holds a minute's worth, kept as the time at which it will be full again.
#[derive(Default)]
struct Bucket(Instant);

impl Bucket {
    fn take(&mut self, per_minute: NonZeroU32, now: Instant) -> bool {
        let each = MINUTE / i32::try_from(per_minute.get()).unwrap_or(i32::MAX);
        // The upper bound matters only after the clock has been set back.
        let full_at = self.0.clamp(now, now + MINUTE);
        let has_one = full_at + each <= now + MINUTE;
        self.0 = if has_one { full_at + each } else { full_at };
        has_one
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
        // One that waits for its subtasks takes no place, or enough of them would shut their own subtasks out.
        let takes_place = agent.delegates_to.is_empty();
        let own = self.busy.get(&agent.id).copied().unwrap_or(0);
        let full = self.busy.values().sum::<usize>() >= limits.concurrent_tasks.get()
            || agent.concurrent_tasks.is_some_and(|most| own >= most.get());
        if (takes_place && full) || !self.starts.take(limits.tasks_per_minute, now) {
            return false;
        }
        admitted.insert(task.clone(), takes_place.then(|| agent.id.clone()));
        self.busy.insert(agent.id.clone(), own + usize::from(takes_place));
        true
    }

    /// Frees the places of the execution's tasks that have ended, or are to start again.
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

    pub(super) fn may_call(&mut self, agent: &Agent, now: Instant) -> bool {
        agent
            .calls_per_minute
            .is_none_or(|limit| self.calls.entry(agent.id.clone()).or_default().take(limit, now))
    }
}
