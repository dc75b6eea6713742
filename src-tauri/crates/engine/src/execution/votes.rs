//! Reviews, rounds and votes: who may sign, what a signature binds, and when it stops counting.

use chrono::TimeDelta;
use serde_json::json;

use super::checks::MOST_CHECKS;
use super::decide::Turn;
use super::{Conclusion, Ending, Event, Execution, ExecutionState, Phase, World};
use super::{Dispute, Terms};
use crate::bundle::OnFailure;
use crate::tenant::{Refusal, require_reason};
use crate::{Account, Action, Hash, Meaning, Phrase, Signed, UserId, Verdict, bare_id};

impl From<Meaning> for Action {
    fn from(meaning: Meaning) -> Self {
        match meaning {
            Meaning::Approve => Self::Approve,
            Meaning::Reject => Self::Reject,
            Meaning::Resolve => Self::Resolve,
        }
    }
}

impl Terms {
    /// The capacities in which none of these people signs.
    pub fn unfilled<'a>(
        &self,
        signers: impl IntoIterator<Item = &'a UserId>,
        world: World<'_>,
    ) -> Vec<&String> {
        let ids: Vec<_> =
            signers.into_iter().filter_map(|it| world.tenant.accounts.get(it)?.employee_tag()).collect();
        let unfilled = self
            .capacities
            .iter()
            .filter(|(_, holders)| holders.iter().all(|it| !ids.contains(&bare_id(it))));
        unfilled.map(|(name, _)| name).collect()
    }
}

impl Execution {
    /// The hash that people sign in a round that is opened on this conclusion.
    pub fn binding(&self, round: usize, conclusion: &Conclusion, resolution: Option<&Signed>) -> Hash {
        let terms = conclusion.terms.as_ref();
        let mut bound = json!({ "tenant": self.origin.tenant,
            "execution": self.origin.id,
            "round": round,
            "operation": self.origin.plan,
            "content": terms.map(|terms| terms.content),
            "risk": conclusion.risk,
            "conflict": terms.and_then(|terms| terms.conflict.as_ref()).map(|conflict| &conflict.rule),
            "resolution": resolution,
            "bundle": self.origin.bundle,
        });
        // Left out, not null, where the terms have none: votes of format 1 were given over the members above alone.
        if let Some(terms @ Terms { bound: Some(records), .. }) = terms {
            bound["records"] = json!(records);
            bound["conflicts"] = json!(terms.conflict.iter().flat_map(Dispute::rules).collect::<Vec<_>>());
        }
        Hash::of_json(&bound)
    }

    /// How many must sign on these terms, given who has signed so far.
    pub fn approvals_needed(&self, terms: &Terms, world: World<'_>) -> usize {
        let is_lacking = !terms.unfilled(self.voters(), world).is_empty();
        self.number_needed(terms, world).max(if is_lacking { self.voters().count() + 1 } else { 0 })
    }

    /// Whether this person's vote would take a place that is kept for a capacity which they lack.
    fn is_kept_for_another(&self, user: &UserId, terms: &Terms, world: World<'_>) -> bool {
        let unfilled = terms.unfilled(self.voters(), world).len();
        unfilled > 0
            && terms.unfilled(self.voters().chain([user]), world).len() == unfilled
            && self.voters().count() + unfilled >= self.number_needed(terms, world)
    }

    fn number_needed(&self, terms: &Terms, world: World<'_>) -> usize {
        let last = self.voters().last().and_then(|user| world.tenant.accounts.get(user));
        let plan = world.bundle.plans.get(&self.origin.plan);
        let needed = last.zip(plan.and_then(|plan| plan.mutation.as_ref())).and_then(|(person, mutation)| {
            world.bundle.fewest_approvals(
                person,
                mutation,
                &terms.facts,
                &terms.endorsed_by,
                self.voters().collect(),
            )
        });
        needed.unwrap_or(0).max(terms.approvals)
    }

