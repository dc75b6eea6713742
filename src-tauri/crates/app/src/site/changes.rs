//! People's own changes to the records. Each is a capability call, which the policies must allow.

use std::sync::Arc;

use aval_engine::tenant::Refusal;
use aval_engine::{Action, Answer, Cause, Failure, Hash, Phrase, Query};
use aval_protocol::Permit;
use aval_protocol::{AnyChange, Changed, ErrorCode, Owner, RecordChange};
use aval_register::imports::AtWork;
use aval_register::imports::Previewed;
use aval_runtime::{Order, Route};
use serde::Deserialize;
use serde_json::{Value, json};

use super::reads::OPEN;
use super::reads::Reads;
use super::{Caller, Site};
use crate::keeping::{kept_by, kept_elsewhere, roles_allow};
use crate::problem::{Outcome, Problem};
use crate::views::text;

/// These are faults of the request itself, whatever the records say.
const MALFORMED: [&str; 3] = ["no.unknownField", "no.unknownValue", "no.malformed"];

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

    pub async fn change(&self, caller: &Caller, change: AnyChange, once: Option<String>) -> Outcome<Changed> {
        // Each try of one form counts as the same call.
        let request =
            once.as_ref().map_or(caller.request.clone(), |once| format!("{} {once}", caller.account.user));
        let (caller, once) = (&Caller { request, ..caller.clone() }, once.is_some());
        let (capability, args) = change.query();
        let target = text(&args["permitId"]).or(text(&args["id"])).unwrap_or(capability.clone());
        let change = match change {
            AnyChange::Fixed(change) => Some(change),
            AnyChange::Plain(_) if self.bundle().await?.description.kind_of(&capability).is_none() => {
                return Err(Problem::invalid(Phrase::new("no.unknownKind").with("type", capability)));
            }
            AnyChange::Plain(_) => None,
        };
        let reads = self.reads_to_change(caller, &capability, &target).await?;
        let query = reads.query(&capability, args);
        let mut changed = match &change {
            Some(RecordChange::Suspend { id, reason }) => reads.suspend(caller, id, reason).await?,
            _ if let Some(system) = kept_by(&reads.tenant, &capability) => {
                return Err(kept_elsewhere(system));
            }
            Some(RecordChange::Accept { id, .. }) => reads.accept(caller, query, id).await?,
            None => {
                reads.has_permit(&query).await?;
                reads.made(reads.send(caller, query, false, Order { once, ..Order::default() }).await)?
            }
            Some(other) => {
                let order = reads.guard(caller, other).await?;
                let checked = matches!(other, RecordChange::ApproveAnalysis { .. });
                reads.made(reads.send(caller, query, checked, Order { once, ..order }).await)?
            }
        };
        let ends_work = matches!(
            change,
            Some(
                RecordChange::Suspend { .. }
                    | RecordChange::Cancel { .. }
                    | RecordChange::HandBack { .. }
                    | RecordChange::Close { .. }
            )
        );
        if let Some(
            RecordChange::Cancel { id, .. }
            | RecordChange::HandBack { id, .. }
            | RecordChange::RecordPaper { id, .. }
            | RecordChange::Extend { id, .. },
        ) = change
        {
            self.driver.stop_subject(id).await?;
        }
        // Ending work can clear an alert but raise none, so with no alert open the watch need not run.
        if !ends_work || !reads.open_alerts().await.is_ok_and(|alerts| alerts.is_empty()) {
            let (stopped, remark) = Box::pin(self.watch_after_change(caller.language)).await;
            changed.remark =
                remark.into_iter().chain(changed.remark).reduce(|first, second| format!("{first} {second}"));
            changed.stopped = stopped;
        }
        Ok(changed)
    }
}

impl Reads<'_> {
    /// Refuses a record of a permit that its source does not have. Under a mistyped id, no rule would ever read it.
    async fn has_permit(&self, query: &Query) -> Outcome<()> {
        let kind = self
            .bundle
            .description
            .kind_of(query.capability.as_str())
            .filter(|kind| kind.of == Some(Owner::Permit));
        let Some(id) = kind.and_then(|kind| query.args[&kind.name]["permitId"].as_str()).map(str::trim)
        else {
            return Ok(());
        };
        match self.read(self.query("workPermit.get", json!({ "id": id }))).await.map_err(Problem::refused)? {
            Value::Null => {
                Err(Problem::refused(Phrase::new("no.absent").with("kind", "kind.permits").with("id", id)))
            }
            _ => Ok(()),
        }
    }

    /// Refuses a change that the rules forbid this person, or returns what the register needs beside it.
    async fn guard(&self, caller: &Caller, change: &RecordChange) -> Outcome<Order> {
        match change {
            RecordChange::ApproveAnalysis { permit_id, id, .. } => {
                self.may_approve_analysis(caller, permit_id, id).await?
            }
            RecordChange::VoidGasTest { id, .. } => self.may_void(caller, id).await?,
            RecordChange::HandOver { id, to, .. } if !to.trim().is_empty() => {
                self.may_hand_over(id, to).await?
            }
            RecordChange::UndoImport { .. } => {
                let own = self.site.own_reads(self.language).await?;
                let open = own
                    .list::<Permit>("workPermit.search", json!({ "status": OPEN }))
                    .await
                    .map_err(Problem::refused)?;
                let areas = Vec::from_iter(open.iter().filter_map(|permit| permit.area_id.clone()));
                let crews = open.into_iter().flat_map(|permit| permit.crew).flatten();
                let at_work = AtWork(crews.filter_map(|member| member.employee_id).chain(areas).collect());
                return Ok(Order { file: Some(Arc::new(at_work)), ..Order::default() });
            }
            _ => {}
        }
        Ok(Order::default())
    }

    pub(super) async fn send(&self, caller: &Caller, query: Query, checked: bool, order: Order) -> Answer {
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

    pub(super) fn made(&self, answer: Answer) -> Outcome<Changed> {
        match answer {
            Answer::Data(receipt) => Ok(Changed {
                id: text(&receipt["id"]).unwrap_or_default(),
                remark: Phrase::deserialize(&receipt["remark"]).ok().map(|remark| self.speech().say(&remark)),
                stopped: Vec::new(),
            }),
            Answer::NotFound => Err(ErrorCode::NotFound.into()),
            Answer::Failed(Failure { why: Some(why), .. }) if MALFORMED.contains(&why.code.as_str()) => {
                Err(Problem::invalid(why))
            }
            Answer::Failed(Failure { why: Some(why), .. }) => Err(Problem::refused(why)),
            Answer::Failed(Failure { cause: Cause::Denied, .. }) => Err(ErrorCode::NotPermitted.into()),
            Answer::Failed(failure) => Err(Problem {
                code: ErrorCode::StorageFailed,
                phrase: Phrase::new("no.answer").with("cause", failure.phrase()),
            }),
        }
    }

    pub(super) async fn note(&self, permit: &str, why: Phrase) -> Outcome<()> {
        let (now, by, permit) = (self.site.parts.clock.now(), self.account.user.clone(), permit.to_owned());
        Ok(self.site.parts.store.write(move |tx| aval_register::note(tx, now, by, &permit, why)).await?)
    }
}
