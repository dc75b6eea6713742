//! Deciding a recorded check again, under any bundle: the engine and the agents run as they do live, on the
//! check's own clock, and every call is answered from what the check recorded. There is no connector here.

use std::collections::{BTreeMap, BTreeSet};

use std::sync::PoisonError;

use aval_engine::bundle::{Capability, Kind, Local};
use aval_engine::execution::{Call, Check, Event, World};
use aval_engine::{
    Answer, Bundle, Cause, Evidence, EvidenceId, Execution, ExecutionState, PERSON, Phrase, Tenant, Verdict,
};
use serde_json::json;

use super::TenantHistory;
use super::withholding::{Findings, Withholding};
use crate::driver::unrecorded_answer;
use crate::store::History;
use crate::unjournaled::Unjournaled;

/// A recorded execution, with the tenant's history and the bundle that it pinned.
pub struct Case<'a> {
    it: &'a Execution,
    tenant_history: &'a TenantHistory,
    pinned: &'a Bundle,
    /// For each check: the entry that started it, and the one that concluded it.
    spans: Vec<(u64, u64)>,
    withholds_health: bool,
}

pub struct Rerun {
    /// An execution of one check, which is in no journal.
    pub execution: Execution,
    /// The rules that kept a recorded verdict, since the health data that it rests on was withheld.
    pub kept_rules: BTreeSet<String>,
}

/// The answers that a check recorded.
struct Recording<'a> {
    it: &'a Execution,
    calls: Vec<&'a Call>,
    used: BTreeSet<EvidenceId>,
    same_schemas: bool,
    pinned: &'a Bundle,
    withholding: Option<&'a Withholding>,
}

impl<'a> Case<'a> {
    pub fn new(
        it: &'a Execution,
        history: &History<Event>,
        tenant_history: &'a TenantHistory,
        pinned: &'a Bundle,
    ) -> Self {
        let mut spans = Vec::new();
        for (seq, event) in
            history.0.iter().flat_map(|entry| entry.events.iter().map(|event| (entry.header.seq, event)))
        {
            match (event, spans.last_mut()) {
                (Event::CheckStarted { .. }, _) => spans.push((seq, seq)),
                (Event::CheckConcluded(_), Some((_, concluded))) => *concluded = seq,
                _ => {}
            }
        }
        Self { it, tenant_history, pinned, spans, withholds_health: false }
    }

    /// Keeps the rules from seeing health data.
    pub fn withholding_health(self, withholds_health: bool) -> Self {
        Self { withholds_health, ..self }
    }

    pub(super) fn concluded_in(&self, check: &Check) -> u64 {
        self.spans[check.number - 1].1
    }

    /// Decides the check again under `bundle`. The error lists what that would need and was never recorded.
    pub fn rerun(&self, check: &Check, bundle: &Bundle) -> Result<Rerun, Vec<Phrase>> {
        let again = self.run(check, bundle, Withholding::default())?;
        let mut kept = again.findings(Verdict::Fail, bundle);
        kept.retain(|(rule, _)| again.kept_rules.contains(rule));
        // Keeping every failure would hide a loosened rule from those who sign for it. One that stands with no
        // absences at all had another cause, and so may be tried.
        for (bundle, verdict) in [(self.pinned, Verdict::Fail), (bundle, Verdict::Pass)] {
            if !kept.is_empty() {
                let without = self.run(check, bundle, Withholding::with_empty_lists());
                kept = &kept & &without.map(|it| it.findings(verdict, bundle)).unwrap_or_default();
            }
        }
        if kept.is_empty() { Ok(again) } else { self.run(check, bundle, Withholding::passing(kept)) }
    }

