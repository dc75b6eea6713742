//! A scenario's site. It stands for a remote system, so it serves its records as they are written.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use async_trait::async_trait;
use aval_engine::{Bundle, CapabilityId, Cause, Failure, Grant, Query, Source};
use aval_runtime::{Connector, Fault, Order, Reply};
use serde::Deserialize;
use serde_json::Value;

use crate::SiteFile;
use crate::capabilities::{Kind, Operation, released};

pub struct SimulatedSite(Mutex<State>);

struct State {
    site: SiteFile,
    releases: u32,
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
        Self(Mutex::new(State { site, releases: 0, faults: BTreeMap::new() }))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Applies a JSON Merge Patch, and returns the site as it then stands.
    pub fn edit(&self, patch: &Value) -> Result<SiteFile, String> {
        let site = &mut self.state().site;
        let mut document = serde_json::json!(site);
        json_patch::merge(&mut document, patch);
        *site = SiteFile::read(document)?;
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
    pub fn answer(&self, query: &Query, takes_effect: bool) -> Result<Option<Value>, Failure> {
        let State { site, releases, .. } = &mut *self.state();
        Ok(match Operation::of(query)? {
            Operation::Get(kind, id) => {
                site.select(kind, |key, _| key == id).next().map(|(_, record)| record)
            }
            Operation::Search(kind, keys) => Some(
                site.select(kind, |_, record| keys.contains(&kind.filed_under(record)))
                    .map(|(_, record)| record)
                    .collect(),
            ),
            Operation::Release(id) => {
                let permit = site.select(Kind::Permits, |key, _| key == id).next().map(|(_, permit)| permit);
                let permit = released(permit, &query.args)?;
                if takes_effect {
                    site.records[Kind::Permits.name()][id] = permit.clone();
                    *releases += 1;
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

#[async_trait]
impl Connector for SimulatedSite {
    fn source(&self) -> Source {
        Source { name: "simulation".to_owned(), official: true }
    }

    async fn call(&self, _: &Bundle, grant: &Grant, _: &Order) -> Result<Reply, Fault> {
        let query = grant.query();
        match self.next_fault(&query.capability) {
            Some(FaultKind::Error) => Err(Failure::because(Cause::Unavailable, "HTTP 503").into()),
            Some(FaultKind::Timeout) => std::future::pending().await,
            Some(FaultKind::LostReply) => {
                _ = self.answer(query, true);
                std::future::pending().await
            }
            fault => Ok(Reply { body: self.answer(query, fault.is_none())?, ..Reply::default() }),
        }
    }
}
