//! A scenario's site. It stands for a remote system, so it serves its records as they are written.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use async_trait::async_trait;
use aval_engine::bundle::{Description, Owner};
use aval_engine::{Bundle, CapabilityId, Cause, Failure, Grant, Query, Source};
use aval_runtime::{Connector, Fault, Order, Reply};
use serde::Deserialize;
use serde_json::Value;
use serde_json::json;

use crate::SiteFile;
use crate::capabilities::{Operation, released};
use crate::kind::{Kind, holder, thing};

pub struct SimulatedSite(Mutex<State>);

struct State {
    site: SiteFile,
    releases: u32,
    /// Of each permit that was released: the ids of the gas tests that there were then.
    released_after: BTreeMap<String, Vec<String>>,
    /// Each capability's fault, with how many more calls it affects. None means every call.
    faults: BTreeMap<CapabilityId, (FaultKind, Option<u32>)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum FaultKind {
    Error,
    Timeout,
    LostReply,
    NoEffect,
}

impl SimulatedSite {
    pub fn new(site: SiteFile) -> Self {
        Self(Mutex::new(State {
            site,
            releases: 0,
            released_after: BTreeMap::new(),
            faults: BTreeMap::new(),
        }))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Applies a JSON Merge Patch, and returns the site as it then stands.
    pub fn edit(&self, description: &Description, patch: &Value) -> Result<SiteFile, String> {
        let site = &mut self.state().site;
        let mut document = serde_json::json!(site);
        json_patch::merge(&mut document, patch);
        *site = SiteFile::read(document)?.known_to(description)?;
        Ok(site.clone())
    }

    /// Replaces the capability's earlier fault, so `times` of zero clears it.
    pub fn inject(&self, capability: CapabilityId, kind: FaultKind, times: Option<u32>) {
        self.state().faults.insert(capability, (kind, times));
    }

    /// How many releases have taken effect.
    pub fn releases(&self) -> u32 {
        self.state().releases
    }

    /// What the site answers, with no fault. A release changes it only if it `takes_effect`.
    pub fn answer(
        &self,
        description: &Description,
        query: &Query,
        takes_effect: bool,
    ) -> Result<Option<Value>, Failure> {
        let State { site, releases, released_after, .. } = &mut *self.state();
        Ok(match Operation::of(description, query)? {
            Operation::Get(kind, id) => {
                site.select(kind, |key, _| key == id).next().map(|(_, record)| record)
            }
            Operation::Search(kind, keys) => Some(
                site.select(kind, |_, record| keys.contains(&kind.filed_under(record)))
                    .map(|(_, record)| site.spelt_out(description, kind, record))
                    .collect(),
            ),
            Operation::Only(kind, id) => {
                Some(site.select(kind, |key, _| key == id).map(|(_, record)| record).collect())
            }
            Operation::Tested => {
                let tested: Vec<_> = site
                    .select(Kind::GasTests, |_, _| true)
                    .map(|(_, test)| test["permitId"].clone())
                    .collect();
                let permits = site.select(Kind::Permits, |id, permit| {
                    permit.is_object() && tested.iter().any(|it| it == id)
                });
                let marked = |(_, mut permit): (_, Value)| {
                    permit["testedLately"] = json!(true);
                    permit
                };
                Some(permits.map(marked).collect())
            }
            Operation::Authorship => Some(authorship(site, description, &query.args)),
            Operation::Releases => {
                let id = query.args["id"].as_str().unwrap_or_default();
                Some(
                    released_after
                        .get(id)
                        .iter()
                        .map(|tests| json!({ "id": id, "permitId": id, "tests": tests }))
                        .collect(),
                )
            }
            Operation::Release(id) => {
                let permit = site.select(Kind::Permits, |key, _| key == id).next().map(|(_, permit)| permit);
                let permit = released(permit, &query.args)?;
                if takes_effect {
                    site.records[Kind::Permits.name()][id] = permit.clone();
                    *releases += 1;
                    released_after.insert(
                        id.to_owned(),
                        site.select(Kind::GasTests, |_, _| true).map(|(id, _)| id.clone()).collect(),
                    );
                }
                Some(permit)
            }
        })
    }

    fn next_fault(&self, capability: &CapabilityId) -> Option<FaultKind> {
        let mut state = self.state();
        let (kind, times) = state.faults.get_mut(capability)?;
        if let Some(left) = times {
            *left = left.checked_sub(1)?;
        }
        Some(*kind)
    }
}

/// A scenario says who typed a record, and when, with `recordedBy` and `recordedAt`.
fn authorship(site: &SiteFile, description: &Description, args: &Value) -> Value {
    let listed = |list: &str, owner| {
        args[list].as_array().into_iter().flatten().filter_map(move |id| Some(holder(owner, id.as_str()?)))
    };
    let things = crate::history::things(args).map(|(plural, id)| thing(plural, id));
    let holders =
        &Vec::from_iter(listed("people", Owner::Person).chain(listed("assets", Owner::Asset)).chain(things));
    let rows = Kind::all(description).flat_map(|kind| {
        let typed = site.select(kind, |_, record| record["recordedBy"].is_string());
        typed.filter_map(move |(id, record)| {
            let own = kind.holder_of(&record).filter(|own| holders.contains(own));
            let counts = own.is_some() || (kind.owner() == Some(Owner::Permit) && record["permitId"] == args["id"]);
            let person = own.filter(|_| !kind.owner().is_some_and(Owner::is_tagged));
            counts.then(|| {
                json!({ "id": id, "permitId": args["id"], "kind": kind.name(), "record": id, "person": person, "by": record["recordedBy"], "at": record["recordedAt"] })
            })
        })
    });
    rows.collect()
}

#[async_trait]
impl Connector for SimulatedSite {
    fn source(&self) -> Source {
        Source { name: "simulation".to_owned(), official: true }
    }

    async fn call(&self, bundle: &Bundle, grant: &Grant, _: &Order) -> Result<Reply, Fault> {
        let query = grant.query();
        match self.next_fault(&query.capability) {
            Some(FaultKind::Error) => Err(Failure::because(Cause::Unavailable, "HTTP 503").into()),
            Some(FaultKind::Timeout) => std::future::pending().await,
            Some(FaultKind::LostReply) => {
                _ = self.answer(&bundle.description, query, true);
                std::future::pending().await
            }
            fault => Ok(Reply {
                body: self.answer(&bundle.description, query, fault.is_none())?,
                ..Reply::default()
            }),
        }
    }
}
