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

use chrono::TimeDelta;
use serde_json::{Value, json};

use super::decide::Turn;
use super::{Caller, Check, Ending, Event, ExecutionState, Incident, TaskSpec, TaskStatus};
use crate::bundle::OnFailure;
use crate::{
    Answer, Authority, CapabilityId, Cause, Delegation, EVALUATOR_VERSION, Evidence, EvidenceId, Phrase,
    Query, Request, ResultStatus, Step, Subtask, TaskId, TaskResult, UserId,
};

/// Bounds the checks that stale reads, changing locks and restarts can ask for.
pub(super) const MOST_CHECKS: usize = 64;
const MOST_SLOW_CHECKS: usize = 3;

impl Turn<'_> {
    pub(super) fn start_check(&mut self, on_behalf_of: UserId) {
        self.emit(Event::CheckStarted { on_behalf_of, evaluator: EVALUATOR_VERSION });
        self.read_subject(Caller::Subject);
    }

    /// On behalf of the last voter, whose vote calls for it.
    pub(super) fn check_again(&mut self) {
        if self.it.checks.len() >= MOST_CHECKS
            || self.it.checks.iter().filter(|check| self.was_slow(check)).count() > MOST_SLOW_CHECKS
        {
            return self.give_up(Ending::because(ExecutionState::Failed, "TOO_MANY_CHECKS"));
        }
        self.start_check(self.it.voters().last().unwrap_or(&self.it.origin.by).clone());
    }

    /// Whether it concluded on reads that were already too old to send anything on.
    fn was_slow(&self, check: &Check) -> bool {
        let ended =
            self.it.tasks_of(check).next().and_then(|root| root.ended).filter(|_| check.conclusion.is_some());
        ended.is_some_and(|(_, at)| {
            at - check.started_at > TimeDelta::seconds(self.plan.mutation.send_within_seconds.into())
        })
    }

    pub(super) fn read_subject(&mut self, caller: Caller) {
        let query = self.whole_query(&self.plan.subject.capability, json!({ "id": self.it.origin.subject }));
        self.emit(Event::CapabilityRequested { caller, query });
    }

    pub(super) fn whole_query(&self, capability: &CapabilityId, args: Value) -> Query {
        let fields =
            self.world.bundle.capabilities.get(capability).map(|c| c.all_fields()).unwrap_or_default();
        Query { capability: capability.clone(), args, fields }
    }

    /// Makes the root task. Even a subject that could not be read gets one, so that each rule says so.
    pub(super) fn subject_read(&mut self) {
        let (bundle, plan) = (self.world.bundle, self.plan);
        let (Some(check), Some(supervisor)) = (self.it.checks.last(), bundle.agents.get(&plan.supervisor))
        else {
            return;
        };
        let evidence = self.it.calls_of(check).next().and_then(|call| call.evidence.as_ref());
        if evidence.is_some_and(|evidence| evidence.answer == Answer::NotFound) {
            return self.give_up(Ending::because(ExecutionState::Failed, "NOT_FOUND"));
        }
        let team =
            || supervisor.delegates_to.iter().filter_map(|id| bundle.agents.get(id)).chain([supervisor]);
        let authority = Authority {
            agents: supervisor.delegates_to.clone(),
            capabilities: team().flat_map(|agent| agent.capabilities()).collect(),
            resources: self.it.plan_scope(check, self.world, plan).eval(&plan.resources).unwrap_or_default(),
        };
        let expires_at = self.world.now + TimeDelta::seconds(supervisor.timeout_seconds.into());
        let root = TaskId::from(check.number.to_string());
        let doubt = self.it.calls_of(check).next().and_then(super::Call::doubt);
        self.emit(Event::AgentTaskCreated(TaskSpec {
            id: root.clone(),
            parent: None,
            agent: supervisor.id.clone(),
            agent_version: supervisor.version.clone(),
            task_type: plan.task.clone(),
            after: Vec::new(),
            delegation: Delegation { authority, depth: plan.limits.max_depth, expires_at },
        }));
        if let Some(why) = doubt {
            self.emit(Event::IncidentRaised(Incident { task: root, why, response: OnFailure::Partial }));
        }
    }

    pub(super) fn start_ready_tasks(&mut self) {
        let ready: Vec<_> = (self.it.live.iter().filter_map(|id| self.it.tasks.get(id)))
            .filter(|task| {
                task.started_at.is_none()
                    && task.not_before.is_none_or(|at| at <= self.world.now)
                    && task.spec.after.iter().all(|id| !self.it.live.contains(id))
            })
            .map(|task| {
                let seconds =
                    self.world.bundle.agents.get(&task.spec.agent).map_or(0, |agent| agent.timeout_seconds);
                let deadline = (self.world.now + TimeDelta::seconds(seconds.into()))
                    .min(task.spec.delegation.expires_at);
                Event::AgentTaskStarted { task: task.spec.id.clone(), deadline }
            })
            .collect();
        ready.into_iter().for_each(|event| self.emit(event));
    }

    pub(super) fn stepped(&mut self, id: &TaskId, step: Step) {
        let Some(task) = self.it.tasks.get(id).filter(|task| task.status() == TaskStatus::Running) else {
            return;
        };
        match step {
            Step::Ask(_) if task.timed_out => self.fail(id, "TIMED_OUT"),
            Step::Ask(requests) => {
                let mut progressed = false;
                for request in requests {
                    let outcome = match request {
                        Request::Call { capability, args } => self.call(id, capability, args),
                        Request::Delegate(subtask) => self.delegate(id, subtask),
                    };
                    match outcome {
                        Ok(new) => progressed |= new,
                        Err(reason) => return self.fail(id, reason),
                    }
                }
                if !progressed {
                    self.fail(id, "STALLED");
                }
            }
            Step::Done(result) => self.complete(id, result),
            Step::Fail(reason) => self.fail(id, &reason),
        }
    }

    /// Whether the call is new. The gateway, not this, decides whether it is allowed.
    fn call(&mut self, id: &TaskId, capability: CapabilityId, args: Value) -> Result<bool, &'static str> {
        let task = &self.it.tasks[id];
        let mut earlier = task.calls.iter().filter_map(|id| self.it.call(*id));
        if earlier.any(|call| call.query.capability == capability && call.query.args == args) {
            return Ok(false);
        }
        if self.it.checks.last().is_some_and(|check| check.calls.len() >= self.plan.limits.max_calls) {
            return Err("TOO_MANY_CALLS");
        }
        let fields = self
            .world
            .bundle
            .agents
            .get(&task.spec.agent)
            .map(|agent| agent.fields_of(&capability))
            .unwrap_or_default();
        self.emit(Event::CapabilityRequested {
            caller: Caller::Task(id.clone()),
            query: Query { capability, args, fields },
        });
        Ok(true)
    }

    /// Whether the subtask is new, granted or not.
    fn delegate(&mut self, id: &TaskId, subtask: Subtask) -> Result<bool, &'static str> {
        let parent = &self.it.tasks[id];
        if parent.denied.contains(&subtask.name) || self.it.tasks.contains_key(&id.child(&subtask.name)) {
            return Ok(false);
        }
        if self.it.checks.last().map_or(0, |check| check.tasks.len()) + parent.denied.len()
            >= self.plan.limits.max_tasks
        {
            return Err("TOO_MANY_TASKS");
        }
        let name = subtask.name.clone();
        self.emit(match self.child_of(id, subtask) {
            Ok(spec) => Event::AgentTaskCreated(spec),
            Err(why) => Event::AgentDelegationDenied { task: id.clone(), name, why },
        });
        Ok(true)
    }

    fn child_of(&self, id: &TaskId, subtask: Subtask) -> Result<TaskSpec, String> {
        let parent = &self.it.tasks[id].spec;
        let agent = self
            .world
            .bundle
            .agents
            .get(&subtask.agent)
            .filter(|agent| agent.tasks.contains(&subtask.task_type));
        let agent = agent.ok_or_else(|| format!("{} does not take {}", subtask.agent, subtask.task_type))?;
        if subtask.name.is_empty() || subtask.name.contains('/') {
            return Err("a task's name is not empty and has no slash".to_owned());
        }
        // Waiting only for siblings that already exist is what keeps the graph free of cycles.
        let after: Vec<_> = subtask.after.iter().map(|name| id.child(name)).collect();
        if let Some(missing) = after
            .iter()
            .find(|sibling| self.it.tasks.get(*sibling).is_none_or(|t| t.spec.parent.as_ref() != Some(id)))
        {
            return Err(format!("there is no task {missing} to wait for"));
        }
        let delegation = parent
            .delegation
            .narrow(&agent.id, subtask.authority)
            .map_err(|what| format!("it would widen the delegation: {what}"))?;
        Ok(TaskSpec {
            id: id.child(&subtask.name),
            parent: Some(id.clone()),
            agent: agent.id.clone(),
            agent_version: agent.version.clone(),
            task_type: subtask.task_type,
            after,
            delegation,
        })
    }

    fn complete(&mut self, id: &TaskId, mut result: TaskResult) {
        let task = &self.it.tasks[id];
        let seen = self.it.visible_to(task, self.world);
        let mut cited = result.findings.iter().flat_map(|finding| &finding.evidence);
        if cited.any(|id| seen.iter().all(|(call, _)| call.id != *id)) {
            return self.fail(id, "CITED_UNREAD_EVIDENCE");
        }
        if task.timed_out {
            result.status = ResultStatus::Partial;
        }
        if !self.shortfall(task).is_some_and(|why| self.respond(id, why)) {
            self.emit(Event::AgentTaskCompleted { task: id.clone(), sealed: result });
        }
    }

    fn fail(&mut self, id: &TaskId, reason: &str) {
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
            }
        }
    }

    /// Cancels a task's descendants, and gives up on their calls and its own.
    fn stop_work_of(&mut self, id: &TaskId, cause: Cause) {
        let task = &self.it.tasks[id];
        let (children, calls) = (task.children.clone(), task.calls.clone());
        children.iter().for_each(|child| self.cancel_task(child));
        self.close(calls, cause);
    }

    fn cancel_task(&mut self, id: &TaskId) {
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
