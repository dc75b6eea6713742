//! A shift on a site with its own register. People record, void, rewrite, sign and accept through the handlers
//! that a live site uses.

mod oracle;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use aval_app::{Caller, Site};
use aval_engine::{Execution, ExecutionId, ExecutionState, Language, Meaning, rule_agent_step};
use aval_protocol::{Credentials, ErrorCode};
use aval_register::{DEMO_PASSPHRASE, Register};
use aval_runtime::{Clock, Gateway, Parts, Store};
use aval_test_support::demo::{installation_key, new_tenant_at};
use aval_test_support::rig::sample_site;
use aval_test_support::{NOW, SHIPPED};
use chrono::TimeDelta;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use self::oracle::Journal;
use super::{Tally, on_a_virtual_clock, run_seeds};

/// A confined space, hot work, and a line break next to the hot work.
const PERMITS: [&str; 3] = ["WP-1002", "WP-1003", "WP-1005"];
const DEEDS: usize = 30;

#[test]
fn no_failing_permit_is_accepted_or_left_in_force_and_no_vote_outlives_a_change() {
    let reached = ["released", "accepted", "not accepted", "suspended", "voided", "released again"];
    run_seeds(24, &reached, |seed| on_a_virtual_clock(run(seed)));
}

async fn run(seed: u64) -> Tally {
    let (store, clock) =
        (Store::in_memory(installation_key()).unwrap(), Clock::starting_at(NOW.parse().unwrap()));
    new_tenant_at(&store, "shift", Arc::clone(&SHIPPED), sample_site(), clock.now()).await;
    let gateway =
        Arc::new(Gateway::new(Arc::new(Register { store: store.clone(), clock }), None, clock, seed));
    let parts = Parts { store: store.clone(), gateway, clock, agents: Arc::new(rule_agent_step) };
    let (mut rng, mut crew) = (StdRng::seed_from_u64(seed), Crew::on(parts).await);
    let favourite = *PERMITS.choose(&mut rng).unwrap();
    let mut journal = Journal::read(&store).await;
    for _ in 0..DEEDS {
        let seconds = *[1, 1, 1, 1, 1, 20, 60, 60, 240, 1900].choose(&mut rng).unwrap();
        tokio::time::sleep(Duration::from_secs(seconds)).await;
        let permit = if rng.random_bool(0.8) { favourite } else { *PERMITS.choose(&mut rng).unwrap() };
        if crew.is_half_signed(permit).await && rng.random_bool(0.5) {
            // The permit is sound again by the second signature, so only the binding can void the first.
            let deed = rng.random_range(67..92);
            crew.deed(deed, &mut rng, permit, &journal).await;
            tokio::time::sleep(Duration::from_secs(1)).await;
            crew.mend(permit, &Journal::read(&store).await).await;
            tokio::time::sleep(Duration::from_secs(1)).await;
            crew.advance(permit).await;
        } else {
            crew.deed(rng.random_range(0..100), &mut rng, permit, &journal).await;
        }
        journal = Journal::read(&store).await;
        assert_eq!(journal.left_in_force(), [""; 0]);
    }
    let mut tally = journal.judge(&store, crew.checks.iter().map(|(_, id)| id.clone()).collect()).await;
    tally.extend((crew.not_accepted > 0).then(|| ("not accepted".to_owned(), crew.not_accepted)));
    tally
}

struct Crew {
    site: Arc<Site>,
    requests: AtomicU64,
    checks: Vec<(&'static str, ExecutionId)>,
    not_accepted: u64,
}

impl Crew {
    async fn on(parts: Parts) -> Self {
        Self { site: open(parts).await, requests: AtomicU64::new(0), checks: Vec::new(), not_accepted: 0 }
    }

    fn caller(&self, user: &str) -> Caller {
        let request = self.requests.fetch_add(1, Ordering::Relaxed).to_string();
        Caller {
            account: self.site.driver.tenant().accounts[user].clone(),
            language: Language::English,
            request,
        }
    }

