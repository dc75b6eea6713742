//! One execution's stream, event by event: its signatures, its release, and with `deep` its decisions.

use std::collections::{BTreeMap, BTreeSet};

use aval_engine::execution::{Caller, Conclusion, Event, Measures, World};
use aval_engine::{Bundle, Cause, EVALUATOR_VERSION, EvidenceId, Execution, ExecutionState, Flaw, Hash};

use super::past::PastRecords;
use super::{Case, TenantHistory, Witness};
use crate::StoreError;
use crate::store::{Entry, ExecutionRow, History, Stream, Term, Transcript, measures_gained};

#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub entries: u64,
    pub executions: u64,
    pub signatures: u64,
    pub releases: u64,
    pub redecided: u64,
    /// Checks that could not be decided again: evidence was withheld, or more than evidence shaped them.
    pub not_redecided: u64,
    /// Checks by another version of the evaluator, which this one decides otherwise.
    pub drifted: u64,
    /// Executions with something withheld or erased.
    pub withheld: u64,
}

impl Tally {
    pub(super) fn add(&mut self, other: Self) {
        self.entries += other.entries;
        self.executions += other.executions;
        self.signatures += other.signatures;
        self.releases += other.releases;
        self.redecided += other.redecided;
        self.not_redecided += other.not_redecided;
        self.drifted += other.drifted;
        self.withheld += other.withheld;
    }
}

#[derive(Default)]
pub(super) struct Examined {
    pub tally: Tally,
    /// What stopped the examination.
    pub fault: Option<StoreError>,
    /// Every entry was applied.
    whole: bool,
    /// Some sealed value was erased, so what stands in for it no longer fits the hash that votes bind.
    is_restated: bool,
    /// The execution, as far as its entries could be applied.
    pub execution: Option<Execution>,
    pub history: Vec<Entry<Event>>,
    pub terms: BTreeSet<Term>,
    pub measures: Vec<Measures>,
    /// The mutations that the policy did not allow, each with its entry.
    unbacked: BTreeMap<EvidenceId, u64>,
}

pub(super) fn examine(stream: &Transcript, tenant_history: &TenantHistory, deep: bool) -> Examined {
    let mut examined = Examined::default();
    (examined.tally.executions, examined.is_restated) = (1, !stream.restated.is_empty());
    let followed = stream.follow().try_for_each(|entry| examined.visit(entry?, tenant_history));
    examined.whole = followed.is_ok();
    examined.fault = followed.and_then(|()| examined.finish(tenant_history, deep)).err();
    examined
}

impl Examined {
    /// The execution's row in the query tables. If its stream is damaged it can never be resumed, so a live
    /// one is listed as failed.
    pub(super) fn row(&self) -> Option<ExecutionRow> {
        let row = ExecutionRow::of(self.execution.as_ref()?, self.history.first()?.header.seq);
        Some(if !self.whole && row.live {
            ExecutionRow { live: false, state: ExecutionState::Failed, ..row }
        } else {
            row
        })
    }

    /// An execution with something erased is passed over, since neither its evidence nor the records are as they were.
    pub(super) fn hold_against(
        &mut self,
        past: &PastRecords,
        witness: Witness,
        tenant_history: &TenantHistory,
    ) {
        if let Some(it) = self.execution.as_ref().filter(|_| self.fault.is_none() && self.tally.withheld == 0)
            && let Some(bundle) = tenant_history.bundle(it.origin.bundle)
        {
            self.fault = past.bear_out((it, &self.history, bundle), witness).err();
        }
    }

