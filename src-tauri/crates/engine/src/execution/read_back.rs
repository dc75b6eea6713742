//! A mutation is believed only when it is read back.
//!
//! | Attempts so far               | Reading back shows             | Then                          |
//! |-------------------------------|--------------------------------|-------------------------------|
//! | one may have taken effect     | the mutation                   | COMPLETED                     |
//! | the last was deferred         | no change, for half a minute   | read back again               |
//! | only errors, fewer than three | no change                      | send again, on fresh reads    |
//! | none left this process        | anything                       | check again                   |
//! | the first was refused         | not the mutation               | FAILED                        |
//! | it was UNVERIFIED             | that it can never take effect  | FAILED                        |
//! | anything else                 | anything else                  | UNVERIFIED, keeping its locks |

use chrono::TimeDelta;
use serde_json::Value;

use super::decide::Turn;
use super::mutation::Attempt;
use super::{Call, Caller, Ending, Event, Execution, ExecutionState, World};
use crate::tenant::Refusal;
use crate::{Action, Answer, Cause, EvidenceId, Hash, UserId};

const MOST_ATTEMPTS: usize = 3;

/// Between the reads back of a mutation that its source has deferred.
pub const PAUSES_AFTER_DEFERRAL: [TimeDelta; 8] = [
    TimeDelta::milliseconds(250),
    TimeDelta::milliseconds(500),
    TimeDelta::seconds(1),
    TimeDelta::seconds(2),
    TimeDelta::seconds(4),
    TimeDelta::seconds(6),
    TimeDelta::seconds(8),
    TimeDelta::seconds(8),
];

impl Execution {
    /// How long to wait before reading back again. None unless a deferred mutation may still be on its way.
    pub fn pause_before_reading_back(&self) -> Option<TimeDelta> {
        let sent = self.call(*self.intent.as_ref().filter(|intent| !intent.read_again)?.attempts.last()?)?;
        sent.evidence.as_ref()?.answer.failure().filter(|failure| failure.cause == Cause::Deferred)?;
        let made =
            |call: &&Call| call.id > sent.id && call.caller == Caller::ReadBack && call.evidence.is_some();
        PAUSES_AFTER_DEFERRAL.get(self.calls.iter().filter(made).count().checked_sub(1)?).copied()
    }

    pub fn may_read_back(&self, world: World<'_>, by: &UserId) -> Result<(), Refusal> {
        world.tenant.permitted(world.bundle, by, Action::ReadBack)?;
        if self.state() == ExecutionState::Unverified { Ok(()) } else { Err(Refusal::NotWaiting) }
    }
}

impl Call {
    fn source_name(&self) -> Option<&str> {
        Some(&self.evidence.as_ref()?.source.as_ref()?.name)
    }
}

impl Turn<'_> {
    pub(super) fn read_back(&mut self) {
        self.call_freely(Caller::ReadBack, self.subject_query());
    }

    pub(super) fn read_back_again(&mut self, by: Option<UserId>, request: String) {
        if self.it.state() == ExecutionState::Unverified {
            self.emit(Event::ReadBackRequested { by, request });
            self.read_back();
        }
    }

    pub(super) fn judge_read_back(&mut self, id: EvidenceId) {
        let unverified = |reason: &str| Ending::because(ExecutionState::Unverified, reason);
        let approved = self.it.round.as_ref().and_then(|round| self.it.check(round.check));
        let (Some(check), Some(call), Some(intent)) = (approved, self.it.call(id), &self.it.intent) else {
            return;
        };
        let attempts = || intent.attempts.iter().filter_map(|id| self.it.call(*id));
        // A cached copy, or another system's, says nothing about what the mutation did.
        let sent_on = self
            .it
            .checks
            .iter()
            .rev()
            .find(|check| intent.attempts.first().is_some_and(|first| check.calls.first() < Some(first)));
        let same_source =
            sent_on.and_then(|check| self.it.calls_of(check).next()?.source_name()) == call.source_name();
        let evidence =
            call.evidence.as_ref().filter(|_| same_source && call.distrust(self.world.bundle).is_none());
        let (before, after) =
            (self.it.subject_of(check), evidence.and_then(|evidence| evidence.answer.data()));
        let mut scope = self.it.plan_scope(check, self.world, self.plan);
        call.show("after", &mut scope, self.world);
        let Some(mutation) = &self.plan.mutation else { return };
        let rest = |record: Option<&Value>| {
            let mut rest = record?.as_object()?.clone();
            rest.retain(|field, _| !mutation.changes.contains(field));
            Some(Hash::of_json(&Value::Object(rest)))
        };
        let confirmed = scope.eval(&mutation.confirms) == Ok(true) && rest(before) == rest(after);
        let unchanged = before.map(Hash::of_json) == after.map(Hash::of_json);
        let overtaken = intent.read_again && after.is_some() && scope.eval(&mutation.overtaken) == Ok(true);

        let sent = self.it.sent();
        let asked_to_wait = attempts().filter_map(|call| call.evidence.as_ref()).any(
            |evidence| matches!(&evidence.answer, Answer::Failed(failure) if failure.cause == Cause::Busy),
        );
        let may_resend = sent.iter().all(|attempt| *attempt == Attempt::Unknown)
            && sent.len() < MOST_ATTEMPTS
            && !intent.stopped
            && !asked_to_wait;
        // If the last attempt never left, its reads are out of date and must not be used again.
        let held_back = attempts().next_back().is_some_and(|call| call.attempt() == Attempt::Unsent);
        let looks_done = scope.eval(&mutation.confirms) != Ok(false) || after.is_none();
        match sent.first() {
            None => self.check_again(),
            Some(Attempt::Refused) if looks_done => self.end(unverified("REFUSED_BUT_IN_DOUBT")),
            Some(Attempt::Refused) => {
                let why = attempts().find_map(|call| {
                    call.evidence
                        .as_ref()?
                        .answer
                        .failure()
                        .filter(|f| f.cause == Cause::Refused)?
                        .detail
                        .clone()
                });
                self.end(
                    Ending::because(ExecutionState::Failed, "REFUSED")
                        .with("detail", why.unwrap_or("404".to_owned())),
                );
            }
            Some(_) if confirmed => self.end(Ending::plain(ExecutionState::Completed)),
            Some(_) if (unchanged || after.is_none()) && self.it.pause_before_reading_back().is_some() => {
                self.read_back()
            }
            Some(_) if after.is_none() => self.end(unverified("READ_BACK_FAILED")),
            Some(_) if overtaken => self.end(Ending::because(ExecutionState::Failed, "OVERTAKEN")),
            Some(_) if !unchanged => self.end(unverified("READ_BACK_DIFFERS")),
            Some(_) if may_resend && held_back => self.check_again(),
            Some(_) if may_resend => self.send(),
            Some(_) => self.end(unverified("READ_BACK_UNCHANGED")),
        }
    }
}