    fn run(&self, check: &Check, bundle: &Bundle, withholding: Withholding) -> Result<Rerun, Vec<Phrase>> {
        let tenant = self.undisturbed(check).map_err(|code| vec![Phrase::new(code)])?;
        let world = World { now: check.started_at, tenant, bundle, holders: &BTreeMap::new() };
        let origin = &self.it.origin;
        let amend = |brief: &_, result: &mut _| withholding.amend((self.it, check, bundle), brief, result);
        let mut again = Unjournaled::start(origin, &check.on_behalf_of, world)
            .ok_or_else(|| vec![Phrase::new("missing.plan").with("plan", &origin.plan)])?;
        if self.withholds_health {
            again.amend = &amend;
        }
        let mut recording = Recording {
            pinned: self.pinned,
            withholding: self.withholds_health.then_some(&withholding),
            it: self.it,
            calls: self.it.calls_of(check).collect(),
            used: BTreeSet::new(),
            same_schemas: bundle.has_records_of(self.pinned),
        };
        let mut missing = Vec::new();
        while let Some(calls) = again.next_calls() {
            let (it, world, mut answers) = (&again.execution, again.world, Vec::new());
            for call in calls.iter().filter_map(|(id, _)| it.call(*id)) {
                let evidence = recording.answer(it, call, world).unwrap_or_else(|lack| {
                    missing.extend(Some(lack).filter(|lack| !missing.contains(lack)));
                    Evidence::unanswered(Cause::NotRead, world.now)
                });
                // A call that timed out in the recorded check is left unanswered, so that it times out again.
                if unanswered_for(&evidence) != Some(Cause::Timeout) {
                    answers.push((call.id, evidence));
                }
            }
            answers.into_iter().for_each(|(id, evidence)| again.answer(id, evidence));
        }
        missing.extend((!again.is_over()).then(|| Phrase::new("missing.person")));
        let kept_rules = withholding.kept_rules.lock().unwrap_or_else(PoisonError::into_inner).clone();
        if missing.is_empty() { Ok(Rerun { execution: again.execution, kept_rules }) } else { Err(missing) }
    }

    /// The tenant as it was during the check. Fails if anything but evidence shaped the outcome, such as a
    /// person, a failed agent or a change to the tenant.
    fn undisturbed(&self, check: &Check) -> Result<&'a Tenant, &'static str> {
        let (started, concluded) = self.spans[check.number - 1];
        let (then, later) = self
            .tenant_history
            .at(started)
            .zip(self.tenant_history.at(concluded))
            .ok_or("missing.changedMeanwhile")?;
        let with_people = |task: &aval_engine::execution::Task| {
            task.taken_over_by.is_some()
                || task.revoked
                || task.handoffs.iter().any(|handoff| handoff.to.as_str() == PERSON)
        };
        let failed = check
            .incidents
            .iter()
            .any(|incident| ["incident.timedOut", "incident.failed"].contains(&&*incident.why.code));
        let unheard =
            self.it.letters.iter().any(|letter| letter.dead.is_some() && check.tasks.contains(&letter.from));
        let person = &check.on_behalf_of;
        if self.it.tasks_of(check).any(with_people) {
            Err("missing.person")
        } else if check.conclusion.is_none() && self.it.state() != ExecutionState::Failed {
            Err("missing.unfinished")
        } else if failed || unheard {
            Err("missing.agentFailed")
        } else if (&then.disabled_agents, &then.connections, then.accounts.get(person))
            != (&later.disabled_agents, &later.connections, later.accounts.get(person))
        {
            Err("missing.changedMeanwhile")
        } else {
            Ok(then)
        }
    }
}

/// Why the engine closed the call itself, if it did.
fn unanswered_for(evidence: &Evidence) -> Option<Cause> {
    evidence.answer.failure().filter(|_| evidence.source.is_none()).map(|failure| failure.cause)
}