    pub fn may_sign<'a>(
        &self,
        world: World<'a>,
        user: &UserId,
        meaning: Meaning,
    ) -> Result<&'a Account, Refusal> {
        let account = world.tenant.permitted(world.bundle, user, meaning.into())?;
        let open = !self.has_run_out(world.now);
        let waiting = match meaning {
            Meaning::Approve => open && self.phase == Phase::Approval,
            Meaning::Resolve => {
                (open && self.phase == Phase::Review) || self.state() == ExecutionState::Unverified
            }
            // Rejecting is safe, so it is allowed for as long as the execution can be stopped.
            Meaning::Reject => open && self.round.is_some() && self.can_be_stopped(),
        };
        if !waiting {
            return Err(Refusal::NotWaiting);
        }
        if meaning != Meaning::Reject {
            world.tenant.past_probation(world.bundle, user, world.now)?;
        }
        // The review of an incident has no terms and can lead only to another check, so segregation does not
        // apply to it.
        if meaning != Meaning::Reject
            && self.terms().is_some_and(|terms| !world.bundle.stands_apart(account, &terms.facts))
        {
            return Err(Refusal::SegregationOfDuties);
        }
        if meaning == Meaning::Approve && self.voters().any(|voter| voter == user) {
            return Err(Refusal::AlreadyVoted);
        }
        if meaning == Meaning::Approve
            && self.terms().is_some_and(|it| self.is_kept_for_another(user, it, world))
        {
            return Err(Refusal::WrongCapacity);
        }
        Ok(account)
    }

    /// Why the round's signatures no longer count, given the latest check.
    pub(super) fn void_because(&self, world: World<'_>) -> Option<Phrase> {
        let changed = Some(Phrase::new("void.changed"));
        let (Some(round), Some((_, conclusion))) = (&self.round, self.concluded()) else { return changed };
        let Some(terms) = &conclusion.terms else { return changed };
        if self.binding(round.number, conclusion, round.resolution.as_ref()) != round.binding
            || round.votes.len() < self.approvals_needed(terms, world)
            || round.votes.iter().any(|vote| {
                vote.statement.binding != round.binding || vote.statement.meaning != Meaning::Approve
            })
        {
            return changed;
        }
        let stands = |signed: &Signed| {
            let account =
                world.tenant.permitted(world.bundle, signed.user(), signed.statement.meaning.into());
            account.is_ok_and(|account| {
                signed.is_by(&account.key) && world.bundle.stands_apart(account, &terms.facts)
            })
        };
        let fallen = round.votes.iter().chain(&round.resolution).find(|signed| !stands(signed))?;
        Some(Phrase::new("void.standing").with("user", fallen.user()))
    }
}

