//! The production engine and driver under random delays, faults, duplicates, restarts and racing people.

mod oracle;
mod site;

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock, Mutex};
use std::time::Duration;

use aval_engine::tenant::{AccountChange, Input, Second};
use aval_engine::{Bundle, Execution, ExecutionId, Hash, Meaning, Request, Step, Verdict, rule_agent_step};
use aval_runtime::{Act, AgentHost, Driver, DriverError};
use aval_test_support::rig::{Rig, release, signature};
use aval_test_support::{edited_bundle, load};
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::json;
use tokio::task::JoinSet;

use self::site::Unreliable;
use super::{Tally, on_a_virtual_clock, run_seeds};

/// Hot work and a line break in adjacent areas.
const PERMITS: [&str; 2] = ["WP-1003", "WP-1005"];
const DEEDS: usize = 14;

/// The shipped bundle, with a call that costs and an agent that may hand its task to a person.
static BUNDLE: LazyLock<Arc<Bundle>> = LazyLock::new(|| {
    let edits = [
        ("capabilities.toml", "[\"area.search\"]", "[\"area.search\"]\ncost = { micros = 150000 }"),
        ("agents/compliance.toml", "timeoutSeconds", "handsOffTo = [\"person\"]\ntimeoutSeconds"),
    ];
    load(edited_bundle(&edits).path())
});

/// A release takes so many reads and steps that few survive the faults. So in some seeds no read or agent fails,
/// and the site says yes to every release.
fn is_calm(seed: u64) -> bool {
    seed.is_multiple_of(4)
}

/// The real agents, which now and then fail, give up, or spoil a message.
fn unruly(seed: u64) -> AgentHost {
    // Executions take their steps side by side, so with one generator the threads would decide who draws what.
    let rngs = Mutex::new(BTreeMap::new());
    let draw = move |execution: &ExecutionId| {
        let fresh = || StdRng::from_seed(Hash::of(format!("{seed} {execution}")).0);
        rngs.lock().unwrap().entry(execution.clone()).or_insert_with(fresh).random_range(0..200)
    };
    Arc::new(move |bundle, brief| match (draw(&brief.stationery.execution), rule_agent_step(bundle, brief)) {
        (_, step) if is_calm(seed) => step,
        (0, _) => Step::Fail("BROKEN".to_owned()),
        (1..12, _) if brief.task.name() == "compliance" => {
            Step::HandOff { to: "person".into(), reason: "Unsure".to_owned() }
        }
        (100.., Step::Ask(mut requests)) => {
            if let Some(Request::Send(message)) = requests.last_mut() {
                message.envelope.sequence += 1;
            }
            Step::Ask(requests)
        }
        (_, step) => step,
    })
}

#[test]
fn the_invariants_hold_whatever_happens() {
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
        "revoked",
        "taken over",
        "dead letters",
        "Answered",
    ];
    run_seeds(80, &reached, |seed| run(seed).0);
}

#[test]
fn a_seed_gives_the_same_journal_every_time() {
    (0..3).for_each(|seed| assert!(run(seed) == run(seed), "seed {seed}"));
}

