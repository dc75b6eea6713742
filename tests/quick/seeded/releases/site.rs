//! A site behind a bad network. It honours a release's version, and ignores its idempotency key.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use async_trait::async_trait;
use aval_engine::{Bundle, Cause, Failure, Grant, Instant, Query, Source};
use aval_register::SimulatedSite;
use aval_runtime::{Clock, Connector, Fault, Order, Reply, Store};
use aval_test_support::rig::sample_site;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use super::{is_calm, oracle};

const CALM_FATES: &[&str] = &["lands", "lands", "no effect"];
const FATES: &[&str] = &[
    "lands",
    "lands",
    "lands",
    "error",
    "error",
    "silence",
    "lost reply",
    "no effect",
    "late",
    "twice",
    "refused",
];

pub struct Unreliable {
    pub records: SimulatedSite,
    pub log: Mutex<Log>,
    rng: Mutex<StdRng>,
    read_faults: f64,
    /// What may become of a release.
    fates: &'static [&'static str],
    store: Store,
    clock: Clock,
    this: Weak<Self>,
}

#[derive(Default)]
pub struct Log {
    /// By execution: when each release left, and under which key.
    pub sent: BTreeMap<String, Vec<(Instant, Option<String>)>>,
    /// The executions whose release took effect.
    pub landed: Vec<String>,
    /// An assertion that fails inside a connector is taken by the driver for a fault of the machine's.
    pub violations: Vec<String>,
}

impl Unreliable {
    pub fn new(seed: u64, store: &Store, clock: Clock) -> Arc<Self> {
        let mut rng = StdRng::seed_from_u64(!seed);
        let (read_faults, fates) = if is_calm(seed) {
            (0.0, CALM_FATES)
        } else {
            (*[0.0, 0.02, 0.1, 0.3].choose(&mut rng).unwrap(), FATES)
        };
        let (records, store) = (SimulatedSite::new(sample_site()), store.clone());
        Arc::new_cyclic(|this| Self {
            records,
            log: Mutex::default(),
            rng: Mutex::new(rng),
            read_faults,
            fates,
            store,
            clock,
            this: this.clone(),
        })
    }

    pub fn edit(&self, patch: Value) {
        self.records.edit(&aval_test_support::SHIPPED.description, &patch).unwrap();
    }

    pub fn permit(&self, id: &str) -> Value {
        let query = Query {
            capability: "workPermit.get".into(),
            args: json!({ "id": id }),
            fields: Default::default(),
        };
        self.records.answer(&aval_test_support::SHIPPED.description, &query, false).unwrap().unwrap()
    }

    pub fn retitle(&self, id: &str) {
        let version = self.permit(id)["version"].as_i64().unwrap() + 1;
        self.edit(json!({ "permits": { id: { "version": version, "title": format!("Job {version}") } } }));
    }

    fn one_of<T: Copy>(&self, choices: &[T]) -> T {
        *choices.choose(&mut *self.rng.lock().unwrap()).unwrap()
    }

    async fn delay(&self) {
        tokio::time::sleep(Duration::from_millis(self.one_of(&[0, 0, 0, 0, 0, 40, 40, 400, 2000]))).await;
    }

    fn land(&self, query: &Query) -> Result<Option<Value>, Failure> {
        let outcome = self.records.answer(&aval_test_support::SHIPPED.description, query, true);
        self.log
            .lock()
            .unwrap()
            .landed
            .extend(outcome.is_ok().then(|| query.args["executionId"].as_str().unwrap().to_owned()));
        outcome
    }

    /// It lands even if its sender has died or given up.
    fn land_later(&self, query: &Query) {
        let (this, query, after_ms) =
            (self.this.upgrade().unwrap(), query.clone(), self.one_of(&[100, 5200, 9000, 40_000]));
        tokio::spawn(async move {
            tokio::time::sleep(Duration::from_millis(after_ms)).await;
            _ = this.land(&query);
        });
    }

    async fn release(&self, query: &Query, order: &Order) -> Result<Option<Value>, Failure> {
        let (id, now) = (query.args["executionId"].as_str().unwrap().to_owned(), self.clock.now());
        let violations = oracle::on_sending(&self.store, query, now).await;
        {
            let mut log = self.log.lock().unwrap();
            log.violations.extend(violations.into_iter().map(|violation| format!("{id}: {violation}")));
            log.sent.entry(id).or_default().push((now, order.idempotency_key.clone()));
        }
        self.delay().await;
        match self.one_of(self.fates) {
            "lands" => return self.land(query),
            "error" => return Err(Cause::Unavailable.into()),
            "refused" => return Err(Cause::Refused.into()),
            "no effect" => return self.records.answer(&aval_test_support::SHIPPED.description, query, false),
            "twice" => return self.land(query).and_then(|_| self.land(query)),
            "lost reply" => _ = self.land(query),
            "late" => self.land_later(query),
            _ => {}
        }
        std::future::pending().await
    }

    async fn read(&self, query: &Query) -> Result<Option<Value>, Failure> {
        self.delay().await;
        if !self.rng.lock().unwrap().random_bool(self.read_faults) {
            let answer = self.records.answer(&aval_test_support::SHIPPED.description, query, false);
            self.delay().await;
            return answer;
        }
        match self.one_of(&["error", "error", "error", "error", "silence", "silence", "silence", "nonsense"])
        {
            "error" => Err(Cause::Unavailable.into()),
            "nonsense" => Ok(Some(json!("PRIVATE-NONSENSE"))),
            _ => std::future::pending().await,
        }
    }
}

#[async_trait]
impl Connector for Unreliable {
    fn source(&self) -> Source {
        self.records.source()
    }

    async fn call(&self, _: &Bundle, grant: &Grant, order: &Order) -> Result<Reply, Fault> {
        let query = grant.query();
        let body = if query.capability.as_str() == "workPermit.release" {
            self.release(query, order).await
        } else {
            self.read(query).await
        };
        Ok(Reply { body: body?, ..Reply::default() })
    }
}
