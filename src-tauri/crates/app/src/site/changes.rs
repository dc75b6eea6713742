//! People's own changes to the records. Each is a capability call, which the policies must allow.

use std::sync::Arc;

use aval_engine::execution::Start;
use aval_engine::tenant::Refusal;
use aval_engine::{Action, Answer, Cause, Duty, Failure, Hash, Phrase, Query, Verdict};
use aval_protocol::{Changed, ErrorCode, RecordChange};
use aval_register::imports::Previewed;
use aval_runtime::{Ground, Order, Route};
use chrono::TimeDelta;
use serde::Deserialize;
use serde_json::json;

use super::executions::RELEASE_PLAN;
use super::reads::Reads;
use super::{Caller, Site};
use crate::keeping::{SUSPEND, can_suspend, kept_by, kept_elsewhere, roles_allow};
use crate::problem::{Outcome, Problem};
use crate::views::text;

const ACCEPTANCE_PLAN: &str = "workPermit.acceptance";
const ACCEPTED_WITHIN: TimeDelta = TimeDelta::seconds(30);
const ACCEPTANCE_ATTEMPTS: usize = 5;

impl Site {
    /// The caller's reads, if their roles allow that capability. Otherwise journals a refusal.
    pub(super) async fn reads_to_change(
        &self,
        caller: &Caller,
        capability: &str,
        target: &str,
    ) -> Outcome<Reads<'_>> {
        let reads = self.reads(caller).await?;
        if !roles_allow(&reads.account, &reads.bundle, capability) {
            return Err(self.refuse(caller, Action::Change, target, Refusal::NotPermitted).await);
        }
        Ok(reads)
    }

    pub async fn change(&self, caller: &Caller, change: RecordChange) -> Outcome<Changed> {
        let (capability, args) = change.query();
        let target = text(&args["permitId"]).or(text(&args["id"])).unwrap_or(capability.clone());
        let reads = self.reads_to_change(caller, &capability, &target).await?;
        let query = reads.query(&capability, args);
        let changed = match &change {
            RecordChange::Suspend { id, reason } if reads.suspends_elsewhere()? => {
                self.driver.stop_subject(id.clone()).await?;
                reads.suspend_elsewhere(caller, query, id, reason).await?
            }
            RecordChange::Suspend { .. } => {
                reads.made(reads.send(caller, query, false, Order::default()).await)?
            }
            _ if let Some(system) = kept_by(&reads.tenant, &capability) => {
                return Err(kept_elsewhere(system));
            }
            RecordChange::Accept { id, .. } => reads.accept(caller, query, id).await?,
            RecordChange::ApproveAnalysis { permit_id, .. } => {
                reads.tenant.past_probation(&reads.account.user, reads.now)?;
                reads.record("workPermit.get", permit_id).await?;
                let checked = reads.preview(&reads.previews(), RELEASE_PLAN, permit_id, &[]).await?;
                if !reads.bundle.stands_apart(&reads.account, &reads.scene(&checked).facts()) {
                    return Err(self
                        .refuse(caller, Action::Change, &target, Refusal::SegregationOfDuties)
                        .await);
                }
                reads.made(reads.send(caller, query, true, Order::default()).await)?
            }
            _ => reads.made(reads.send(caller, query, false, Order::default()).await)?,
        };
        let ends_work = matches!(
            change,
            RecordChange::Suspend { .. }
                | RecordChange::Cancel { .. }
                | RecordChange::HandBack { .. }
                | RecordChange::Close { .. }
        );
        if let RecordChange::Suspend { id, .. }
        | RecordChange::Cancel { id, .. }
        | RecordChange::HandBack { id, .. }
        | RecordChange::RecordPaper { id, .. }
        | RecordChange::Extend { id, .. } = change
        {
            self.driver.stop_subject(id).await?;
        }
        // Ending work can clear an alert but raise none, so with no alert open the watch need not run.
        if !ends_work || !reads.open_alerts().await.is_ok_and(|alerts| alerts.is_empty()) {
            self.watch_briefly().await;
        }
        Ok(changed)
    }
}

