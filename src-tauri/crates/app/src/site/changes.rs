//! People's own changes to the records. Each is a capability call, which the policies must allow.

use std::any::Any;
use std::sync::Arc;

use aval_engine::tenant::Refusal;
use aval_engine::{Action, Answer, Cause, Failure, Hash, Phrase, Query};
use aval_protocol::{AnyChange, Changed, Credentials, ErrorCode, Owner, Permit, RecordChange};
use aval_register::job::Job;
use aval_register::{Enclosed, open_alerts};
use aval_runtime::store::Db;
use aval_runtime::{Order, Route};
use chrono::TimeDelta;
use serde::Deserialize;
use serde_json::{Value, json};

use super::reads::Reads;
use super::reads::{BRIEF_PATIENCE, OPEN};
use super::{Caller, Site};
use crate::keeping::{keeps_the_muster, kept_by, kept_elsewhere, roles_allow};
use crate::problem::{Outcome, Problem};
use crate::views::{records, text};

/// These are faults of the request itself, whatever the records say.
const MALFORMED: [&str; 3] = ["no.unknownField", "no.unknownValue", "no.malformed"];

/// A stop that took longer than this to arrive says when it was made.
const SENT_LATE: TimeDelta = TimeDelta::seconds(10);

pub(super) fn absent(plural: &str, id: &str) -> Problem {
    Problem::refused(Phrase::new("no.absent").with("kind", format!("kind.{plural}")).with("id", id))
}

impl Site {
    /// The caller's reads, if their roles allow that capability. Otherwise journals a refusal.
    pub(super) async fn reads_to_change(
        &self,
        caller: &Caller,
        capability: &str,
        target: &str,
    ) -> Outcome<Reads<'_>> {
        let mut reads = self.reads(caller).await?;
        if keeps_the_muster(capability) {
            reads.bundle = Arc::clone(&reads.rules);
        }
        if !roles_allow(&reads.account, &reads.bundle, capability) {
            return Err(self.refuse(caller, Action::Change, target, Refusal::NotPermitted).await);
        }
        Ok(reads)
    }

    pub async fn change(
        &self,
        caller: &Caller,
        change: AnyChange,
        once: Option<String>,
        signers: Vec<Credentials>,
    ) -> Outcome<Changed> {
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
        let (reads, mut enclosed) = reads.tied_to(caller, &query, change.as_ref(), &target).await?;
        let needed = change.as_ref().map_or(0, RecordChange::signers_needed);
        if signers.len() != needed {
            let phrase = Phrase::new(format!("no.signers.{needed}"));
            let code = if signers.len() < needed { ErrorCode::SecondNeeded } else { ErrorCode::InvalidInput };
            return Err(Problem { code, phrase });
        }
        let signers = reads.signers(caller, signers, &target).await?;
        let order = Order { once, ..Order::default() };
        let mut changed = match &change {
            Some(RecordChange::Suspend { id, reason, at }) => {
                let earlier = at.filter(|at| !reason.trim().is_empty() && reads.now - *at > SENT_LATE);
                let dated =
                    earlier.map(|at| Phrase::new("job.stoppedAt").with("reason", reason).with("at", at));
                reads.suspend(caller, id, &dated.map_or(reason.clone(), |it| reads.speech().say(&it))).await?
            }
            _ if let Some(system) = kept_by(&reads.tenant, &capability) => {
                return Err(kept_elsewhere(system));
            }
            Some(RecordChange::Accept { id, .. }) => reads.accept(caller, query, id).await?,
            Some(RecordChange::Replace { id, leaves, joins }) => {
                Box::pin(reads.replace(caller, (id, leaves, joins), &signers, (query, order))).await?
            }
            Some(other) if other.at_the_job().is_some() => {
                enclosed.signers = signers.into_iter().map(|it| it.name).collect();
                Box::pin(reads.change_job(caller, (other, &query), (enclosed, order))).await?
            }
            None => {
                let permit = reads.permit_of(&query).await?;
                let file = Some(Arc::new(Enclosed { permit, ..enclosed }) as _);
                reads.made(reads.send(caller, query, false, Order { file, ..order }).await)?
            }
            Some(other) => {
                let file = Some(Arc::new(reads.guard(caller, other, enclosed).await?) as _);
                let checked = matches!(other, RecordChange::ApproveAnalysis { .. });
                let is_long = matches!(other, RecordChange::UndoImport { .. });
                reads.made(reads.send(caller, query, checked, Order { file, is_long, ..order }).await)?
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
            | RecordChange::Replace { id, .. }
            | RecordChange::Extend { id, .. },
        ) = change
        {
            self.driver.stop_subject(id).await?;
        }
        // A judgement that read another system is kept until the next poll, and has not seen this.
        if capability == "record.supplement" {
            self.judgements.all().clear();
        }
        // With no alert open and nobody inside, ending work leaves the watch nothing to do.
        let is_quiet = |db: Db<'_>| Ok(open_alerts(db)?.is_empty() && Job::occupied(db)?.is_empty());
        if !ends_work || !self.parts.store.quick().read(is_quiet).await.unwrap_or(false) {
            let (stopped, remark) = Box::pin(self.watch_after_change(caller.language)).await;
            changed.remark =
                remark.into_iter().chain(changed.remark).reduce(|first, second| format!("{first} {second}"));
            changed.stopped = stopped;
        }
        Ok(changed)
    }
}

