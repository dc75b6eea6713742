//! Turns one input into events. Each event is applied as it is made, and a refusal comes before any.

use super::{Asked, Caller, Ending, Event, Execution, ExecutionState, Origin, Phase, World};
use crate::bundle::Plan;
use crate::tenant::Refusal;
use crate::tenant::SYSTEM;
use crate::{
    Action, Cause, Evidence, EvidenceId, ExecutionId, Instant, Phrase, Signed, Step, TaskId, UserId, Verdict,
};

const LONGEST_SUBJECT_BYTES: usize = 200;

#[derive(Clone, Debug)]
pub enum Input {
    Stepped {
        task: TaskId,
        attempt: usize,
        step: Step,
    },
    /// The receiving agent's reply to that question.
    Replied {
        question: usize,
        step: Step,
    },
    Revoke {
        task: TaskId,
        by: UserId,
        request: String,
    },
    TakeOver {
        task: TaskId,
        by: UserId,
        verdict: Verdict,
        reason: String,
        request: String,
    },
    Answered {
        id: EvidenceId,
        evidence: Evidence,
    },
    /// `shown` is the binding that the signer was looking at, if they said.
    Sign {
        signed: Signed,
        shown: Option<String>,
        request: String,
    },
    Cancel {
        by: UserId,
        request: String,
    },
    /// Reads an unverified mutation back again. `by` is none when `resume` asks.
    ReadBack {
        by: Option<UserId>,
        request: String,
    },
    /// The clock was set back or the store was in doubt, so nothing that waits can be relied on.
    Expire {
        reason: &'static str,
    },
    /// A newer execution has the same subject, or a person has stopped the subject.
    Superseded {
        reason: &'static str,
    },
    /// That person's key has been reset.
    KeyReset {
        user: UserId,
    },
    /// Time has passed, or another execution's locks have changed.
    Tick,
    /// The process has just started, so nothing that was under way still is.
    Recovered,
}

/// A request to run a plan.
#[derive(Clone, Debug)]
pub struct Start {
    pub plan: String,
    pub input: serde_json::Value,
    pub by: UserId,
    pub asked: Option<Asked>,
    pub started_from: Option<ExecutionId>,
}

pub(super) struct Turn<'a> {
    pub it: &'a mut Execution,
    pub world: World<'a>,
    pub plan: &'a Plan,
    events: Vec<Event>,
}

impl Execution {
    pub fn start(id: ExecutionId, start: Start, world: World<'_>) -> Result<(Self, Vec<Event>), Refusal> {
        let Start { plan, mut input, by, asked, started_from } = start;
        let plan = world.bundle.plans.get(&plan).ok_or(Refusal::NotFound)?;
        // A check that follows a release runs on Aval's own authority. The change that it guards has a policy of its own.
        let authority = if plan.follows_release() && started_from.is_none() {
            world.tenant.accounts.get(&by).filter(|account| account.enabled).ok_or(Refusal::NotPermitted)?;
            SYSTEM.into()
        } else {
            let action = if plan.mutation.is_some() { Action::Check } else { Action::Ask };
            world.tenant.permitted(world.bundle, &by, action)?.user.clone()
        };
        let subject = input[&plan.subject.input].as_str().unwrap_or_default().trim().to_owned();
        if subject.is_empty() || subject.len() > LONGEST_SUBJECT_BYTES {
            return Err(Refusal::Invalid(Phrase::new("input.subject").with("most", LONGEST_SUBJECT_BYTES)));
        }
        input[&plan.subject.input] = subject.as_str().into();
        let schemas = [
            Some(&plan.input),
            world.bundle.agents.get(&plan.supervisor).map(|supervisor| &supervisor.input),
        ];
        let fits = schemas.into_iter().flatten().try_for_each(|schema| schema.check(&input));
        fits.map_err(|why| Refusal::Invalid(Phrase::new("input.plan").with("why", why)))?;
        let (tenant, bundle) = (world.tenant.profile.id.clone(), world.bundle.hash);
        let origin = Origin {
            id,
            tenant,
            plan: plan.id.clone(),
            subject,
            bundle,
            by: by.clone(),
            input,
            asked,
            started_from,
        };
        let mut execution = Self::new(origin.clone(), world.now);
        let mut turn =
            Turn { it: &mut execution, world, plan, events: vec![Event::ExecutionStarted(origin)] };
        turn.start_check(authority);
        let events = turn.events;
        Ok((execution, events))
    }

    /// The start of one check that will be in no journal. None if the bundle has no such plan.
    pub fn unrecorded(origin: &Origin, on_behalf_of: &UserId, world: World<'_>) -> Option<Self> {
        let plan = world.bundle.plans.get(&origin.plan)?;
        let mut it = Self::new(Origin { bundle: world.bundle.hash, ..origin.clone() }, world.now);
        it.unrecorded = true;
        Turn { it: &mut it, world, plan, events: Vec::new() }.start_check(on_behalf_of.clone());
        Some(it)
    }