impl Turn<'_> {
    pub(super) fn sign(
        &mut self,
        signed: Signed,
        shown: Option<String>,
        request: String,
    ) -> Result<(), Refusal> {
        let statement = &signed.statement;
        let account = self.world.tenant.accounts.get(&statement.user);
        account.filter(|account| signed.is_by(&account.key)).ok_or(Refusal::AuthenticationFailed)?;
        self.it.may_sign(self.world, &statement.user, statement.meaning)?;
        let binding = self.it.round.as_ref().ok_or(Refusal::NotWaiting)?.binding;
        if statement.binding != binding
            || shown.is_some_and(|shown| !shown.eq_ignore_ascii_case(&binding.to_string()))
        {
            return Err(Refusal::BindingChanged);
        }
        if statement.meaning != Meaning::Approve || statement.reason.is_some() {
            require_reason(statement.reason.as_deref().unwrap_or_default())?;
        }
        match statement.meaning {
            Meaning::Reject => {
                self.emit(Event::Rejected { signed, request });
                self.end(Ending::plain(ExecutionState::Rejected));
            }
            Meaning::Resolve if self.it.intent.is_some() => {
                self.emit(Event::Settled { signed, request });
                self.end(Ending::because(ExecutionState::Failed, "SETTLED"));
            }
            Meaning::Resolve if self.it.terms().is_none() => {
                let by = statement.user.clone();
                self.emit(Event::RetryOrdered { signed, request });
                self.start_check(by);
            }
            Meaning::Resolve => {
                self.emit(Event::ConflictResolved { signed, request });
                self.open_round();
            }
            Meaning::Approve => {
                self.emit(Event::VoteCast { signed, request });
                if self.it.terms().is_some_and(|terms| {
                    self.it.voters().count() >= self.it.approvals_needed(terms, self.world)
                }) {
                    self.emit(Event::LocksWanted);
                }
            }
        }
        Ok(())
    }

    /// Voids the round if the person whose key was reset has signed in it. This acts only during approval: in
    /// other phases, revalidation finds the stale signature.
    pub(super) fn key_reset(&mut self, user: &UserId) {
        let signed = self
            .it
            .round
            .iter()
            .flat_map(|round| round.votes.iter().chain(&round.resolution))
            .any(|signed| signed.user() == user);
        if signed && self.it.phase == Phase::Approval && !self.it.has_run_out(self.world.now) {
            self.emit(Event::VotesVoided { why: Phrase::new("void.standing").with("user", user) });
            self.open_round();
        }
    }

    /// Opens a review if the latest check has an unresolved conflict, and a round of votes otherwise.
    fn open_round(&mut self) {
        let Some((_, conclusion @ Conclusion { terms: Some(terms), .. })) = self.it.concluded() else {
            return;
        };
        let (round, resolution) = match &self.it.round {
            Some(review) => (review.number, review.resolution.as_ref()),
            None => (self.it.rounds_opened + 1, None),
        };
        let binding = self.it.binding(round, conclusion, resolution);
        let until = self.world.now + TimeDelta::minutes(terms.round_minutes.into());
        self.emit(match (&terms.conflict, resolution) {
            (Some(_), None) => Event::AgentConflictDetected { round, binding, until },
            _ => Event::RoundOpened { round, binding, until },
        });
    }

    /// The event that opens the review of an incident. There is one only before any round, and only if
    /// checking again could help because no finding fails.
    fn incident_review(&self) -> Option<Event> {
        let (check, conclusion) =
            self.it.concluded().filter(|_| self.it.round.is_none() && self.it.checks.len() < MOST_CHECKS)?;
        let asked = check.incidents.iter().any(|incident| incident.response == OnFailure::Review);
        if !asked
            || self
                .it
                .findings_of(check, self.world.bundle)
                .any(|(_, finding)| finding.verdict == Verdict::Fail)
        {
            return None;
        }
        let minutes: u32 = self
            .it
            .plan_scope(check, self.world, self.plan)
            .eval(&self.plan.mutation.as_ref()?.round_minutes)
            .ok()?;
        let (round, until) = (self.it.rounds_opened + 1, self.world.now + TimeDelta::minutes(minutes.into()));
        Some(Event::IncidentReviewOpened { round, binding: self.it.binding(round, conclusion, None), until })
    }

    pub(super) fn after_check(&mut self) {
        if let Some(ending) = self.it.barred(self.world) {
            return self.give_up(ending);
        }
        if self.it.concluded().is_some_and(|(_, conclusion)| conclusion.answer.is_some()) {
            return self.end(Ending::plain(ExecutionState::Completed));
        }
        let Some(terms) = self.it.concluded().and_then(|(_, conclusion)| conclusion.terms.as_ref()) else {
            return match self.incident_review() {
                Some(opened) => self.emit(opened),
                None => self.give_up(Ending::plain(ExecutionState::Blocked)),
            };
        };
        if self.it.round.is_none() {
            return self.open_round();
        }
        if let Some(why) = self.world.tenant.halt() {
            return self.give_up(Ending::because(ExecutionState::Blocked, why));
        }
        if self.it.predates_restore(self.world) {
            return self.give_up(Ending::because(ExecutionState::Expired, "RESTORED"));
        }
        let same_locks = self.it.locks.as_ref() == Some(&terms.locks);
        match self.it.void_because(self.world) {
            _ if self.it.has_run_out(self.world.now) => self.give_up(Ending::plain(ExecutionState::Expired)),
            None if same_locks => self.send(),
            _ if self.it.may_have_mutated() => {
                self.give_up(Ending::because(ExecutionState::Failed, "CHANGED_SINCE_APPROVAL"))
            }
            None => self.emit(Event::LocksWanted),
            Some(why) => {
                self.emit(Event::VotesVoided { why });
                self.open_round();
            }
        }
    }
}