impl Reads<'_> {
    /// The permit that a plain record is of, or null. One that its source does not have is refused: under a mistyped
    /// id, no rule would ever read the record.
    async fn permit_of(&self, query: &Query) -> Outcome<Value> {
        let kind = self
            .bundle
            .description
            .kind_of(query.capability.as_str())
            .filter(|kind| kind.of == Some(Owner::Permit));
        match kind.and_then(|kind| query.args[&kind.name]["permitId"].as_str()) {
            Some(id) => self.permit_as_it_is(id.trim()).await,
            None => Ok(Value::Null),
        }
    }

    /// On Aval's authority, so it is for the register and never for the caller.
    pub(super) async fn permit_as_it_is(&self, id: &str) -> Outcome<Value> {
        let own = self.site.own_reads(self.language).await?;
        match own.read(own.query("workPermit.get", json!({ "id": id }))).await.map_err(Problem::refused)? {
            Value::Null => Err(absent("permits", id)),
            permit => Ok(permit),
        }
    }

    /// As `permit_as_it_is`, or null if its source gives no answer.
    pub(super) async fn permit_if_answered(&self, id: &str) -> Outcome<Value> {
        let own = self.site.own_reads(self.language).await?;
        match own.read(own.query("workPermit.get", json!({ "id": id }))).await {
            Ok(Value::Null) => Err(absent("permits", id)),
            read => Ok(read.unwrap_or_default()),
        }
    }

    /// Refuses a supplement to a record that the register keeps itself, or that the other system does not have.
    async fn may_supplement(&self, plural: &str, id: &str, permit: Option<&str>) -> Outcome<Value> {
        let kind =
            self.bundle.description.kind(plural).filter(|it| kept_by(&self.tenant, &it.name).is_some());
        let kind = kind.ok_or_else(|| Problem::refused(Phrase::new("no.notElsewhere")))?;
        if plural == "permits" {
            return self.permit_as_it_is(id).await;
        }
        let permit = permit.filter(|_| kind.of.is_some());
        let args = permit.map_or(json!({}), |permit| json!({ "id": permit }));
        let all = self.read(self.query(&kind.capability("search"), args)).await.map_err(Problem::refused)?;
        records(&all).iter().find(|it| it["id"] == id).ok_or_else(|| absent(plural, id))?;
        match permit {
            Some(permit) => self.permit_as_it_is(permit).await,
            None => Ok(Value::Null),
        }
    }

    /// Refuses a change that the rules forbid this person, or returns what the register needs beside it.
    async fn guard(
        &self,
        caller: &Caller,
        change: &RecordChange,
        mut enclosed: Enclosed,
    ) -> Outcome<Enclosed> {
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
                enclosed.at_work = crews.filter_map(|member| member.employee_id).chain(areas).collect();
            }
            RecordChange::SavePermit { permit: Permit { requested_by: Some(id), .. }, .. } => {
                let own = self.site.own_reads(self.language).await?;
                let found = tokio::time::timeout(BRIEF_PATIENCE, own.brief(id.trim())).await;
                enclosed.firm = found.ok().and_then(|found| found.ok()??.employer);
            }
            RecordChange::Supplement { kind, id, permit_id, .. } => {
                enclosed.permit = self.may_supplement(kind, id, permit_id.as_deref()).await?;
            }
            _ => {}
        }
        Ok(enclosed)
    }

    pub(super) async fn send(&self, caller: &Caller, query: Query, checked: bool, order: Order) -> Answer {
        let Some(grant) = self.bundle.grant_change(&self.account, query, checked, &self.ties) else {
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

    pub(super) async fn send_file(
        &self,
        caller: &Caller,
        query: Query,
        file: impl Any + Send + Sync,
    ) -> Outcome<Changed> {
        self.made(
            self.send(
                caller,
                query,
                false,
                Order { file: Some(Arc::new(file)), is_long: true, ..Order::default() },
            )
            .await,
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
            Answer::Failed(Failure { cause: Cause::Stale, .. }) => {
                Err(Problem::refused(Phrase::new("no.changed")))
            }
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
