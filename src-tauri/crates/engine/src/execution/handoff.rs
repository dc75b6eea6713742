//! A task changing hands: to another agent, to a person, or to nobody.
//!
//! | A handoff is | When                                                 | Then                            |
//! |--------------|------------------------------------------------------|---------------------------------|
//! | requested    | the agent asks, or the one before was refused        | it is checked as a new task is  |
//! | refused      | that check fails, or the receiver's first step is no | the contract's next is tried    |
//! | completed    | the receiver's first step is anything else           | it reads everything afresh      |

use super::decide::Turn;
use super::{Event, Execution, Handoff, Phase, World};
use crate::tenant::{Refusal, require_reason};
use crate::{Action, AgentId, Cause, Finding, Phrase, ResultStatus, TaskId, TaskResult, UserId, Verdict};

impl Execution {
    /// Whether the person may step into the check under way: to revoke with `Cancel`, or to take over.
    pub fn may_intervene(&self, world: World<'_>, by: &UserId, action: Action) -> Result<(), Refusal> {
        let account = world.tenant.permitted(world.bundle, by, action)?;
        let check = self
            .checks
            .last()
            .filter(|_| self.phase == Phase::Checking && self.can_be_stopped())
            .ok_or(Refusal::NotWaiting)?;
        let guarded = world
            .bundle
            .plans
            .get(&self.origin.plan)
            .filter(|plan| action == Action::TakeOver && plan.mutation.is_some());
        match guarded {
            Some(plan)
                if !world
                    .bundle
                    .stands_apart(account, &plan.facts_in(&self.plan_scope(check, world, plan), None)) =>
            {
                Err(Refusal::SegregationOfDuties)
            }
            _ => Ok(()),
        }
    }
}

impl Turn<'_> {
    pub(super) fn hand_off(&mut self, id: &TaskId, from: AgentId, to: AgentId, reason: String) {
        let verdict = self.verify_handoff(id, &from, &to);
        let handoff = Handoff { from, to, reason, refused: None, completed: false };
        self.emit(Event::AgentHandoffRequested { task: id.clone(), handoff });
        match verdict {
            Ok(Some(spec)) => {
                let task = &self.it.tasks[id];
                self.emit(Event::AgentTaskRestarted {
                    spec,
                    falls_back: task.falls_back,
                    responses_used: task.responses_used,
                    not_before: self.world.now,
                });
            }
            Ok(None) => {}
            Err(why) => self.refuse_handoff(id, why),
        }
    }

    /// The task as its receiver would have it. None for a person.
    fn verify_handoff(
        &self,
        id: &TaskId,
        from: &AgentId,
        to: &AgentId,
    ) -> Result<Option<super::TaskSpec>, String> {
        let (task, agents) = (&self.it.tasks[id], &self.world.bundle.agents);
        if agents.get(from).is_none_or(|agent| !agent.hands_off_to.contains(to)) {
            return Err(format!("the contract of {from} does not name {to}"));
        }
        if !task.children.is_empty()
            || task.handoffs.iter().any(|earlier| earlier.from == *to || earlier.to == *to)
        {
            return Err("the task has subtasks, or has been there before".to_owned());
        }
        let Some(receiver) = agents.get(to) else { return Ok(None) };
        let mut spec = self.reassigned(id, receiver)?;
        spec.delegation.expires_at = task.deadline.unwrap_or(spec.delegation.expires_at);
        Ok(Some(spec))
    }

    pub(super) fn refuse_handoff(&mut self, id: &TaskId, why: String) {
        self.emit(Event::AgentHandoffRefused { task: id.clone(), why });
        let handoffs = &self.it.tasks[id].handoffs;
        let Some(Handoff { from, reason, .. }) = handoffs.last().cloned() else { return };
        let mut listed =
            self.world.bundle.agents.get(&from).into_iter().flat_map(|agent| &agent.hands_off_to);
        match listed.find(|next| handoffs.iter().all(|tried| tried.to != **next)) {
            Some(next) => self.hand_off(id, from, next.clone(), reason),
            None => self.fail(id, "HANDOFF_REFUSED"),
        }
    }

    /// Revoking a delegation revokes all that were narrowed from it.
    pub(super) fn revoke(&mut self, task: TaskId, by: UserId, request: String) -> Result<(), Refusal> {
        self.open_to(&task, &by, Action::Cancel)?;
        self.emit(Event::DelegationRevoked { task: task.clone(), by, request });
        self.cancel_task(&task);
        Ok(())
    }

    /// A person completes the task in its agent's place. Their finding cites no evidence, so it can stop a
    /// release but cannot allow one.
    pub(super) fn take_over(
        &mut self,
        task: TaskId,
        by: UserId,
        verdict: Verdict,
        reason: String,
        request: String,
    ) -> Result<(), Refusal> {
        self.open_to(&task, &by, Action::TakeOver)?;
        require_reason(&reason)?;
        let says = vec![Phrase::new("takeover.says").with("user", &by).with("reason", reason.trim())];
        let finding = Finding {
            rule: "person.takeover".to_owned(),
            subject: self.it.origin.subject.clone(),
            verdict,
            says,
            evidence: Vec::new(),
        };
        self.stop_work_of(&task, Cause::Interrupted);
        self.emit(Event::TaskTakenOver { task: task.clone(), by, request });
        self.emit(Event::AgentTaskCompleted {
            task,
            sealed: TaskResult {
                status: ResultStatus::Success,
                findings: vec![finding],
                data: Default::default(),
            },
        });
        Ok(())
    }

    fn open_to(&self, task: &TaskId, by: &UserId, action: Action) -> Result<(), Refusal> {
        self.it.tasks.get(task).ok_or(Refusal::NotFound)?;
        self.it.may_intervene(self.world, by, action)?;
        self.it.live.contains(task).then_some(()).ok_or(Refusal::NotWaiting)
    }
}