/// What happened, counted and in full.
fn run(seed: u64) -> (Tally, String) {
    on_a_virtual_clock(async {
        let mut site = None;
        let Rig { parts, driver } = Rig::start(&BUNDLE, unruly(seed), |store, clock| {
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
        if is_calm(seed) {
            world.race().await;
        }
        for _ in 0..DEEDS {
            let pause_ms = *[0, 0, 1, 20, 150, 700, 3000, 6000, 20_000].choose(&mut world.rng).unwrap();
            tokio::time::sleep(Duration::from_millis(pause_ms)).await;
            if world.rng.random_bool(0.12) {
                world.driver.stop().await;
                let down_seconds = *[0, 0, 0, 10, 40, 40, 1000, 3700].choose(&mut world.rng).unwrap();
                tokio::time::sleep(Duration::from_secs(down_seconds)).await;
                world.driver =
                    Arc::new(Driver::start(parts.clone(), Some(Arc::clone(&BUNDLE))).await.unwrap());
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
        Driver::start(parts.clone(), Some(Arc::clone(&BUNDLE))).await.unwrap().settle().await.unwrap();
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
        self.people
            .spawn(async move { acknowledged(driver.begin(id.into(), release(permit, "joao"), true).await) });
    }

    fn ask(&mut self) {
        let (driver, id) = (Arc::clone(&self.driver), format!("question.{}", self.started.len()));
        let input = json!({ "employee": "EMP-104", "course": "NR-35", "day": "2026-09-10" });
        let start = aval_engine::execution::Start {
            plan: "training.status".to_owned(),
            input,
            ..release("", "joao")
        };
        self.started.push(id.clone());
        self.people.spawn(async move { acknowledged(driver.begin(id.into(), start, true).await) });
    }

    fn administer(&mut self, change: Input) {
        let driver = Arc::clone(&self.driver);
        self.people.spawn(async move { driver.administer(change).await.ok().and(None) });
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

    /// Gives both permits their last signature at once. The hot work takes two, and may change between them.
    async fn race(&mut self) {
        tokio::time::sleep(Duration::from_secs(30)).await;
        self.act(PERMITS[0], "ana", || signature("ana", Meaning::Approve));
        if self.rng.random_bool(0.3) {
            self.site.retitle(PERMITS[0]);
        }
        PERMITS.iter().for_each(|permit| self.act(permit, "bruno", || signature("bruno", Meaning::Approve)));
        tokio::time::sleep(Duration::from_secs(30)).await;
    }

    fn deed(&mut self) {
        let permit = *PERMITS.choose(&mut self.rng).unwrap();
        let user = *["ana", "bruno", "ana", "bruno", "joao", "carla", "dora"].choose(&mut self.rng).unwrap();
        let task = *["1", "1/compliance", "1/compliance", "1/decision", "2/risk", "2/validator"]
            .choose(&mut self.rng)
            .unwrap();
        let approve = |user| move || signature(user, Meaning::Approve);
        match self.rng.random_range(0..116) {
            0..35 => self.act(permit, user, approve(user)),
            35..55 => PERMITS.iter().for_each(|permit| self.act(permit, user, approve(user))),
            55..63 => self.begin(permit),
            63..66 => self.act(permit, user, || Act::Cancel),
            66..68 => self.act(permit, user, || signature(user, Meaning::Reject)),
            68..74 => self.act(permit, user, || signature(user, Meaning::Resolve)),
            74..82 => self.act(permit, user, || Act::ReadBack),
            82..87 => {
                let enabled = Some(self.rng.random_bool(0.3));
                let change = AccountChange::Edit { user: "ana".into(), roles: None, enabled };
                let second = Some(Second::Approver("bruno".into()));
                self.administer(Input::Account { change, by: "edu".into(), second });
            }
            87..94 => self.site.retitle(permit),
            94..97 => {
                let alarm = *[Some(true), None, Some(false)].choose(&mut self.rng).unwrap();
                self.site.edit(json!({ "areas": { "A-UNIT": { "alarm": alarm } } }));
            }
            97..100 => self.site.edit(json!({ "riskAnalyses": { "AR-1005": { "residualRisk": "HIGH" } } })),
            100..104 => self.act(permit, user, || Act::Revoke { task: task.into() }),
            104..110 => self.act(permit, user, || Act::TakeOver {
                task: task.into(),
                verdict: Verdict::Pass,
                reason: "Looked".to_owned(),
            }),
            110..113 => self.ask(),
            _ => {
                let reason = self.rng.random_bool(0.5).then(|| "Suspect".to_owned());
                self.administer(Input::DisableAgent { agent: "agent.risk".into(), reason, by: "edu".into() });
            }
        }
    }
}