impl Reads<'_> {
    async fn send(&self, caller: &Caller, query: Query, checked: bool, order: Order) -> Answer {
        let Some(grant) = self.bundle.grant_change(&self.account, query, checked) else {
            return Answer::Failed(Cause::Denied.into());
        };
        let order = Order {
            route: Route::Direct,
            by: Some(self.account.user.clone()),
            idempotency_key: Some(Hash::of(&caller.request).to_string()),
            ..order
        };
        self.site.parts.gateway.call(&self.tenant, &self.bundle, grant, order).await.answer
    }

    pub(super) async fn send_file(&self, caller: &Caller, query: Query, file: Previewed) -> Outcome<Changed> {
        self.made(
            self.send(caller, query, false, Order { file: Some(Arc::new(file)), ..Order::default() }).await,
        )
    }

    fn made(&self, answer: Answer) -> Outcome<Changed> {
        match answer {
            Answer::Data(receipt) => Ok(Changed {
                id: text(&receipt["id"]).unwrap_or_default(),
                remark: Phrase::deserialize(&receipt["remark"]).ok().map(|remark| self.speech().say(&remark)),
            }),
            Answer::NotFound => Err(ErrorCode::NotFound.into()),
            Answer::Failed(Failure { why: Some(why), .. }) => Err(Problem::refused(why)),
            Answer::Failed(Failure { cause: Cause::Denied, .. }) => Err(ErrorCode::NotPermitted.into()),
            Answer::Failed(failure) => Err(Problem {
                code: ErrorCode::StorageFailed,
                phrase: Phrase::new("no.answer").with("cause", failure.phrase()),
            }),
        }
    }

    /// Accepts a permit after a check, which is an execution of its own. The register accepts only while
    /// nothing that the check read has changed.
    async fn accept(&self, caller: &Caller, query: Query, permit: &str) -> Outcome<Changed> {
        if let Some(reason) = self.tenant.halt() {
            return Err(Problem::refused(Phrase::new(format!("no.{reason}"))));
        }
        for attempt in 0..ACCEPTANCE_ATTEMPTS {
            let (plan, input, by) =
                (ACCEPTANCE_PLAN.to_owned(), json!({ "permit": permit }), self.account.user.clone());
            let start = Start { plan, input, by, asked: None, started_from: None };
            let id = self.site.execution_id(&format!("{}:{attempt}", caller.request), &start);
            let it = self.site.driver.begin(id, start, true).await?;
            // A repeated call finds its earlier check, which may be too old to accept on.
            if (self.site.parts.clock.now() - it.started_at).abs() > ACCEPTED_WITHIN {
                continue;
            }
            let passed = it.concluded().is_some_and(|(_, conclusion)| {
                conclusion.trusted
                    && conclusion.answer.as_ref().is_some_and(|answer| answer.verdict == Verdict::Pass)
            });
            if !passed {
                return Err(Problem::refused(
                    Phrase::new("no.acceptance").with("why", self.scene(&it).what_is_wrong()),
                ));
            }
            let order = Order { grounds: Ground::all_of(&it, None), ..Order::default() };
            let answer = self.send(caller, query.clone(), true, order).await;
            if answer.failure().is_none_or(|failure| failure.cause != Cause::Stale) {
                return self.made(answer);
            }
        }
        Err(Problem::refused(Phrase::new("no.changed")))
    }

    fn suspends_elsewhere(&self) -> Outcome<bool> {
        match (can_suspend(&self.tenant), kept_by(&self.tenant, SUSPEND)) {
            (true, _) => Ok(self.tenant.connection(&SUSPEND.into(), Duty::Primary).is_some()),
            (false, Some(system)) => Err(kept_elsewhere(system)),
            (false, None) => Err(Problem::refused(Phrase::new("no.suspendsApart"))),
        }
    }

    /// Suspends a permit in the remote system that keeps it. Only reading back says whether that worked, and
    /// the attempt goes on the permit's timeline either way.
    async fn suspend_elsewhere(
        &self,
        caller: &Caller,
        query: Query,
        id: &str,
        reason: &str,
    ) -> Outcome<Changed> {
        aval_engine::tenant::require_reason(reason)?;
        self.note(id, Phrase::new("why.suspensionSent").with("reason", reason.trim())).await?;
        let sent = self.send(caller, query, false, Order::default()).await;
        let read = self.query("workPermit.get", json!({ "id": id }));
        let grant = self.bundle.grant_read(&self.account, None, read).ok_or(ErrorCode::NotPermitted)?;
        let order = Order { route: Route::Direct, ..Order::default() };
        let after = self.site.parts.gateway.call(&self.tenant, &self.bundle, grant, order).await;
        if after.answer.data().is_some_and(|permit| permit["status"] == "SUSPENDED") {
            self.note(id, Phrase::new("why.suspensionConfirmed")).await?;
            return Ok(Changed { id: id.to_owned(), remark: None });
        }
        let cause =
            sent.failure().or(after.answer.failure()).map_or(Phrase::new("no.unchanged"), Failure::phrase);
        let doubt = Phrase::new("no.suspensionUnconfirmed").with("cause", cause);
        self.note(id, doubt.clone()).await?;
        Err(Problem::refused(doubt))
    }

    pub(super) async fn note(&self, permit: &str, why: Phrase) -> Outcome<()> {
        let (now, by, permit) = (self.site.parts.clock.now(), self.account.user.clone(), permit.to_owned());
        Ok(self.site.parts.store.write(move |tx| aval_register::note(tx, now, by, &permit, why)).await?)
    }
}