    fn visit(&mut self, entry: Entry<Event>, tenant_history: &TenantHistory) -> Result<(), StoreError> {
        let (seq, at, mut events) = (entry.header.seq, entry.header.at, &entry.events[..]);
        let tenant = tenant_history.at(seq).ok_or(Flaw::at(seq, "flaw.noTenant"))?;
        if self.execution.is_none() {
            let started = Execution::replay(events.split_off_first().map(|first| (at, first)));
            self.execution = started
                .filter(|it| it.origin.tenant == tenant.profile.id && it.origin.bundle == tenant.bundle);
        }
        let it = self
            .execution
            .as_mut()
            .filter(|it| matches!(&entry.header.stream, Stream::Execution(id) if *id == it.origin.id));
        let it = it.ok_or(Flaw::at(seq, "flaw.origin"))?;
        let bundle = pinned(it, tenant_history, seq)?;
        let world = World { now: at, tenant, bundle, holders: &BTreeMap::new() };
        for event in events {
            if !it.is_live() {
                return Err(Flaw::at(seq, "flaw.afterEnd").into());
            }
            if let Some((signed, meaning)) = event.signed().zip(event.meaning()) {
                it.vouches_for(signed, meaning, world)
                    .map_err(|code| Flaw::at(seq, code).with("user", signed.user()))?;
                self.tally.signatures += 1;
            }
            if matches!(event, Event::CapabilityRequested { caller: Caller::Mutation, .. })
                && !it.has_its_votes(world)
            {
                self.unbacked.insert(EvidenceId(it.calls.len() + 1), seq);
            }
            it.apply(at, event);
            if let Event::CheckConcluded(conclusion) = event
                && let Conclusion { terms: Some(terms), .. } = &**conclusion
            {
                // Votes bind this hash, so it must be that of the subject in evidence, unless that is withheld.
                let read = it.checks.last().and_then(|check| it.subject_of(check)).map(Hash::of_json);
                let records =
                    (!terms.records.is_empty()).then(|| Hash::of_json(&serde_json::json!(terms.records)));
                if read.map_or(self.tally.withheld == 0 && !entry.partial, |read| {
                    read != terms.content && !self.is_restated
                }) || (!entry.partial && records != terms.bound)
                {
                    return Err(Flaw::at(seq, "flaw.content").into());
                }
            }
        }
        self.terms.append(&mut Term::gained(it, &entry.events, bundle));
        self.measures.extend(measures_gained(it, &entry.events, bundle));
        self.tally.withheld |= u64::from(entry.partial);
        self.history.push(entry);
        Ok(())
    }

    fn finish(&mut self, tenant_history: &TenantHistory, deep: bool) -> Result<(), StoreError> {
        let (Some(it), Some(last)) = (&self.execution, self.history.last().map(|entry| entry.header.seq))
        else {
            return Ok(());
        };
        let bundle = pinned(it, tenant_history, last)?;
        // A mutation that the gateway denied was never sent.
        let sent = |id: &EvidenceId| {
            it.call(*id)
                .and_then(|call| call.evidence.as_ref()?.answer.failure())
                .is_none_or(|failure| failure.cause != Cause::Denied)
        };
        let attempted = it.calls.iter().any(|call| call.caller == Caller::Mutation && sent(&call.id));
        let mutates = bundle.plans.get(&it.origin.plan).is_none_or(|plan| plan.mutation.is_some());
        let claimed = (mutates && !attempted && it.state() == ExecutionState::Completed).then_some(last);
        if let Some(seq) = self.unbacked.iter().find(|(id, _)| sent(id)).map(|(_, seq)| *seq).or(claimed) {
            return Err(Flaw::at(seq, "flaw.votes").into());
        }
        self.tally.releases = u64::from(attempted);
        if !deep {
            return Ok(());
        }
        let history = History(std::mem::take(&mut self.history));
        let case = Case::new(it, &history, tenant_history, bundle);
        self.history = history.0;
        for check in it.checks.iter().filter(|check| check.conclusion.is_some()) {
            let again = (self.tally.withheld == 0).then(|| case.rerun(check, bundle)).and_then(Result::ok);
            match again.map(|again| again.agrees_with(it, check, bundle)) {
                None => self.tally.not_redecided += 1,
                Some(true) => self.tally.redecided += 1,
                Some(false) if check.evaluator != EVALUATOR_VERSION => self.tally.drifted += 1,
                Some(false) => return Err(Flaw::at(case.concluded_in(check), "flaw.decision").into()),
            }
        }
        Ok(())
    }
}

fn pinned<'a>(it: &Execution, tenant_history: &'a TenantHistory, seq: u64) -> Result<&'a Bundle, Flaw> {
    let hash = it.origin.bundle;
    let bundle =
        tenant_history.bundle(hash).ok_or_else(|| Flaw::at(seq, "flaw.bundle").with("hash", hash))?;
    // Views and measures look up each task's agent, so every one must be in the bundle.
    let known = it.tasks.values().all(|task| bundle.agents.contains_key(&task.spec.agent));
    known.then_some(bundle).ok_or_else(|| Flaw::at(seq, "flaw.events"))
}