    pub fn decide(&mut self, input: Input, world: World<'_>) -> Result<Vec<Event>, Refusal> {
        let plan = world.bundle.plans.get(&self.origin.plan).ok_or(Refusal::NotFound)?;
        let mut turn = Turn { it: self, world, plan, events: Vec::new() };
        match input {
            Input::Sign { request, .. }
            | Input::Cancel { request, .. }
            | Input::ReadBack { request, .. }
            | Input::Revoke { request, .. }
            | Input::TakeOver { request, .. }
                if turn.it.requests.contains(&request) => {}
            Input::Sign { signed, shown, request } => turn.sign(signed, shown, request)?,
            Input::Cancel { by, request } => {
                turn.it.may_cancel(world, &by)?;
                turn.emit(Event::CancelRequested { by, request });
                turn.end(Ending::plain(ExecutionState::Cancelled));
            }
            Input::ReadBack { by, request } => {
                by.iter().try_for_each(|by| turn.it.may_read_back(world, by))?;
                turn.read_back_again(by, request);
            }
            Input::Expire { reason } if turn.it.can_be_stopped() => {
                turn.end(Ending::because(ExecutionState::Expired, reason))
            }
            Input::Expire { .. } => {}
            Input::Superseded { reason } if turn.it.can_be_stopped() => {
                turn.end(Ending::because(ExecutionState::Cancelled, reason))
            }
            Input::Superseded { .. } => {}
            Input::KeyReset { user } => turn.key_reset(&user),
            Input::Stepped { task, attempt, step } => turn.stepped(&task, attempt, step),
            Input::Replied { question, step } => turn.replied(question, step),
            Input::Revoke { task, by, request } => turn.revoke(task, by, request)?,
            Input::TakeOver { task, by, verdict, reason, request } => {
                turn.take_over(task, by, verdict, reason, request)?
            }
            Input::Answered { id, evidence } => turn.answered(id, evidence),
            Input::Tick => turn.tick(),
            Input::Recovered => turn.recover(),
        }
        turn.advance();
        Ok(turn.events)
    }

    pub fn may_cancel(&self, world: World<'_>, by: &UserId) -> Result<(), Refusal> {
        world.tenant.permitted(world.bundle, by, Action::Cancel)?;
        if self.can_be_stopped() && !self.has_run_out(world.now) { Ok(()) } else { Err(Refusal::NotWaiting) }
    }

    /// False once the intent to mutate is recorded: from then on, only reading back decides the outcome.
    pub(super) fn can_be_stopped(&self) -> bool {
        self.ending().is_none() && self.intent.is_none()
    }

    /// Whether the execution began before the last restore. If so, it may have been rejected after the backup was made.
    pub(super) fn predates_restore(&self, world: World<'_>) -> bool {
        world.tenant.restored_at.is_some_and(|at| self.started_at < at)
    }

    /// How the execution must end, if the bundle that it pinned may no longer release.
    pub(super) fn barred(&self, world: World<'_>) -> Option<Ending> {
        let mutates = world.bundle.plans.get(&self.origin.plan).is_some_and(|plan| plan.mutation.is_some());
        if !mutates || self.unrecorded {
            None
        } else if world.bundle.is_outdated() && !world.tenant.profile.simulated {
            Some(Ending::because(ExecutionState::Blocked, "OUTDATED_BUNDLE"))
        } else {
            (world.tenant.bundle != self.origin.bundle)
                .then(|| Ending::because(ExecutionState::Expired, "BUNDLE_REPLACED"))
        }
    }

    pub(super) fn has_run_out(&self, now: Instant) -> bool {
        // A round that seems not to have opened yet was opened on a clock that has since been set back.
        self.round.as_ref().is_some_and(|round| {
            now >= round.until || self.check(round.check).is_some_and(|check| now < check.started_at)
        })
    }
}

impl Turn<'_> {
    pub(super) fn emit(&mut self, event: Event) {
        self.it.apply(self.world.now, &event);
        self.events.push(event);
    }

    pub(super) fn end(&mut self, ending: Ending) {
        self.abandon_check();
        self.emit(Event::ExecutionEnded(ending));
    }

    /// A second answer to a call, or one that comes after its task has ended, changes nothing.
    pub(super) fn answered(&mut self, id: EvidenceId, evidence: Evidence) {
        let Some(call) = self.it.call(id).filter(|call| call.evidence.is_none()) else { return };
        let (caller, counted) = (call.caller.clone(), evidence.used.is_some());
        self.emit(Event::EvidenceRecorded { id, evidence });
        match caller {
            Caller::Subject => self.subject_read(),
            Caller::Task(_) if counted => self.mind_budget(id),
            Caller::Task(_) => {}
            Caller::Mutation => self.read_back(),
            Caller::ReadBack => self.judge_read_back(id),
        }
    }

    fn tick(&mut self) {
        if self.it.can_be_stopped() && self.it.has_run_out(self.world.now) {
            self.end(Ending::plain(ExecutionState::Expired));
        }
        self.time_out_tasks();
    }

    fn recover(&mut self) {
        if self.it.can_be_stopped() && self.it.predates_restore(self.world) {
            return self.end(Ending::because(ExecutionState::Expired, "RESTORED"));
        }
        if self.it.can_be_stopped() && self.it.has_run_out(self.world.now) {
            return self.end(Ending::plain(ExecutionState::Expired));
        }
        if let Some(ending) = self.it.barred(self.world).filter(|_| self.it.can_be_stopped()) {
            return self.end(ending);
        }
        let sent = self
            .it
            .unanswered
            .iter()
            .copied()
            .find(|id| self.it.call(*id).is_some_and(|c| c.caller == Caller::Mutation));
        if let Some(id) = sent {
            self.answered(id, Evidence::unanswered(Cause::Interrupted, self.world.now));
        } else if self.it.phase == Phase::Checking && self.it.with_people.is_empty() {
            // The check starts again: its reads may be hours old, and its deadlines passed while no process
            // was running it.
            self.abandon_check();
            self.check_again();
        }
    }

    /// Does whatever the input has made possible.
    fn advance(&mut self) {
        if self.it.phase == Phase::Checking {
            self.sweep_questions();
            self.start_ready_tasks();
            let planned = self
                .it
                .checks
                .last()
                .is_some_and(|check| !check.tasks.is_empty() && check.conclusion.is_none());
            if planned && self.it.live.is_empty() {
                self.conclude();
            }
        }
        if self.it.phase == Phase::Locking {
            self.take_locks();
        }
    }
}