    /// Whether it was made. Many are refused, such as the acceptance of a permit that is not released.
    async fn change(&self, user: &str, change: Value) -> bool {
        let made = self
            .site
            .change(&self.caller(user), serde_json::from_value(change).unwrap(), None, Vec::new())
            .await;
        let refusal = made.err().map(|problem| problem.code);
        assert!(
            matches!(refusal, None | Some(ErrorCode::Refused | ErrorCode::SegregationOfDuties)),
            "{refusal:?}"
        );
        refusal.is_none()
    }

    fn test(&self, permit: &str, point: &Value, readings: &Value, minutes_ago: i64) -> Value {
        let at = self.site.parts.clock.now() - TimeDelta::minutes(minutes_ago);
        let mut test = json!({
            "permitId": permit, "point": point, "at": at, "o2": 20.9, "lel": 0, "h2s": 0, "co": 0,
            "testedBy": "EMP-101", "detectorId": "DG-01", "bumpTestedOn": NOW[..10],
        });
        json_patch::merge(&mut test, readings);
        json!({ "type": "gasTest.record", "test": test })
    }

    async fn under_way(&self, permit: &str) -> Option<Execution> {
        let (_, id) = self.checks.iter().rfind(|(own, _)| *own == permit)?.clone();
        let stored = self.site.parts.store.reader().read(move |db| db.execution(&id)).await.unwrap();
        stored.map(|(it, _)| it).filter(|it| it.ending().is_none())
    }

    async fn is_half_signed(&self, permit: &str) -> bool {
        self.under_way(permit).await.is_some_and(|it| it.voters().count() == 1)
    }

    /// The next step towards a release: a check, a resolution or a signature.
    async fn advance(&mut self, permit: &'static str) {
        let caller = self.caller("ana");
        let Some(it) = self.under_way(permit).await else {
            let view = self.site.check(&caller, permit.to_owned(), true, false).await;
            return self.checks.extend(view.ok().map(|view| (permit, view.execution_id.into())));
        };
        let user = if it.voters().any(|user| user.as_str() == "ana") { "bruno" } else { "ana" };
        let meaning =
            if it.state() == ExecutionState::WaitingReview { Meaning::Resolve } else { Meaning::Approve };
        let signer = Credentials { user: user.to_owned(), passphrase: DEMO_PASSPHRASE.to_owned().into() };
        self.site.sign(&caller, it.origin.id, signer, meaning, Some("Seen".to_owned()), None).await.unwrap();
        self.site.driver.settle().await.unwrap();
    }

