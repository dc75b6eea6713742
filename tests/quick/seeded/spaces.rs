//! Two tanks on one inlet, and two workers who are on both permits. People go in and out, hang locks and take
//! isolations away, often at the same moment. The oracle reads the entries and the journal, and never the muster.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use aval_engine::Instant;
use aval_protocol::PermitStatus::{Accepted, HandedBack, Released, Requested, Suspended};
use aval_runtime::store::{Record, RecordsWritten, Stream};
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use super::{Tally, on_a_virtual_clock, run_seeds};
use crate::at_the_job::{accept, close, hand_back, lock, passing, stop, with};
use crate::shift::{Shift, two_tanks};

const PERMITS: [(&str, [&str; 2]); 2] =
    [("WP-1002", ["TQ-12-IN", "TQ-12-OUT"]), ("WP-1007", ["TQ-12-IN", "TQ-13-OUT"])];
const WORKERS: [&str; 2] = ["EMP-103", "EMP-105"];
const DEEDS: usize = 60;

#[test]
fn nobody_is_inside_two_spaces_no_exit_is_refused_and_no_isolation_is_removed_from_under_anyone() {
    let reached = ["went in", "came out", "came out late", "found", "lock off", "removed", "handed back"];
    run_seeds(8, &reached, |seed| on_a_virtual_clock(run(seed)));
}

async fn run(seed: u64) -> Tally {
    let (mut rng, mut shift) = (StdRng::seed_from_u64(seed), Shift::on(two_tanks(), seed).await);
    for done in 0..DEEDS {
        tokio::time::sleep(Duration::from_secs(*[1, 1, 1, 1, 20, 60, 60, 900].choose(&mut rng).unwrap()))
            .await;
        let (permit, _) = *PERMITS.choose(&mut rng).unwrap();
        match rng.random_range(0..100) {
            0..25 => move_on(&shift, permit, done > DEEDS / 2).await,
            25..27 => shift.restart().await,
            27..30 => shift.wait(1).await,
            deed => {
                let changes = (0..1 + deed % 3).map(|_| any_change(&shift, &mut rng, done > DEEDS / 2));
                futures::future::join_all(Vec::from_iter(changes).into_iter().map(|it| make(&shift, it)))
                    .await;
            }
        }
    }
    let journal =
        shift.store().reader().read(|db| db.history::<RecordsWritten>(&Stream::Records)).await.unwrap();
    let mut oracle = Oracle::default();
    journal.into_events().iter().for_each(|(_, written)| oracle.judge(&written.records));
    let muster = shift.site.reads(&shift.caller("ana")).await.unwrap().muster().await.unwrap();
    let listed = muster
        .jobs
        .iter()
        .flat_map(|job| job.inside.iter().map(|it| (job.permit_id.clone(), it.employee_id.clone())));
    assert_eq!(BTreeSet::from_iter(listed), oracle.inside.into_keys().collect(), "the muster is wrong");
    oracle.tally
}

/// The permit's next step, if it can take it.
async fn move_on(shift: &Shift, permit: &str, is_late: bool) {
    let changes = match shift.job(permit).await.permit.status.unwrap() {
        Accepted | Suspended if is_late => vec![hand_back(permit), close(permit)],
        HandedBack => vec![close(permit)],
        Requested | Suspended | Released | Accepted => {
            shift.refresh(permit).await;
            shift.sign_through(permit).await;
            vec![accept(permit), lock(permit, WORKERS[0], true)]
        }
        _ => WORKERS.map(|worker| lock(permit, worker, false)).into(),
    };
    for change in changes {
        shift.tries("carla", change).await;
    }
}

fn any_change(shift: &Shift, rng: &mut StdRng, is_late: bool) -> Value {
    let ((permit, points), worker) = (*PERMITS.choose(rng).unwrap(), *WORKERS.choose(rng).unwrap());
    let when = json!({ "at": shift.minutes_ago(*[0, 0, 0, 1, 30, -5].choose(rng).unwrap()) });
    match rng.random_range(0..100) {
        0..30 => passing(permit, worker, "IN"),
        30..50 => with(passing(permit, worker, "OUT"), when),
        50..52 => with(with(passing(permit, worker, "IN"), when), json!({ "found": true })),
        52..72 => lock(permit, worker, rng.random_bool(if is_late { 0.2 } else { 0.8 })),
        72..90 if is_late => {
            let (point, state) = (points.choose(rng), ["REMOVED", "PLANNED"].choose(rng));
            json!({ "type": "isolation.save", "isolation": { "permitId": permit, "point": point, "state": state } })
        }
        90..92 => stop(permit),
        92..94 => shift.gas_test(permit, &json!("top"), &json!({ "h2s": 50 }), 0),
        _ => passing(permit, worker, "IN"),
    }
}