impl Recording<'_> {
    /// Whether the answer is the free text of an agent that may know of someone's health.
    fn is_told_by_agent(&self, call: &Call, capability: &Capability) -> bool {
        (capability.kind == Kind::Agent || capability.local == Some(Local::Recall))
            && self.it.task_of(call).is_some_and(|task| self.it.may_reveal_health(task, self.pinned))
    }

    /// The recorded answer to a call. A task gets its own answers, in their recorded order. Failing that, it
    /// gets the last answer that any task got to the same query.
    fn answer(&mut self, asker: &Execution, call: &Call, world: World<'_>) -> Result<Evidence, Phrase> {
        let query = &call.query;
        let lack = |code| Phrase::new(code).with("what", &query.capability).with("id", &query.args["id"]);
        let unread = || lack(if query.args["id"].is_null() { "missing.read" } else { "missing.readOf" });
        let capability = world.bundle.capabilities.get(&query.capability).ok_or_else(unread)?;
        let path =
            |it: &Execution, call: &Call| it.task_of(call).map(|task| task.spec.id.within_check().to_owned());
        let same = self
            .calls
            .iter()
            .filter(|old| old.query.capability == query.capability && old.query.args == query.args);
        let same: Vec<_> = same
            .filter_map(|old| Some((*old, old.evidence.as_ref()?)))
            .filter(|(_, evidence)| unanswered_for(evidence).is_none_or(|cause| cause == Cause::Timeout))
            .collect();
        if capability.local == Some(Local::Consult)
            || (same.is_empty() && capability.local.is_some_and(|local| local != Local::Recall))
        {
            return Ok(unrecorded_answer(world, capability, query));
        }

        let enough = || {
            same.iter().filter(|(old, evidence)| {
                evidence.answer.data().is_none() || old.query.fields.covers_all(&query.fields)
            })
        };
        let own =
            enough().find(|(old, _)| !self.used.contains(&old.id) && path(self.it, old) == path(asker, call));
        let Some((old, evidence)) = own.or_else(|| enough().next_back()) else {
            let unrecorded = |(old, _): &(&Call, _)| {
                query.fields.0.iter().filter(|field| !old.query.fields.covers(field)).collect::<Vec<_>>()
            };
            let fields = same.iter().map(unrecorded).min_by_key(Vec::len).ok_or_else(unread)?;
            return Err(Phrase::new("missing.fields")
                .with("what", &query.capability)
                .with("fields", json!(fields)));
        };
        self.used.extend(own.map(|_| old.id));
        let screen = |data| if self.same_schemas { Some(data) } else { capability.screen_again(&data) };
        let answer = match &evidence.answer {
            Answer::Data(data) => {
                let data = query.fields.cut(data);
                let screened = match self.withholding.zip(self.pinned.capabilities.get(&query.capability)) {
                    Some((_, pinned)) if self.is_told_by_agent(old, pinned) => {
                        return Err(lack("missing.health"));
                    }
                    Some((withholding, pinned)) => {
                        withholding.screen((call.id, pinned, &query.fields), data, screen)
                    }
                    None => screen(data),
                };
                Answer::Data(screened.ok_or_else(|| lack("missing.unreadable"))?)
            }
            other => other.clone(),
        };
        Ok(Evidence { answer, ..(*evidence).clone() })
    }
}

impl Rerun {
    fn findings(&self, verdict: Verdict, bundle: &Bundle) -> Findings {
        let all = self.execution.checks.iter().flat_map(|check| self.execution.findings_of(check, bundle));
        all.filter(|(_, it)| it.verdict == verdict)
            .map(|(_, it)| (it.rule.clone(), it.subject.clone()))
            .collect()
    }

    /// Whether the rerun matches the recorded check in each finding's verdict, and in all that a vote would bind.
    pub(super) fn agrees_with(&self, recorded: &Execution, check: &Check, bundle: &Bundle) -> bool {
        let outcome = |it: &Execution, check: &Check| {
            let conclusion = check.conclusion.as_ref()?;
            let mut findings: Vec<_> = it
                .findings_of(check, bundle)
                .map(|(_, found)| (found.rule.clone(), found.subject.clone(), found.verdict))
                .collect();
            findings.sort();
            let mut terms = conclusion.terms.clone();
            // Claims cite evidence by numbers that depend on the order in which it came.
            terms
                .iter_mut()
                .flat_map(|terms| &mut terms.conflict)
                .for_each(|conflict| conflict.claims.clear());
            Some((conclusion.decision, conclusion.risk, conclusion.answer.clone(), terms, findings))
        };
        self.execution.checks.first().and_then(|again| outcome(&self.execution, again))
            == outcome(recorded, check)
    }
}
