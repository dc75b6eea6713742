//! A scenario's site. It stands for a remote system, so it serves its records as they are written.

use std::sync::{Mutex, MutexGuard, PoisonError};

use async_trait::async_trait;
use aval_engine::{Grant, Source};
use aval_runtime::{Connector, Fault, Order, Reply};

use crate::SiteFile;
use crate::capabilities::{Kind, Operation, released};

pub struct SimulatedSite(Mutex<State>);

struct State {
    site: SiteFile,
    releases: u32,
}

impl SimulatedSite {
    pub fn new(site: SiteFile) -> Self {
        Self(Mutex::new(State { site, releases: 0 }))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Applies a JSON Merge Patch, and returns the site as it then stands.
    pub fn edit(&self, patch: &serde_json::Value) -> Result<SiteFile, String> {
        let site = &mut self.state().site;
        let mut document = serde_json::json!(site);
        json_patch::merge(&mut document, patch);
        *site = SiteFile::read(document)?;
        Ok(site.clone())
    }

    /// How many releases have taken effect.
    pub fn releases(&self) -> u32 {
        self.state().releases
    }
}

#[async_trait]
impl Connector for SimulatedSite {
    fn source(&self) -> Source {
        Source { name: "simulation".to_owned(), official: true }
    }

    async fn call(&self, grant: &Grant, _: &Order) -> Result<Reply, Fault> {
        let State { site, releases } = &mut *self.state();
        let get = |kind, wanted: &str| site.all(kind).find(|(id, _)| *id == wanted).map(|(_, record)| record);
        let body = match Operation::of(grant.query())? {
            Operation::Get(kind, id) => get(kind, id),
            Operation::Search(kind, keys) => Some(
                site.all(kind)
                    .map(|(_, record)| record)
                    .filter(|record| keys.contains(&kind.filed_under(record)))
                    .collect(),
            ),
            Operation::Release(id) => {
                let permit = released(get(Kind::Permits, id), &grant.query().args)?;
                site.records[Kind::Permits.name()][id] = permit.clone();
                *releases += 1;
                Some(permit)
            }
        };
        Ok(Reply { body, revision: None })
    }
}
