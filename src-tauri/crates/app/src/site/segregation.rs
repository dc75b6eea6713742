//! Nobody vouches for their own work: who may sign, approve an analysis, or void a reading.

use std::collections::BTreeSet;

use aval_engine::bundle::Moment;
use aval_engine::tenant::Refusal;
use aval_engine::{Account, Action, Execution, Query, UserId};
use aval_register::{Kind, RELEASE_PLAN, authors, stored};
use chrono::TimeDelta;
use serde_json::json;

use super::{Reads, Site};
use crate::access::Caller;
use crate::keeping::kept_by;
use crate::problem::{Outcome, Problem, unless_damaged};
use crate::views::text;

/// The ids under which the account's holder may be on file. The register keeps ids in upper case.
pub(super) fn spellings(account: &Account) -> BTreeSet<String> {
    account.employee_id.iter().flat_map(|id| [id.trim().to_owned(), aval_engine::typed_id(id)]).collect()
}

impl Site {
    /// Whether the account's employee number finds someone. None if the source does not answer.
    pub(super) async fn is_on_file(&self, account: &Account) -> Outcome<Option<bool>> {
        let reads = self.own_reads(aval_engine::Language::English).await?;
        for id in spellings(account) {
            let query = Query {
                fields: ["name"].into_iter().collect(),
                ..reads.query("employee.get", json!({ "id": id }))
            };
            match reads.read(query).await {
                Ok(found) if found.is_null() => {}
                found => return Ok(found.ok().map(|_| true)),
            }
        }
        Ok(Some(false))
    }

    /// For display, while an execution waits: the accounts whose number the register does not have.
    pub(super) async fn unlinked(&self, it: &Execution) -> Outcome<BTreeSet<UserId>> {
        let tenant = self.driver.tenant();
        if !it.is_live()
            || it.terms().is_none()
            || tenant.profile.simulated
            || self.is_rehearsal
            || kept_by(&tenant, "employee").is_some()
        {
            return Ok(BTreeSet::new());
        }
        let read = self.parts.store.quick().read(move |db| {
            let mut unlinked = BTreeSet::new();
            for account in tenant.accounts.values() {
                let found: Result<Vec<_>, _> =
                    spellings(account).iter().map(|id| stored(db, Kind::Employees, id)).collect();
                unlinked.extend(found?.iter().all(Option::is_none).then(|| account.user.clone()));
            }
            Ok(unlinked)
        });
        Ok(unless_damaged(read.await)?)
    }

    /// Journals the refusal, and returns `why` in place of the general sentence.
    pub(super) async fn refuse_as_not_apart(
        &self,
        caller: &Caller,
        action: Action,
        target: &str,
        why: Problem,
    ) -> Problem {
        let recorded = self.refuse(caller, action, target, Refusal::SegregationOfDuties).await;
        if recorded.code == why.code { why } else { recorded }
    }
}

impl Reads<'_> {
    async fn has_typed(&self, permit: &str, kind: Kind<'static>, id: &str) -> Outcome<bool> {
        let (permit, id) = (permit.to_owned(), id.to_owned());
        let read = self.site.parts.store.reader().read(move |db| authors(db, &permit, kind, &id));
        Ok(read.await?.contains(&self.account.user))
    }

    /// The call names the analysis's version, so nobody can write to it between this and the approval.
    pub(super) async fn may_approve_analysis(&self, caller: &Caller, permit: &str, id: &str) -> Outcome<()> {
        self.tenant.past_probation(&self.bundle, &self.account.user, self.now)?;
        self.record("workPermit.get", permit).await?;
        let checked = self.preview(&self.previews(), RELEASE_PLAN, permit, &[]).await?;
        let why = if !self.bundle.stands_apart(&self.account, &self.scene(&checked).facts()) {
            Refusal::SegregationOfDuties.into()
        } else if self.site.is_on_file(&self.account).await? != Some(true) {
            Problem::unlinked()
        } else if self.has_typed(permit, Kind::RiskAnalyses, id).await? {
            Problem::not_apart("no.ownAnalysis")
        } else {
            return Ok(());
        };
        Err(self.site.refuse_as_not_apart(caller, Action::Change, permit, why).await)
    }

    /// Whoever recorded a bad reading cannot void it, nor one of which that cannot be told.
    pub(super) async fn may_void(&self, caller: &Caller, id: &str) -> Outcome<()> {
        let test = id.to_owned();
        let test = self.site.parts.store.quick().read(move |db| stored(db, Kind::GasTests, &test)).await?;
        let Some(permit) = test.and_then(|test| text(&test["permitId"])) else { return Ok(()) };
        if !self.has_typed(&permit, Kind::GasTests, id).await? {
            return Ok(());
        }
        let own = self.site.own_reads(self.language).await?;
        let (it, _) = own.judge(None, TimeDelta::zero()).await?.afresh(&permit, Moment::InForce).await?;
        let mut tests = own.scene(&it).atmosphere(&[]).into_iter().flat_map(|it| it.tests);
        if tests.any(|test| test.id.as_deref() == Some(id) && test.outside.is_empty()) {
            return Ok(());
        }
        Err(self
            .site
            .refuse_as_not_apart(caller, Action::Change, &permit, Problem::not_apart("no.ownReading"))
            .await)
    }
}
