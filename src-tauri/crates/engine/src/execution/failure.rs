//! What follows when a task fails, runs out of time, or is left without an answer. Its step in the plan
//! lists the responses, and each failure takes the next that can be used.

use chrono::TimeDelta;

use super::decide::Turn;
use super::{Ending, Event, ExecutionState, Incident, Task, TaskSpec};
use crate::bundle::{OnFailure, PlanStep};
use crate::{Duty, Hash, Phrase, TaskId};

const FIRST_BACKOFF_MS: i64 = 1000;

impl Turn<'_> {
    /// Why the task's result is incomplete, if it is: a call failed, or time ran out.
    pub(super) fn shortfall(&self, task: &Task) -> Option<Phrase> {
        let mut calls = task.calls.iter().filter_map(|id| self.it.call(*id));
        calls
            .find_map(super::Call::doubt)
            .or_else(|| task.timed_out.then(|| Phrase::new("incident.timedOut")))
    }

    /// Raises the incident and responds. False if the task is to end as it stands.
    pub(super) fn respond(&mut self, id: &TaskId, why: Phrase) -> bool {
        let task = &self.it.tasks[id];
        let parent = task.spec.parent.as_ref().and_then(|parent| self.it.tasks.get(parent));
        let of_plan =
            parent.filter(|parent| parent.spec.parent.is_none()).into_iter().flat_map(|_| &self.plan.steps);
        let mut steps = of_plan
            .chain(parent.into_iter().flat_map(|parent| &self.world.bundle.agents[&parent.spec.agent].steps));
        let step = steps.find(|step| step.name == PlanStep::named(id.name()));
        let fallback = self.fallback_for(task);
        let listed = step.iter().flat_map(|step| step.on_failure.iter().copied().enumerate());
        let mut usable = listed
            .skip(task.responses_used)
            .filter(|(_, response)| *response != OnFailure::Fallback || fallback.is_some());
        let (index, response) = usable.next().unwrap_or((0, OnFailure::Partial));
        let restart = match (response, fallback) {
            (OnFailure::Retry, _) => Some((task.spec.clone(), task.falls_back, self.backoff(id, index))),
            (OnFailure::Fallback, Some(spec)) => Some((spec, true, TimeDelta::zero())),
            _ => None,
        };
        self.emit(Event::IncidentRaised(Incident { task: id.clone(), why, response }));
        if let Some((spec, falls_back, wait)) = restart {
            self.emit(Event::AgentTaskRestarted {
                spec,
                falls_back,
                responses_used: index + 1,
                not_before: self.world.now + wait,
            });
            return true;
        }
        if response == OnFailure::Abort {
            self.give_up(
                Ending::because(ExecutionState::Failed, "TASK_ABORTED")
                    .with("agent", &self.it.tasks[id].spec.agent),
            );
        }
        response == OnFailure::Abort
    }

    /// The task as it would restart on a fallback: the agent that its contract names, or else the fallback
    /// sources that an administrator registered.
    fn fallback_for(&self, task: &Task) -> Option<TaskSpec> {
        let agents = &self.world.bundle.agents;
        let Some(other) = agents.get(&task.spec.agent)?.fallback.as_ref().and_then(|id| agents.get(id))
        else {
            let mut failed =
                task.calls.iter().filter_map(|id| self.it.call(*id)).filter(|call| call.doubt().is_some());
            let backed = failed
                .any(|call| self.world.tenant.connection(&call.query.capability, Duty::Fallback).is_some());
            return (backed && !task.falls_back).then(|| task.spec.clone());
        };
        self.reassigned(&task.spec.id, other).ok()
    }

    /// The wait before a retry. It doubles each time, and its jitter comes from a hash of the ids so that the
    /// engine needs no randomness.
    fn backoff(&self, id: &TaskId, earlier: usize) -> TimeDelta {
        let full = FIRST_BACKOFF_MS << earlier.min(6);
        let jitter = i64::from(Hash::of(format!("{}/{id}/{earlier}", self.it.origin.id)).0[0]);
        TimeDelta::milliseconds(full / 2 + full * jitter / 512)
    }
}