async fn make(shift: &Shift, change: Value) {
    let is_never_refused = change["direction"] == "OUT" || change["found"] == true;
    let made = shift.send("carla", change.clone(), &[]).await;
    assert!(made.is_ok() || !is_never_refused, "{change} was refused: {made:?}");
}

#[derive(Default)]
struct Oracle {
    /// Since when, by permit and person.
    inside: BTreeMap<(String, String), Instant>,
    locks: BTreeSet<(String, String)>,
    statuses: BTreeMap<String, Value>,
    tally: Tally,
}

fn text(value: &Value) -> String {
    value.as_str().unwrap().to_owned()
}

impl Oracle {
    fn judge(&mut self, records: &[Record]) {
        for it in records {
            let seen = match it.kind.as_str() {
                "entries" => Some(self.entry(&it.body)),
                "jobs" => self.locks(it),
                "isolations" if it.before["state"] == "VERIFIED" && it.body["state"] != "VERIFIED" => {
                    Some(self.removal(&it.body["point"]))
                }
                "permits" => self.step(it),
                _ => None,
            };
            seen.into_iter().for_each(|what| *self.tally.entry(what.to_owned()).or_default() += 1);
        }
    }

    fn is_occupied(&self, permit: &str) -> bool {
        self.inside.keys().any(|(own, _)| own == permit)
    }

    fn entry(&mut self, entry: &Value) -> &'static str {
        let (key, at) =
            ((text(&entry["permitId"]), text(&entry["employeeId"])), text(&entry["at"]).parse().unwrap());
        if entry["direction"] == "OUT" {
            return match self.inside.get(&key) {
                Some(since) if *since > at => "came out late",
                Some(_) => self.inside.remove(&key).map(|_| "came out").unwrap(),
                None => "was not inside",
            };
        }
        // Someone who is found is listed wherever they may be.
        if entry["found"] != true {
            assert!(self.inside.keys().all(|(_, person)| *person != key.1), "{key:?} is inside two spaces");
            assert!(self.locks.contains(&key), "{key:?} went in with no lock on");
            assert_eq!(self.statuses[&key.0], "ACCEPTED");
        }
        let since = self.inside.entry(key).or_insert(at);
        *since = at.max(*since);
        if entry["found"] == true { "found" } else { "went in" }
    }

    fn locks(&mut self, job: &Record) -> Option<&'static str> {
        let on =
            job.body["locks"].as_array().unwrap().iter().map(|it| (job.id.clone(), text(&it["employeeId"])));
        let on = BTreeSet::from_iter(on);
        let off = Vec::from_iter(self.locks.extract_if(.., |key| key.0 == job.id && !on.contains(key)));
        assert!(
            off.iter().all(|key| !self.inside.contains_key(key)),
            "{off:?} is inside, and the lock came off"
        );
        self.locks.extend(on);
        off.first().map(|_| "lock off")
    }

    fn removal(&self, point: &Value) -> &'static str {
        for (permit, _) in PERMITS.iter().filter(|(_, points)| points.iter().any(|own| point == own)) {
            assert!(!self.is_occupied(permit), "{point} was removed with someone inside under {permit}");
            assert!(
                self.locks.iter().all(|(own, _)| own != permit),
                "{point} was removed under a lock of {permit}"
            );
            let status = &self.statuses[*permit];
            assert!(
                status == "CLOSED" || status == "REQUESTED",
                "{point} was removed while {permit} is {status}"
            );
        }
        "removed"
    }

    fn step(&mut self, permit: &Record) -> Option<&'static str> {
        let status = &permit.body["status"];
        let is_new = self.statuses.insert(permit.id.clone(), status.clone()).as_ref() != Some(status);
        let needs_it_empty = is_new && ["RELEASED", "ACCEPTED", "HANDED_BACK"].iter().any(|it| status == it);
        assert!(
            !(needs_it_empty && self.is_occupied(&permit.id)),
            "{} became {status} with someone inside",
            permit.id
        );
        (is_new && status == "HANDED_BACK").then_some("handed back")
    }
}
