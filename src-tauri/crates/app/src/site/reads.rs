//! One person's reads of the records, as their sources have them now. Each goes through the gateway.

use std::collections::BTreeMap;
use std::sync::Arc;

use aval_engine::execution::{Holder, World};
use aval_engine::{
    Account, Answer, Bundle, Cause, Duty, Evidence, Execution, ExecutionId, Failure, Instant, Language,
    Phrase, Query, Speech, Tenant, Tie,
};
use aval_protocol::ErrorCode;
use aval_register::typed;
use aval_runtime::{Order, Previews};
use chrono::NaiveDate;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Caller, Site};
use crate::problem::{Outcome, Problem};
use crate::views::{Scene, records};
use crate::words::speech;

pub(super) const OPEN: [&str; 3] = ["RELEASED", "ACCEPTED", "SUSPENDED"];
pub(super) const BEGUN: [&str; 4] = ["RELEASED", "ACCEPTED", "SUSPENDED", "HANDED_BACK"];

/// How long a connection is given, where others must not be kept waiting for it.
pub(super) const BRIEF_PATIENCE: std::time::Duration = std::time::Duration::from_secs(2);

pub struct Reads<'a> {
    pub(super) site: &'a Site,
    pub tenant: Arc<Tenant>,
    pub bundle: Arc<Bundle>,
    /// The bundle that permits in force are judged by, whose words their alerts are in.
    pub(super) rules: Arc<Bundle>,
    pub account: Account,
    pub language: Language,
    pub now: Instant,
    /// How they stand to the record that they are changing.
    pub(super) ties: Vec<Tie>,
    /// What is found goes to someone who sees only their own, and so must say little of anyone else.
    pub(super) is_discreet: bool,
}

impl Site {
    pub async fn reads(&self, caller: &Caller) -> Outcome<Reads<'_>> {
        Ok(Reads {
            site: self,
            tenant: self.driver.tenant(),
            bundle: self.bundle().await?,
            rules: self.rules().await?,
            account: caller.account.clone(),
            language: caller.language,
            now: self.parts.clock.now(),
            ties: Vec::new(),
            is_discreet: false,
        })
    }
}

impl Reads<'_> {
    pub fn speech(&self) -> Speech<'_> {
        let mut speech = speech(self.language, self.tenant.profile.time_zone, Some(&self.bundle));
        speech.messages.extend(self.rules.messages.get(&self.rules.description.language(speech.language)));
        speech
    }

    pub(super) fn day_of(&self, at: Instant) -> NaiveDate {
        at.with_timezone(&self.tenant.profile.time_zone).date_naive()
    }

    /// A query for every field that the capability has.
    pub(super) fn query(&self, capability: &str, args: Value) -> Query {
        let fields = self.bundle.capabilities.get(capability).map(|it| it.all_fields()).unwrap_or_default();
        Query { capability: capability.into(), args, fields }
    }

    pub(super) async fn ask(&self, query: Query) -> Evidence {
        match self.bundle.grant_read(&self.account, None, query) {
            Some(grant) => {
                self.site.parts.gateway.call(&self.tenant, &self.bundle, grant, Order::default()).await
            }
            None => Evidence::unanswered(Cause::Denied, self.now),
        }
    }

    /// Null if there is no such record. The error says why there is no answer.
    pub(super) async fn read(&self, query: Query) -> Result<Value, Phrase> {
        let capability = query.capability.clone();
        let Evidence { answer, source, .. } = self.ask(query).await;
        match answer {
            Answer::Data(data) => Ok(data),
            Answer::NotFound => Ok(Value::Null),
            Answer::Failed(failure) => {
                Err(failure.doubt(&capability, source.as_ref().map(|source| source.name.as_str())))
            }
        }
    }

    pub(super) async fn list<T: DeserializeOwned + Default>(
        &self,
        capability: &str,
        args: Value,
    ) -> Result<Vec<T>, Phrase> {
        let found = self.read(self.query(capability, args)).await?;
        Ok(records(&found).iter().filter(|record| !record.is_null()).map(typed).collect())
    }

    /// As `list`, for what must not wait for a source that hangs.
    pub(super) async fn list_briefly<T: DeserializeOwned + Default>(
        &self,
        capability: &str,
        args: Value,
    ) -> Result<Vec<T>, Phrase> {
        let Some(source) = self.tenant.connection(&capability.into(), Duty::Primary) else {
            return self.list(capability, args).await;
        };
        let silent = Failure::from(Cause::Timeout).doubt(&capability.into(), Some(&source.name));
        tokio::time::timeout(BRIEF_PATIENCE, self.list(capability, args)).await.unwrap_or(Err(silent))
    }

    /// While the store or the clock is in doubt, nothing may be shown or taken as clear.
    pub(super) fn require_no_halt(&self) -> Outcome<()> {
        self.tenant.halt().map_or(Ok(()), |reason| Err(Problem::refused(Phrase::new(format!("no.{reason}")))))
    }

    pub(super) fn world(&self) -> World<'_> {
        static NO_HOLDERS: BTreeMap<ExecutionId, Holder> = BTreeMap::new();
        World { now: self.now, tenant: &self.tenant, bundle: &self.bundle, holders: &NO_HOLDERS }
    }

    pub(super) async fn record(&self, capability: &str, id: &str) -> Outcome<Value> {
        let found = self.read(self.query(capability, serde_json::json!({ "id": id }))).await;
        Some(found.map_err(Problem::refused)?)
            .filter(|record| !record.is_null())
            .ok_or(ErrorCode::NotFound.into())
    }

    pub(super) fn previews(&self) -> Previews<'_> {
        Previews::new(&self.site.parts.gateway, &self.tenant, &self.bundle, &self.account.user, self.now)
    }

    pub(super) fn scene<'a>(&'a self, it: &'a Execution) -> Scene<'a> {
        Scene::new(it, &self.tenant, &self.bundle, self.now, self.language)
    }

    /// Previews a plan: one check that is not journaled.
    pub(super) async fn preview(
        &self,
        previews: &Previews<'_>,
        plan: &str,
        subject: &str,
        assumed: &[(&str, Answer)],
    ) -> Outcome<Execution> {
        let previewed = previews.at(plan, subject, assumed).await;
        previewed.ok_or_else(|| Problem::refused(Phrase::new("no.plan").with("plan", plan)))
    }
}
