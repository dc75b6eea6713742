//! What another bundle would have decided.

use std::sync::{Arc, PoisonError};

use aval_engine::execution::{Check, Event};
use aval_engine::{Bundle, Decision, Execution, ExecutionId, Phrase};
use aval_protocol::{
    BundleCheck, BundleFiles, Change, ComparedFinding, Comparison, Comparisons, Filter, Side, SideBySide,
};
use aval_runtime::Clock;
use aval_runtime::StoreError;
use aval_runtime::audit::{Case, Rerun, TenantHistory, pipeline};
use aval_runtime::store::{ExecutionRow, History, Stream};

use super::{Queries, Snapshot, Viewer, pinned};
use crate::bundles;
use crate::problem::{Outcome, Problem, blocking};
use crate::views::{Past, Scene};

const EXECUTIONS_PER_PAGE: usize = 256;

impl Queries {
    pub async fn compare(
        &self,
        viewer: Viewer,
        bundle: BundleFiles,
        filter: Filter,
        before: Option<u64>,
        every_finding: bool,
    ) -> Outcome<Comparisons> {
        let candidate = self.candidate(bundle).await?;
        self.read(viewer, move |it| it.compare(it.comparing(&candidate, every_finding), &filter, before))
            .await
    }

    pub async fn compare_one(
        &self,
        viewer: Viewer,
        bundle: BundleFiles,
        id: ExecutionId,
    ) -> Outcome<SideBySide> {
        let candidate = self.candidate(bundle).await?;
        self.read(viewer, move |it| it.side_by_side(&candidate, &id)).await
    }

    pub async fn check_bundle(&self, bundle: BundleFiles) -> Outcome<BundleCheck> {
        blocking(move || Ok::<_, Problem>(bundles::check(&bundle))).await
    }

    pub(super) async fn candidate(&self, BundleFiles { files }: BundleFiles) -> Outcome<Arc<Bundle>> {
        let known = || self.candidate.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(bundle) = known().clone().filter(|bundle| bundle.files == files) {
            return Ok(bundle);
        }
        let bundle = blocking(move || bundles::offered(&files)).await?;
        Ok(Arc::clone(known().insert(bundle)))
    }
}

/// A comparison under way. It holds no connection to the store, so threads can share it.
#[derive(Clone, Copy)]
pub(super) struct Comparing<'a> {
    pub tenant_history: &'a TenantHistory,
    pub viewer: &'a Viewer,
    pub candidate: &'a Bundle,
    pub every_finding: bool,
    pub may_read: bool,
    pub withholds_health: bool,
    /// One execution was opened, so its findings about health are told in full.
    pub is_opened: bool,
}