    async fn deed(&mut self, deed: u8, rng: &mut StdRng, permit: &'static str, journal: &Journal) {
        let records = journal.latest();
        let own = records.get("permits", permit);
        let points = own["gasPoints"].as_array().unwrap();
        let readings = [
            json!({ "o2": 18 }),
            json!({ "o2": 20.1 }),
            json!({ "lel": 5 }),
            json!({ "lel": 40 }),
            json!({ "h2s": 50 }),
            json!({ "co": 200 }),
        ];
        let minutes_ago = *[0, 0, 0, 300].choose(rng).unwrap();
        let odd = self.test(permit, points.choose(rng).unwrap(), readings.choose(rng).unwrap(), minutes_ago);
        let accept = json!({ "type": "workPermit.accept", "id": permit, "by": own["crew"].as_array().unwrap().last().unwrap()["employeeId"] });
        match deed {
            0..70 if own["status"] == "RELEASED" => {
                let accepting = self.change("ana", accept);
                let accepted = match rng.random_range(0..7) {
                    0 => tokio::join!(accepting, self.change("carla", odd)).0,
                    1 => tokio::join!(self.change("carla", odd), accepting).1,
                    2 => {
                        tokio::time::sleep(Duration::from_secs(3601)).await;
                        accepting.await
                    }
                    3 => {
                        self.change("carla", self.test(permit, &points[0], &readings[1], 0)).await;
                        accepting.await
                    }
                    _ => accepting.await,
                };
                self.not_accepted += u64::from(!accepted);
            }
            0..50 => self.advance(permit).await,
            50..67 => self.mend(permit, journal).await,
            67..77 => _ = self.change("carla", odd).await,
            77..81 => {
                let tests: Vec<_> = records.of("gasTests", permit).collect();
                let void =
                    json!({ "type": "gasTest.void", "id": tests.choose(rng).unwrap()["id"], "reason": "x" });
                self.change("joao", void).await;
            }
            81..87 => {
                let mut analysis = records.of("riskAnalyses", permit).next().unwrap().clone();
                analysis["hazards"] =
                    json!([{ "hazard": "Gas", "control": format!("Control {}", rng.random::<u8>()) }]);
                self.change("carla", json!({ "type": "riskAnalysis.save", "analysis": analysis })).await;
                self.approve_analysis(permit).await;
            }
            87..92 => {
                let Some(mut isolation) = records.of("isolations", permit).next().cloned() else { return };
                isolation["state"] = json!(["VERIFIED", "VERIFIED", "APPLIED"].choose(rng));
                isolation["verifiedBy"] = json!(["EMP-101", "EMP-108", "EMP-105"].choose(rng));
                self.change("carla", json!({ "type": "isolation.save", "isolation": isolation })).await;
            }
            92..94 => {
                let alarm =
                    json!({ "type": "area.setAlarm", "id": own["areaId"], "alarm": true, "reason": "Smell" });
                self.change("carla", alarm).await;
            }
            94..96 => {
                let exam = json!({ "employeeId": own["crew"][0]["employeeId"], "date": NOW[..10], "result": "UNFIT" });
                self.change("carla", json!({ "type": "exam.save", "exam": exam })).await;
            }
            96..98 => _ = self.site.watch(Language::English).await.unwrap(),
            _ => {
                self.site.driver.stop().await;
                self.site = open(self.site.parts.clone()).await;
            }
        }
    }

    async fn approve_analysis(&self, permit: &str) {
        let records = Journal::read(&self.site.parts.store).await.latest();
        let it = records.of("riskAnalyses", permit).next().unwrap();
        let approve = json!({ "type": "riskAnalysis.approve", "id": it["id"], "permitId": permit, "version": it["version"] });
        self.change("bruno", approve).await;
    }

    /// Retests each point, and undoes whatever else was done to the permit.
    async fn mend(&self, permit: &str, journal: &Journal) {
        let records = journal.latest();
        let own = records.get("permits", permit);
        let tests =
            own["gasPoints"].as_array().unwrap().iter().map(|point| self.test(permit, point, &json!({}), 0));
        let alarms = records.all("areas").filter(|it| it["alarm"] == true);
        let alarms = alarms
            .map(|it| json!({ "type": "area.setAlarm", "id": it["id"], "alarm": false, "reason": "Gone" }));
        let exams = records.all("exams").filter(|it| it["result"] == "UNFIT");
        let exams = exams.map(|it| json!({ "type": "exam.withdraw", "id": it["id"], "reason": "Mistyped" }));
        let locks =
            records.of("isolations", permit).filter(|it| it["state"] != "VERIFIED").cloned().map(|mut it| {
                json_patch::merge(&mut it, &json!({ "state": "VERIFIED", "verifiedBy": "EMP-101" }));
                json!({ "type": "isolation.save", "isolation": it })
            });
        let answers = &records.of("checklists", permit).next().unwrap()["answers"];
        let again =
            json!({ "type": "checklist.save", "checklist": { "permitId": permit, "answers": answers } });
        for change in tests.chain(alarms).chain(exams).chain(locks).chain([again]) {
            self.change("carla", change).await;
        }
    }
}

async fn open(parts: Parts) -> Arc<Site> {
    let (key, bundle) = (installation_key(), Some(Arc::clone(&SHIPPED)));
    Arc::new(Site::open(parts, &key, bundle, None, Default::default()).await.unwrap())
}
