//! A shift in which people record, void, rewrite, sign and accept.

mod oracle;

use std::time::Duration;

use aval_engine::Language;
use aval_test_support::{NOW, site};
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::json;

use self::oracle::Journal;
use super::{Tally, on_a_virtual_clock, run_seeds};
use crate::shift::Shift;

/// A confined space, hot work, and a line break next to the hot work.
const PERMITS: [&str; 3] = ["WP-1002", "WP-1003", "WP-1005"];
const DEEDS: usize = 30;

#[test]
fn no_failing_permit_is_accepted_or_left_in_force_and_no_vote_outlives_a_change() {
    let reached = ["released", "accepted", "not accepted", "suspended", "voided", "released again"];
    run_seeds(24, &reached, |seed| on_a_virtual_clock(run(seed)));
}

async fn run(seed: u64) -> Tally {
    let (mut rng, shift) = (StdRng::seed_from_u64(seed), Shift::on(site(), seed).await);
    let (store, mut crew) = (shift.store().clone(), Crew { shift, not_accepted: 0 });
    let favourite = *PERMITS.choose(&mut rng).unwrap();
    let mut journal = Journal::read(&store).await;
    for _ in 0..DEEDS {
        let seconds = *[1, 1, 1, 1, 1, 20, 60, 60, 240, 1900].choose(&mut rng).unwrap();
        tokio::time::sleep(Duration::from_secs(seconds)).await;
        let permit = if rng.random_bool(0.8) { favourite } else { *PERMITS.choose(&mut rng).unwrap() };
        if crew.shift.under_way(permit).await.is_some_and(|it| it.voters().count() == 1)
            && rng.random_bool(0.5)
        {
            // The permit is sound again by the second signature, so only the binding can void the first.
            let deed = rng.random_range(67..92);
            crew.deed(deed, &mut rng, permit, &journal).await;
            tokio::time::sleep(Duration::from_secs(1)).await;
            crew.mend(permit, &Journal::read(&store).await).await;
            tokio::time::sleep(Duration::from_secs(1)).await;
            crew.shift.advance(permit).await;
        } else {
            crew.deed(rng.random_range(0..100), &mut rng, permit, &journal).await;
        }
        journal = Journal::read(&store).await;
        assert_eq!(journal.left_in_force(), [""; 0]);
    }
    let mut tally = journal.judge(&store, crew.shift.checks()).await;
    tally.extend((crew.not_accepted > 0).then(|| ("not accepted".to_owned(), crew.not_accepted)));
    tally
}

struct Crew {
    shift: Shift,
    not_accepted: u64,
}

impl Crew {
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
        let odd = self.shift.gas_test(
            permit,
            points.choose(rng).unwrap(),
            readings.choose(rng).unwrap(),
            minutes_ago,
        );
        let accept = json!({ "type": "workPermit.accept", "id": permit, "by": own["crew"].as_array().unwrap().last().unwrap()["employeeId"] });
        match deed {
            0..70 if own["status"] == "RELEASED" => {
                let accepting = self.shift.tries("ana", accept);
                let accepted = match rng.random_range(0..7) {
                    0 => tokio::join!(accepting, self.shift.tries("carla", odd)).0,
                    1 => tokio::join!(self.shift.tries("carla", odd), accepting).1,
                    2 => {
                        tokio::time::sleep(Duration::from_secs(3601)).await;
                        accepting.await
                    }
                    3 => {
                        self.shift
                            .tries("carla", self.shift.gas_test(permit, &points[0], &readings[1], 0))
                            .await;
                        accepting.await
                    }
                    _ => accepting.await,
                };
                self.not_accepted += u64::from(!accepted);
            }
            0..50 => self.shift.advance(permit).await,
            50..67 => self.mend(permit, journal).await,
            67..77 => _ = self.shift.tries("carla", odd).await,
            77..81 => {
                let tests: Vec<_> = records.of("gasTests", permit).collect();
                let void =
                    json!({ "type": "gasTest.void", "id": tests.choose(rng).unwrap()["id"], "reason": "x" });
                self.shift.tries("joao", void).await;
            }
            81..87 => {
                let mut analysis = records.of("riskAnalyses", permit).next().unwrap().clone();
                analysis["hazards"] =
                    json!([{ "hazard": "Gas", "control": format!("Control {}", rng.random::<u8>()) }]);
                self.shift.tries("carla", json!({ "type": "riskAnalysis.save", "analysis": analysis })).await;
                self.approve_analysis(permit).await;
            }
            87..92 => {
                let Some(mut isolation) = records.of("isolations", permit).next().cloned() else { return };
                isolation["state"] = json!(["VERIFIED", "VERIFIED", "APPLIED"].choose(rng));
                isolation["verifiedBy"] = json!(["EMP-101", "EMP-108", "EMP-105"].choose(rng));
                self.shift.tries("carla", json!({ "type": "isolation.save", "isolation": isolation })).await;
            }
            92..94 => {
                let alarm =
                    json!({ "type": "area.setAlarm", "id": own["areaId"], "alarm": true, "reason": "Smell" });
                self.shift.tries("carla", alarm).await;
            }
            94..96 => {
                let exam = json!({ "employeeId": own["crew"][0]["employeeId"], "date": NOW[..10], "result": "UNFIT" });
                self.shift.tries("carla", json!({ "type": "exam.save", "exam": exam })).await;
            }
            96..98 => _ = self.shift.site.watch(Language::English).await.unwrap(),
            _ => self.shift.restart().await,
        }
    }

    async fn approve_analysis(&self, permit: &str) {
        let records = Journal::read(self.shift.store()).await.latest();
        let it = records.of("riskAnalyses", permit).next().unwrap();
        let approve = json!({ "type": "riskAnalysis.approve", "id": it["id"], "permitId": permit, "version": it["version"] });
        self.shift.tries("bruno", approve).await;
    }

    /// Retests each point, and undoes whatever else was done to the permit.
    async fn mend(&self, permit: &str, journal: &Journal) {
        let records = journal.latest();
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
        for change in alarms.chain(exams).chain(locks) {
            self.shift.tries("carla", change).await;
        }
        self.shift.refresh(permit).await;
    }
}
