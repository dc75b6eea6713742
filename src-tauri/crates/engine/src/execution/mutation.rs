//! Taking locks, and sending the mutation only on reads and votes that still hold.

use chrono::TimeDelta;
use serde_json::{Value, json};

use super::decide::Turn;
use super::{Call, Caller, Ending, Event, Execution, ExecutionState, Holder, World};
use crate::policy::Proposal;
use crate::{Answer, Cause, Decision};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Attempt {
    /// The attempt certainly changed nothing.
    Unsent,
    Refused,
    Accepted,
    Unknown,
}

impl Call {
    pub(super) fn attempt(&self) -> Attempt {
        match self.evidence.as_ref().map(|evidence| &evidence.answer) {
            None => Attempt::Unknown,
            Some(Answer::Data(_)) => Attempt::Accepted,
            Some(Answer::NotFound) => Attempt::Refused,
            Some(Answer::Failed(failure)) => match failure.cause {
                Cause::Denied | Cause::CircuitOpen | Cause::Stale | Cause::NotRead | Cause::NotConnected => {
                    Attempt::Unsent
                }
                Cause::Refused => Attempt::Refused,
                Cause::Deferred => Attempt::Accepted,
                // The source reported success, although its reply was faulty.
                Cause::Malformed | Cause::WrongSubject => Attempt::Accepted,
                Cause::Unavailable | Cause::Busy | Cause::Timeout | Cause::Interrupted => Attempt::Unknown,
            },
        }
    }
}

impl Execution {
    pub fn holder(&self) -> Option<Holder> {
        let keys = self.locks.clone()?;
        Some(Holder {
            subject: self.origin.subject.clone(),
            keys,
            stuck: self.state() == ExecutionState::Unverified,
        })
    }

    pub(super) fn sent(&self) -> Vec<Attempt> {
        let attempts = self.intent.iter().flat_map(|intent| &intent.attempts).filter_map(|id| self.call(*id));
        attempts.map(Call::attempt).filter(|attempt| *attempt != Attempt::Unsent).collect()
    }

    pub(super) fn may_have_mutated(&self) -> bool {
        self.sent().iter().any(|attempt| matches!(attempt, Attempt::Accepted | Attempt::Unknown))
    }

    /// The reads that the mutation rests on.
    pub fn grounds(&self) -> impl Iterator<Item = &Call> {
        self.checks.last().into_iter().flat_map(|check| self.calls_of(check))
    }

    /// What to put to the policies, unless the reads or the votes have run out.
    pub(super) fn proposal_to_send<'a>(&'a self, world: World<'a>) -> Result<Proposal<'a>, &'static str> {
        let mutation = world
            .bundle
            .plans
            .get(&self.origin.plan)
            .and_then(|plan| plan.mutation.as_ref())
            .ok_or("the plan has no mutation")?;
        let check = self.checks.last().ok_or("nothing was checked")?;
        let conclusion = check.conclusion.as_ref().ok_or("the check has not ended")?;
        let (Some(round), Some(terms)) = (&self.round, &conclusion.terms) else {
            return Err("nothing was approved");
        };
        let window = TimeDelta::zero()..=TimeDelta::seconds(mutation.send_within_seconds.into());
        if !window.contains(&(world.now - check.started_at))
            || world.tenant.halt().is_some()
            || self.barred(world).is_some()
        {
            return Err("the reads are too old, or releases are stopped");
        }
        if self.has_run_out(world.now) || self.predates_restore(world) || self.void_because(world).is_some() {
            return Err("the votes no longer stand");
        }
        if !self.tasks_of(check).all(|task| world.tenant.lets_work(&world.bundle.agents[&task.spec.agent])) {
            return Err("an agent has been disabled since it reported");
        }
        Ok(Proposal {
            capability: mutation.capability.as_str(),
            facts: &terms.facts,
            ready: conclusion.decision == Some(Decision::ReadyForRelease),
            validated: conclusion.validated,
            trusted: conclusion.trusted,
            resolved: round.resolution.is_some(),
            approvals: round.votes.len(),
            signers: self.voters().collect(),
            endorsed_by: &terms.endorsed_by,
        })
    }
}

impl Turn<'_> {
    /// Takes all the lock keys at once or none, so that no two executions can wait for each other.
    pub(super) fn take_locks(&mut self) {
        let Some(keys) = self
            .it
            .concluded()
            .and_then(|(_, conclusion)| conclusion.terms.as_ref())
            .map(|terms| terms.locks.clone())
        else {
            return;
        };
        let clashing = self
            .world
            .holders
            .iter()
            .filter(|(id, holder)| **id != self.it.origin.id && holder.keys.clashes_with(&keys));
        match clashing.max_by_key(|(_, holder)| holder.stuck) {
            Some((id, holder)) if holder.stuck => {
                self.end(
                    Ending::because(ExecutionState::Blocked, "CLASHES_WITH_UNVERIFIED")
                        .with("execution", id)
                        .with("subject", &holder.subject),
                );
            }
            Some(_) => {}
            None => {
                self.emit(Event::LocksTaken(keys));
                self.check_again();
            }
        }
    }

    /// Sends the mutation, or first makes the reads again if they are no longer fresh.
    pub(super) fn send(&mut self) {
        if self.it.has_run_out(self.world.now) {
            return self.give_up(Ending::plain(ExecutionState::Expired));
        }
        let (Ok(proposal), Some(round), Some(terms)) =
            (self.it.proposal_to_send(self.world), &self.it.round, self.it.terms())
        else {
            return self.check_again();
        };
        let capability = proposal.capability.into();
        let mut args = terms.args.as_object().cloned().unwrap_or_default();
        args.insert("executionId".to_owned(), json!(self.it.origin.id));
        args.insert("approvedBy".to_owned(), json!(self.it.voters().collect::<Vec<_>>()));
        if self.it.intent.is_none() {
            self.emit(Event::MutationIntended { key: format!("{}-{}", self.it.origin.id, round.number) });
        }
        self.call_freely(Caller::Mutation, self.whole_query(&capability, Value::Object(args)));
    }

    /// Ends the execution, unless an attempt may have taken effect: then reading back decides how it ends.
    pub(super) fn give_up(&mut self, ending: Ending) {
        if !self.it.may_have_mutated() {
            return self.end(ending);
        }
        self.abandon_check();
        let reason =
            ending.reason.unwrap_or_else(|| json!(ending.state).as_str().unwrap_or_default().to_owned());
        self.emit(Event::SendingStopped { reason });
        self.read_back();
    }
}
