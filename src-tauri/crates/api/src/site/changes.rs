//! People's own changes to the records. Each is a capability call, which the policies must allow.

use std::sync::Arc;

use aval_engine::execution::Start;
use aval_engine::tenant::Refusal;
use aval_engine::{
    Account, Action, Answer, Bundle, Cause, Connection, Duty, Failure, Hash, Phrase, Query, Tenant, Verdict,
};
use aval_register::RecordChange;
use aval_register::import::Previewed;
use aval_runtime::{Ground, Order, Route};
use chrono::TimeDelta;
use serde::Deserialize;
use serde_json::{Value, json};

use super::executions::RELEASE_PLAN;
use super::look::Look;
use super::{Caller, Site};
use crate::problem::Outcome;
use crate::protocol::{Changed, ErrorCode};
use crate::views::text;

const ACCEPTANCE_PLAN: &str = "workPermit.acceptance";
const SUSPEND: &str = "workPermit.suspend";
const ACCEPTED_WITHIN: TimeDelta = TimeDelta::seconds(30);
const ACCEPTANCE_ATTEMPTS: usize = 5;

/// The system that keeps the records which this capability would change, unless the register does. A permit's
/// tests, isolations and analyses follow its life, so the register takes them only for its own permits.
pub(super) fn kept_by<'a>(tenant: &'a Tenant, capability: &str) -> Option<&'a Connection> {
    let kind = capability.split('.').next().unwrap_or_default();
    let of_permit = ["riskAnalysis", "gasTest", "isolation"].contains(&kind).then_some("workPermit");
    let mut reads = [kind]
        .into_iter()
        .chain(of_permit)
        .flat_map(|kind| [format!("{kind}.get"), format!("{kind}.search")]);
    reads.find_map(|read| tenant.connection(&read.as_str().into(), Duty::Primary))
}

/// Whether a suspension would go to the system that permits are read from.
fn can_suspend(tenant: &Tenant) -> bool {
    let address = |capability: &str| tenant.connection(&capability.into(), Duty::Primary).map(|it| &it.url);
    address(SUSPEND) == address("workPermit.get")
}

fn roles_allow(account: &Account, bundle: &Bundle, capability: &str) -> bool {
    let query = Query { capability: capability.into(), args: Value::Null, fields: Default::default() };
    bundle.grant_change(account, query, true).is_some()
}

/// The changes that the person could make here, if the records allow.
pub(crate) fn may_change(account: &Account, tenant: &Tenant, bundle: &Bundle) -> Vec<String> {
    let possible = |capability: &&str| match *capability {
        SUSPEND => can_suspend(tenant),
        other => kept_by(tenant, other).is_none(),
    };
    let all = bundle.capabilities.keys().map(|capability| capability.as_str());
    all.filter(possible)
        .filter(|capability| roles_allow(account, bundle, capability))
        .map(str::to_owned)
        .collect()
}

impl Site {
    /// For someone whose roles allow that capability.
    pub(super) async fn look_to_change(
        &self,
        caller: &Caller,
        capability: &str,
        target: &str,
    ) -> Outcome<Look<'_>> {
        let look = self.look(caller).await?;
        if !roles_allow(&look.account, &look.bundle, capability) {
            return Err(self.refuse(caller, Action::Change, target, Refusal::NotPermitted).await);
        }
        Ok(look)
    }

    pub(super) async fn change(&self, caller: &Caller, change: RecordChange) -> Outcome<Changed> {
        let (capability, args) = change.query();
        let target = text(&args["permitId"]).or(text(&args["id"])).unwrap_or(capability.clone());
        let look = self.look_to_change(caller, &capability, &target).await?;
        let query = look.query(&capability, args);
        let changed = match &change {
            RecordChange::Suspend { id, reason } if look.suspends_elsewhere()? => {
                self.driver.stop_subject(id.clone()).await?;
                look.suspend_elsewhere(caller, query, id, reason).await?
            }
            RecordChange::Suspend { .. } => {
                look.made(look.send(caller, query, false, Order::default()).await)?
            }
            _ if let Some(system) = kept_by(&look.tenant, &capability) => {
                return Err(look.kept_elsewhere(system));
            }
            RecordChange::Accept { id, .. } => look.accept(caller, query, id).await?,
            RecordChange::ApproveAnalysis { permit_id, .. } => {
                look.tenant.past_probation(&look.account.user, look.now)?;
                look.record("workPermit.get", permit_id).await?;
                let checked = look.glance(&look.glances(), RELEASE_PLAN, permit_id, &[]).await?;
                if !look.bundle.stands_apart(&look.account, &look.scene(&checked).facts()) {
                    return Err(self
                        .refuse(caller, Action::Change, &target, Refusal::SegregationOfDuties)
                        .await);
                }
                look.made(look.send(caller, query, true, Order::default()).await)?
            }
            _ => look.made(look.send(caller, query, false, Order::default()).await)?,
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
        // Ending work can clear an alert, and raise none.
        if !ends_work || !look.open_alerts().await.is_ok_and(|alerts| alerts.is_empty()) {
            self.watch_briefly().await;
        }
        Ok(changed)
    }
}

