//! The tasks of a check.
//!
//! | Status  | On                                   | Goes to             |
//! |---------|--------------------------------------|---------------------|
//! | CREATED | the tasks that it waits for have ended | RUNNING           |
//! | RUNNING | its agent asks for calls or subtasks | WAITING             |
//! | WAITING | all are answered, or time is up      | RUNNING             |
//! | RUNNING | its agent reports                    | COMPLETED or FAILED |
//! | RUNNING | it fails, and its step tries again   | CREATED             |
//! | any     | its parent or the execution ends     | CANCELLED           |

use std::collections::BTreeSet;

use chrono::TimeDelta;
use serde_json::Value;

use super::decide::Turn;
use super::requests::size_bytes;
use super::{Ending, Event, ExecutionState, Task, TaskStatus};
use crate::{Cause, Evidence, EvidenceId, Phrase, ResultStatus, Step, TaskId, TaskResult};

const LONGEST_RESULT_BYTES: usize = 1 << 20;
const LONGEST_REASON_CHARS: usize = 200;

impl Turn<'_> {
    /// Starts the tasks that are ready, within the limits on concurrency. A task that only waits for others
    /// does not count against the limits, or it could keep those others from starting.
    pub(super) fn start_ready_tasks(&mut self) {
        let (it, agents, limits) = (&*self.it, &self.world.bundle.agents, &self.plan.limits);
        let asking: BTreeSet<_> = it.open_questions().map(|(_, letter)| &letter.from).collect();
        let works =
            |task: &Task| agents[&task.spec.agent].delegates_to.is_empty() && !asking.contains(&task.spec.id);
        let live = || it.live.iter().filter_map(|id| it.tasks.get(id));
        let busy = live().filter(|task| (task.started_at.is_some() || task.attempt > 0) && works(task));
        let mut busy: Vec<_> = busy.map(|task| &task.spec.agent).collect();
        let mut started = Vec::new();
        for task in live()
            .filter(|task| task.started_at.is_none() && task.not_before.is_none_or(|at| at <= self.world.now))
        {
            let agent = &task.spec.agent;
            let needs_place = task.attempt == 0 && works(task);
            let crowded = || {
                !busy.contains(&agent) && BTreeSet::from_iter(&busy).len() >= limits.concurrent_agents.get()
            };
            if (needs_place && (busy.len() >= limits.concurrent_tasks.get() || crowded()))
                || task.spec.after.iter().any(|id| it.live.contains(id))
            {
                continue;
            }
            busy.extend(needs_place.then_some(agent));
            let deadline = self.world.now + TimeDelta::seconds(agents[agent].timeout_seconds.into());
            started.push(Event::AgentTaskStarted {
                task: task.spec.id.clone(),
                deadline: deadline.min(task.spec.delegation.expires_at),
            });
        }
        started.into_iter().for_each(|event| self.emit(event));
    }

    pub(super) fn stepped(&mut self, id: &TaskId, attempt: usize, step: Step) {
        let Some(task) = self
            .it
            .tasks
            .get(id)
            .filter(|task| task.status() == TaskStatus::Running && task.attempt == attempt)
        else {
            return;
        };
        let (agent, timed_out, offered) = (task.spec.agent.clone(), task.timed_out, task.offer().is_some());
        let clipped = |text: String| text.chars().take(LONGEST_REASON_CHARS).collect::<String>();
        if !self.world.tenant.lets_work(&self.world.bundle.agents[&agent]) {
            return self.fail(id, "DISABLED");
        }
        if offered && !matches!(step, Step::Refuse(_)) {
            self.emit(Event::AgentHandoffCompleted { task: id.clone() });
        }
        match step {
            Step::Done(result) => self.complete(id, result),
            Step::Fail(reason) => self.fail(id, &clipped(reason)),
            _ if timed_out => self.fail(id, "TIMED_OUT"),
            Step::Ask(requests) => match requests
                .into_iter()
                .try_fold(false, |any, request| Ok(self.request(id, request)? || any))
            {
                Ok(true) => {}
                Ok(false) => self.fail(id, "STALLED"),
                Err(limit) => {
                    self.give_up(Ending::because(ExecutionState::Failed, limit).with("agent", agent))
                }
            },
            Step::HandOff { to, reason } => {
                self.hand_off(id, agent, clipped(to.to_string()).into(), clipped(reason))
            }
            Step::Refuse(why) if offered => self.refuse_handoff(id, clipped(why)),
            Step::Refuse(_) => self.fail(id, "REFUSED"),
        }
    }

    fn complete(&mut self, id: &TaskId, mut result: TaskResult) {
        let task = &self.it.tasks[id];
        let seen = self.it.visible_to(task, self.world);
        let mut cited = result.findings.iter().flat_map(|finding| &finding.evidence);
        if cited.any(|id| seen.iter().all(|(call, _)| call.id != *id)) {
            return self.fail(id, "CITED_UNREAD_EVIDENCE");
        }
        let contract = &self.world.bundle.agents[&task.spec.agent];
        let declared = result.findings.iter().all(|finding| contract.rule(&finding.rule).is_some());
        if !declared
            || size_bytes(&result) > LONGEST_RESULT_BYTES
            || contract.output.check(&Value::Object(result.data.clone())).is_err()
        {
            return self.fail(id, "BROKE_ITS_CONTRACT");
        }
        if task.timed_out {
            result.status = ResultStatus::Partial;
        }
        if !self.shortfall(task).is_some_and(|why| self.respond(id, why)) {
            self.emit(Event::AgentTaskCompleted { task: id.clone(), sealed: result });
        }
    }

    pub(super) fn fail(&mut self, id: &TaskId, reason: &str) {
        self.stop_work_of(id, Cause::Interrupted);
        if !self.respond(id, Phrase::new("incident.failed").with("reason", reason)) {
            self.emit(Event::AgentTaskFailed { task: id.clone(), reason: reason.to_owned() });
        }
    }

    /// A task that runs out of time reports on what it has.
    pub(super) fn time_out_tasks(&mut self) {
        for id in self.it.live.clone() {
            let task = &self.it.tasks[&id];
            if task.ended.is_none()
                && !task.timed_out
                && task.deadline.is_some_and(|deadline| self.world.now >= deadline)
            {
                self.emit(Event::AgentTaskTimedOut { task: id.clone() });
                self.stop_work_of(&id, Cause::Timeout);
                if self.it.with_people.contains(&id) {
                    self.refuse_handoff(&id, "nobody took it in time".to_owned());
                }
            }
        }
    }

    /// Cancels a task's descendants, and gives up on their calls and its own.
    pub(super) fn stop_work_of(&mut self, id: &TaskId, cause: Cause) {
        let task = &self.it.tasks[id];
        let (children, calls) = (task.children.clone(), task.calls.clone());
        children.iter().for_each(|child| self.cancel_task(child));
        self.close(calls, cause);
        self.bury(|_, letter| letter.from == *id, "ABANDONED");
    }

    pub(super) fn cancel_task(&mut self, id: &TaskId) {
        if self.it.live.contains(id) {
            self.stop_work_of(id, Cause::Interrupted);
            self.emit(Event::AgentTaskCancelled { task: id.clone() });
        }
    }

    pub(super) fn abandon_check(&mut self) {
        let Some(check) = self.it.checks.last() else { return };
        let (root, calls) = (check.tasks.first().cloned(), check.calls.clone());
        root.iter().for_each(|root| self.cancel_task(root));
        self.close(calls, Cause::Interrupted);
    }

    fn close(&mut self, calls: Vec<EvidenceId>, cause: Cause) {
        for id in calls {
            if self.it.unanswered.contains(&id) {
                self.emit(Event::EvidenceRecorded {
                    id,
                    evidence: Evidence::unanswered(cause, self.world.now),
                });
            }
        }
    }
}