impl Snapshot<'_> {
    pub(super) fn comparing<'a>(&'a self, candidate: &'a Bundle, every_finding: bool) -> Comparing<'a> {
        let (tenant_history, viewer) = (self.tenant_history, self.viewer);
        let may_read = viewer.tenant.shows_health_to(&viewer.bundle, viewer.account(), Clock::System.now());
        Comparing {
            tenant_history,
            viewer,
            candidate,
            every_finding,
            may_read,
            withholds_health: !may_read,
            is_opened: false,
        }
    }

    pub(super) fn compare(
        &self,
        comparing: Comparing<'_>,
        filter: &Filter,
        before: Option<u64>,
    ) -> Outcome<Comparisons> {
        let search = self.searching(filter)?;
        let ((page, next), mut rows) = (self.page(&search, before, EXECUTIONS_PER_PAGE)?, Vec::new());
        // A question's subject is a person, and the filter for a permit would find it by their id.
        if filter.permit.is_some() && !page.iter().all(|row| comparing.may_name_subject(row)) {
            return Ok(Comparisons { rows, total: before.is_none().then_some(0), next: None });
        }
        pipeline(
            page.iter().map(|row| Ok((row, self.db.transcript(&Stream::Execution(row.id.clone()))?))),
            |(row, stream)| {
                let compared = stream.history().and_then(|history| {
                    let it = Execution::replay(history.events())
                        .ok_or(aval_engine::Flaw::at(row.first_seq, "flaw.origin"))?;
                    Ok(comparing.compare(&it, &history)?.0)
                });
                match compared {
                    Err(StoreError::Damaged(flaw)) => Ok(comparing.incomparable(
                        &row.id,
                        &row.subject,
                        row.started_at,
                        Side::default(),
                        &[flaw.phrase()],
                    )),
                    other => other,
                }
                .map(|comparison| comparing.named(comparison, row))
            },
            |comparison| comparison.map(|comparison| rows.push(comparison)),
        )?;
        let total =
            before.is_none().then(|| self.db.matching(&search)).transpose()?.map(|all| all.len() as u64);
        Ok(Comparisons { rows, total, next })
    }

    pub(super) fn side_by_side(&self, candidate: &Bundle, id: &ExecutionId) -> Outcome<SideBySide> {
        let (it, history) = self.execution(id)?;
        let (comparison, again) =
            Comparing { is_opened: true, ..self.comparing(candidate, true) }.compare(&it, &history)?;
        let view = |it: &Execution, bundle, events| {
            Scene::new(it, &self.viewer.tenant, bundle, it.updated_at, self.viewer.language())
                .view(None, &Past { events, rejections: Vec::new() })
        };
        Ok(SideBySide {
            comparison: Comparison {
                title: it.labels.get("title").and_then(|titles| titles.first()).cloned(),
                ..comparison
            },
            before: view(&it, pinned(self.tenant_history, &it)?, history.into_events()),
            after: again.map(|again| view(&again.execution, candidate, Vec::new())),
        })
    }
}

