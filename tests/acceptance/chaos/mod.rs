//! The production engine and driver under random delays, faults, duplicates, restarts and racing people.
//!
//! `AVAL_SEEDS` says how many seeds to run, and `AVAL_FIRST_SEED` where to begin.

mod oracle;
mod site;

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use aval_engine::tenant::Input;
use aval_engine::{Execution, Meaning, rule_agent_step};
use aval_runtime::{Act, Driver, DriverError};
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::json;
use tokio::task::JoinSet;

use self::oracle::Tally;
use self::site::Unreliable;
use crate::support::rig::{PLAN, Rig, SHIPPED, signature};

/// Hot work and a line break in adjacent areas.
const PERMITS: [&str; 2] = ["WP-1003", "WP-1005"];
const DEEDS: usize = 14;

#[test]
fn the_invariants_hold_whatever_happens() {
    let setting = |name, default: u64| std::env::var(name).map_or(default, |text| text.parse().unwrap());
    let (first, count) = (setting("AVAL_FIRST_SEED", 0), setting("AVAL_SEEDS", 200));
    let (next, tally) = (AtomicU64::new(first), Mutex::new(Tally::new()));
    let work = || {
        while let Some(seed) = Some(next.fetch_add(1, Ordering::Relaxed)).filter(|seed| *seed < first + count)
        {
            let Ok((seen, _)) = std::panic::catch_unwind(|| run(seed)) else {
                next.store(first + count, Ordering::Relaxed);
                panic!("seed {seed} failed; run it again with AVAL_FIRST_SEED={seed} AVAL_SEEDS=1");
            };
            seen.into_iter()
                .for_each(|(what, times)| *tally.lock().unwrap().entry(what).or_default() += times);
        }
    };
    std::thread::scope(|scope| {
        (0..std::thread::available_parallelism().unwrap().get()).for_each(|_| _ = scope.spawn(work))
    });
    let tally = tally.into_inner().unwrap();
    println!("{count} seeds: {tally:#?}");
    let reached = [
        "Completed",
        "Unverified",
        "Blocked",
        "Expired",
        "Cancelled",
        "Rejected",
        "Failed",
        "sent again",
        "voided",
    ];
    assert!(
        count < 200 || reached.iter().all(|what| tally.contains_key(*what)),
        "the seeds reach too little"
    );
}

#[test]
fn a_seed_gives_the_same_journal_every_time() {
    (0..5).for_each(|seed| assert!(run(seed) == run(seed), "seed {seed}"));
}

/// What happened, counted and in full.
fn run(seed: u64) -> (Tally, String) {
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_time().start_paused(true).build().unwrap();
    runtime.block_on(async {
        let mut site = None;
        let Rig { parts, driver } = Rig::start(&SHIPPED, Arc::new(rule_agent_step), |store, clock| {
            site.insert(Unreliable::new(seed, store, clock)).clone()
        })
        .await;
        let mut world = World {
            rng: StdRng::seed_from_u64(seed),
            site: site.unwrap(),
            driver: Arc::new(driver),
            people: JoinSet::new(),
            started: Vec::new(),
            requests: 0,
        };
        PERMITS.iter().for_each(|permit| world.begin(permit));
        for _ in 0..DEEDS {
            let pause_ms = *[0, 0, 1, 20, 150, 700, 3000, 6000, 20_000].choose(&mut world.rng).unwrap();
            tokio::time::sleep(Duration::from_millis(pause_ms)).await;
            if world.rng.random_bool(0.12) {
                world.driver.stop().await;
                let down_seconds = *[0, 0, 0, 10, 40, 40, 1000, 3700].choose(&mut world.rng).unwrap();
                tokio::time::sleep(Duration::from_secs(down_seconds)).await;
                world.driver =
                    Arc::new(Driver::start(parts.clone(), Some(Arc::clone(&SHIPPED))).await.unwrap());
            } else {
                world.deed();
            }
        }
        let finish = async { (world.people.join_all().await, world.driver.settle().await.unwrap()).0 };
        let answers = tokio::time::timeout(Duration::from_secs(3600), finish)
            .await
            .expect("every execution ends or waits for a person");
        // Requests still on their way land, and every round runs out.
        tokio::time::sleep(Duration::from_secs(60)).await;
        world.driver.stop().await;
        tokio::time::sleep(Duration::from_secs(3600)).await;
        Driver::start(parts.clone(), Some(Arc::clone(&SHIPPED))).await.unwrap().settle().await.unwrap();
        oracle::at_the_end(&parts.store, &world.site, &world.started, answers.into_iter().flatten().collect())
            .await
    })
}

struct World {
    rng: StdRng,
    site: Arc<Unreliable>,
    driver: Arc<Driver>,
    /// Each gives the execution as it was acknowledged.
    people: JoinSet<Option<Execution>>,
    /// Each execution's id begins with its permit's.
    started: Vec<String>,
    requests: usize,
}

fn acknowledged(outcome: Result<Execution, DriverError>) -> Option<Execution> {
    assert!(!matches!(outcome, Err(DriverError::Store(_))), "{outcome:?}");
    outcome.ok()
}

impl World {
    fn begin(&mut self, permit: &'static str) {
        let (driver, id) = (Arc::clone(&self.driver), format!("{permit}.{}", self.started.len()));
        self.started.push(id.clone());
        self.people.spawn(async move {
            acknowledged(driver.begin(id.into(), PLAN, permit.to_owned(), "joao".into(), true).await)
        });
    }

    /// Some requests arrive twice.
    fn act(&mut self, permit: &str, user: &'static str, act: impl Fn() -> Act) {
        self.requests += 1;
        let own: Vec<_> = self.started.iter().filter(|id| id.starts_with(permit)).collect();
        let id = if self.rng.random_bool(0.9) { own.last() } else { own.choose(&mut self.rng) }
            .unwrap()
            .to_string();
        for _ in 0..self.rng.random_range(1..=2) {
            let (driver, id, act, request) =
                (Arc::clone(&self.driver), id.clone(), act(), self.requests.to_string());
            self.people
                .spawn(async move { acknowledged(driver.act(id.into(), user.into(), act, request).await) });
        }
    }

    fn deed(&mut self) {
        let permit = *PERMITS.choose(&mut self.rng).unwrap();
        let user = *["ana", "bruno", "ana", "bruno", "joao", "carla", "dora"].choose(&mut self.rng).unwrap();
        let approve = |user| move || signature(user, Meaning::Approve);
        match self.rng.random_range(0..100) {
            0..35 => self.act(permit, user, approve(user)),
            35..55 => PERMITS.iter().for_each(|permit| self.act(permit, user, approve(user))),
            55..63 => self.begin(permit),
            63..66 => self.act(permit, user, || Act::Cancel),
            66..68 => self.act(permit, user, || signature(user, Meaning::Reject)),
            68..74 => self.act(permit, user, || signature(user, Meaning::Resolve)),
            74..82 => self.act(permit, user, || Act::ReadBack),
            82..87 => {
                let (driver, enabled) = (Arc::clone(&self.driver), Some(self.rng.random_bool(0.3)));
                let change = Input::ChangeAccount { user: "ana".into(), roles: None, enabled, by: "edu".into() };
                self.people.spawn(async move { driver.administer(change).await.ok().and(None) });
            }
            87..94 => self.site.retitle(permit),
            94..97 => self.site.edit(json!({ "areas": { "A-UNIT": { "alarm": *[json!(true), json!(null), json!(false)].choose(&mut self.rng).unwrap() } } })),
            _ => self.site.edit(json!({ "riskAnalyses": { "AR-1005": { "residualRisk": "HIGH" } } })),
        }
    }
}