impl Look<'_> {
    pub(super) fn kept_elsewhere(&self, system: &Connection) -> crate::problem::Problem {
        self.refused(Phrase::new("no.elsewhere").with("system", &system.name))
    }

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
            Answer::Failed(Failure { why: Some(why), .. }) => Err(self.refused(why)),
            Answer::Failed(Failure { cause: Cause::Denied, .. }) => Err(ErrorCode::NotPermitted.into()),
            Answer::Failed(failure) => Err(self.problem(
                ErrorCode::StorageFailed,
                &Phrase::new("no.answer").with("cause", failure.phrase()),
            )),
        }
    }

    /// The check is an execution of its own. The register accepts only while nothing that it read has changed.
    async fn accept(&self, caller: &Caller, query: Query, permit: &str) -> Outcome<Changed> {
        if let Some(reason) = self.tenant.halt() {
            return Err(self.refused(Phrase::new(format!("no.{reason}"))));
        }
        for attempt in 0..ACCEPTANCE_ATTEMPTS {
            let (plan, input, by) =
                (ACCEPTANCE_PLAN.to_owned(), json!({ "permit": permit }), self.account.user.clone());
            let start = Start { plan, input, by, asked: None, started_from: None };
            let id = self.site.execution_id(&format!("{}:{attempt}", caller.request), &start);
            let it = self.site.driver.begin(id, start, true).await?;
            // A call that is repeated finds its earlier check, however old that is.
            if (self.site.parts.clock.now() - it.started_at).abs() > ACCEPTED_WITHIN {
                continue;
            }
            let passed = it.concluded().is_some_and(|(_, conclusion)| {
                conclusion.trusted
                    && conclusion.answer.as_ref().is_some_and(|answer| answer.verdict == Verdict::Pass)
            });
            if !passed {
                return Err(
                    self.refused(Phrase::new("no.acceptance").with("why", self.scene(&it).what_is_wrong()))
                );
            }
            let order = Order { grounds: Ground::all_of(&it, None), ..Order::default() };
            let answer = self.send(caller, query.clone(), true, order).await;
            if answer.failure().is_none_or(|failure| failure.cause != Cause::Stale) {
                return self.made(answer);
            }
        }
        Err(self.refused(Phrase::new("no.changed")))
    }

    fn suspends_elsewhere(&self) -> Outcome<bool> {
        match (can_suspend(&self.tenant), kept_by(&self.tenant, SUSPEND)) {
            (true, _) => Ok(self.tenant.connection(&SUSPEND.into(), Duty::Primary).is_some()),
            (false, Some(system)) => Err(self.kept_elsewhere(system)),
            (false, None) => Err(self.refused(Phrase::new("no.suspendsApart"))),
        }
    }

    /// Only reading back says whether it worked. The attempt goes on the permit's timeline either way.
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
        Err(self.refused(doubt))
    }

    pub(super) async fn note(&self, permit: &str, why: Phrase) -> Outcome<()> {
        let (now, by, permit) = (self.site.parts.clock.now(), self.account.user.clone(), permit.to_owned());
        Ok(self.site.parts.store.write(move |tx| aval_register::note(tx, now, by, &permit, why)).await?)
    }
}