impl Comparing<'_> {
    /// The execution's decision is that of its last check. To get that far, each check that was ready on the
    /// way would have had to be ready again.
    fn compare(
        &self,
        it: &Execution,
        history: &History<Event>,
    ) -> Result<(Comparison, Option<Rerun>), StoreError> {
        let (origin, bundle) = (&it.origin, pinned(self.tenant_history, it)?);
        let last = it
            .concluded()
            .map(|(check, _)| check)
            .or(it.checks.last())
            .ok_or(aval_engine::Flaw::at(history.span().0, "flaw.origin"))?;
        let case =
            Case::new(it, history, self.tenant_history, bundle).withholding_health(self.withholds_health);
        let gates = it.checks.iter().filter(|check| check.number < last.number && is_ready(check));
        let stopped = gates
            .map(|check| case.rerun(check, self.candidate))
            .find(|again| !again.as_ref().is_ok_and(|again| again.execution.checks.iter().all(is_ready)));
        let mut before = self.side(it, last, bundle);
        let again = match stopped.unwrap_or_else(|| case.rerun(last, self.candidate)) {
            Ok(again) => again,
            Err(missing) => {
                return Ok((
                    self.incomparable(&origin.id, &origin.subject, it.started_at, before, &missing),
                    None,
                ));
            }
        };
        let mut after = again
            .execution
            .checks
            .first()
            .map(|check| self.side(&again.execution, check, self.candidate))
            .unwrap_or_default();
        mark(&mut before.findings, &after.findings);
        mark(&mut after.findings, &before.findings);
        let change = change(&before, &after);
        let comparison = Comparison {
            execution_id: origin.id.to_string(),
            permit_id: origin.subject.clone(),
            title: None,
            started_at: it.started_at,
            comparable: true,
            missing: Vec::new(),
            kept_rules: again.kept_rules.iter().cloned().collect(),
            changed: change <= Change::Outcome,
            change,
            before: self.shown(before),
            after: self.shown(after),
        };
        Ok((comparison, Some(again)))
    }

    fn incomparable(
        &self,
        id: &ExecutionId,
        subject: &str,
        started_at: aval_engine::Instant,
        before: Side,
        missing: &[Phrase],
    ) -> Comparison {
        let speech = crate::words::speech(
            self.viewer.language(),
            self.viewer.tenant.profile.time_zone,
            Some(self.candidate),
        );
        Comparison {
            execution_id: id.to_string(),
            permit_id: subject.to_owned(),
            title: None,
            started_at,
            comparable: false,
            missing: missing.iter().map(|lack| speech.say(&self.without_id(lack))).collect(),
            kept_rules: Vec::new(),
            changed: false,
            change: Change::CannotCompare,
            before: self.shown(before),
            after: Side::default(),
        }
    }

    fn side(&self, it: &Execution, check: &Check, bundle: &Bundle) -> Side {
        let conclusion = check.conclusion.as_ref();
        let terms = conclusion.and_then(|conclusion| conclusion.terms.as_ref());
        let scene = Scene::new(it, &self.viewer.tenant, bundle, it.updated_at, self.viewer.language());
        Side {
            check: check.number,
            decision: conclusion.and_then(|conclusion| conclusion.decision),
            answer: conclusion.and_then(|conclusion| Some(conclusion.answer.as_ref()?.verdict)),
            reason: it.ending().filter(|_| conclusion.is_none()).and_then(|ending| ending.reason.clone()),
            risk: conclusion.and_then(|conclusion| conclusion.risk),
            conflict: terms.is_some_and(|terms| terms.conflict.is_some()),
            approvals_required: terms.map_or(0, |terms| terms.approvals),
            calls: check.calls.len(),
            cost_micros: it.calls_of(check).map(|call| call.charge.micros).fold(0, u64::saturating_add),
            findings: scene.compared_findings(),
        }
    }

    /// Someone who may not read is told which permit an execution is about, but never which person.
    fn may_name_subject(&self, row: &ExecutionRow) -> bool {
        let plan = self.viewer.bundle.plans.get(&row.plan);
        self.may_read || plan.is_some_and(|plan| plan.subject.capability.as_str() == "workPermit.get")
    }

    fn named(&self, comparison: Comparison, row: &ExecutionRow) -> Comparison {
        let permit_id = if self.may_name_subject(row) {
            row.subject.clone()
        } else {
            self.viewer.speech().word("search.question")
        };
        Comparison { permit_id, title: row.title.clone().filter(|_| self.may_read), ..comparison }
    }

    /// A bundle can ask for any recorded value as an id, so someone who may not read is not shown the id.
    fn without_id(&self, lack: &Phrase) -> Phrase {
        let mut lack = lack.clone();
        if !self.may_read && lack.code == "missing.readOf" {
            lack.code = "missing.read".to_owned();
        }
        lack
    }

    fn shown(&self, mut side: Side) -> Side {
        side.findings.retain(|finding| self.every_finding || finding.differs);
        for finding in side.findings.iter_mut().filter(|it| !self.may_read || (it.health && !self.is_opened))
        {
            (finding.subject, finding.subject_name, finding.message, finding.evidence_ids) =
                Default::default();
        }
        side
    }
}

fn is_ready(check: &Check) -> bool {
    check.conclusion.as_ref().is_some_and(|conclusion| conclusion.decision == Some(Decision::ReadyForRelease))
}

fn mark(own: &mut [ComparedFinding], other: &[ComparedFinding]) {
    let other: std::collections::BTreeSet<_> =
        other.iter().map(|found| (&found.rule, &found.subject, found.verdict)).collect();
    own.iter_mut()
        .for_each(|found| found.differs = !other.contains(&(&found.rule, &found.subject, found.verdict)));
}

fn change(before: &Side, after: &Side) -> Change {
    let ready = |side: &Side| side.decision == Some(Decision::ReadyForRelease);
    let terms = |side: &Side| (side.risk, side.conflict, side.approvals_required);
    match (ready(before), ready(after)) {
        (false, true) => Change::NowReady,
        (true, false) => Change::NowBlocked,
        _ if (before.decision, before.answer, &before.reason)
            != (after.decision, after.answer, &after.reason) =>
        {
            Change::Outcome
        }
        (true, true) if terms(before) != terms(after) => Change::Terms,
        _ if before.findings.iter().chain(&after.findings).any(|finding| finding.differs) => Change::Findings,
        _ => Change::None,
    }
}
