//! What must be true of a shift, by a reading of the records that uses no rule of the bundle's.

use std::collections::{BTreeMap, BTreeSet};

use aval_engine::execution::Event;
use aval_engine::{ExecutionId, ExecutionState, Instant};
use aval_runtime::Store;
use aval_runtime::store::{RecordsWritten, Stream};
use chrono::TimeDelta;
use serde_json::{Value, json};

use super::PERMITS;
use crate::seeded::Tally;

const GASES: [&str; 4] = ["o2", "lel", "h2s", "co"];

/// Every write to the records, in order.
pub struct Journal(Vec<(Instant, RecordsWritten)>);

/// The records after some write, by kind and id.
#[derive(Default)]
pub struct Records {
    bodies: BTreeMap<(String, String), Value>,
    /// By permit: the ids of the gas tests that there were at its last release.
    known_at_release: BTreeMap<String, BTreeSet<String>>,
}

fn time(value: &Value) -> Option<Instant> {
    value.as_str().map(|text| text.parse().unwrap())
}

fn recorded(test: &Value) -> Instant {
    time(&test["at"]).max(time(&test["recordedAt"])).unwrap()
}

fn is_voided(test: &Value) -> bool {
    !test["voidedBecause"].is_null()
}

fn is_bad(test: &Value, gas: &str, is_hot: bool) -> bool {
    let reading = test[gas].as_f64().unwrap();
    match gas {
        "o2" => !(19.5..=23.0).contains(&reading),
        "lel" => reading >= 10.0 || (is_hot && reading > 0.0),
        "h2s" => reading > 8.0,
        _ => reading > 39.0,
    }
}

impl Records {
    fn apply(&mut self, written: &RecordsWritten) {
        for record in &written.records {
            if record.kind == "permits"
                && record.body["status"] == "RELEASED"
                && record.before["status"] != "RELEASED"
            {
                let known = self.of("gasTests", &record.id).map(|test| test["id"].to_string()).collect();
                self.known_at_release.insert(record.id.clone(), known);
            }
            self.bodies.insert((record.kind.clone(), record.id.clone()), record.body.clone());
        }
    }

    pub fn get(&self, kind: &str, id: &str) -> &Value {
        &self.bodies[&(kind.to_owned(), id.to_owned())]
    }

    pub fn all(&self, kind: &str) -> impl Iterator<Item = &Value> {
        self.bodies.iter().filter(move |((own, _), _)| own == kind).map(|(_, body)| body)
    }

    pub fn of(&self, kind: &str, permit: &str) -> impl Iterator<Item = &Value> {
        self.all(kind).filter(move |body| body["permitId"] == permit)
    }

    fn bad_tests(&self, permit: &str) -> impl Iterator<Item = &Value> {
        self.of("gasTests", permit)
            .filter(move |test| GASES.iter().any(|gas| is_bad(test, gas, permit == "WP-1003")))
    }

    fn has_standing(&self, permit: &str, gas: &str, is_hot: bool) -> bool {
        self.of("gasTests", permit).filter(|test| is_bad(test, gas, is_hot)).any(|bad| {
            !self.of("gasTests", permit).any(|test| {
                test["point"] == bad["point"]
                    && !is_voided(test)
                    && !is_bad(test, gas, is_hot)
                    && time(&test["at"]) > Some(recorded(bad))
            })
        })
    }

    /// What forbids the work at any moment.
    fn dangers(&self, id: &str) -> Vec<&'static str> {
        let permit = self.get("permits", id);
        let neighbour = BTreeMap::from([("WP-1003", "WP-1005"), ("WP-1005", "WP-1003")]).get(id).copied();
        let places = [Some(id), neighbour].into_iter().flatten().map(|id| &self.get("permits", id)["areaId"]);
        let found = [
            ("a bad reading stands", GASES.iter().any(|gas| self.has_standing(id, gas, id == "WP-1003"))),
            (
                "a reading next door reaches it",
                neighbour
                    .is_some_and(|other| GASES[1..].iter().any(|gas| self.has_standing(other, gas, false))),
            ),
            (
                "an alarm is set",
                places.into_iter().any(|area| self.get("areas", area.as_str().unwrap())["alarm"] == true),
            ),
            (
                "its worker is unfit",
                self.all("exams")
                    .any(|it| it["employeeId"] == permit["crew"][0]["employeeId"] && it["result"] == "UNFIT"),
            ),
            ("an isolation is not verified", self.of("isolations", id).any(|it| it["state"] != "VERIFIED")),
        ];
        found.into_iter().filter(|(_, is_so)| *is_so).map(|(what, _)| what).collect()
    }

    fn stops_work(&self, id: &str) -> Vec<&'static str> {
        let is_news =
            self.bad_tests(id).any(|test| !self.known_at_release[id].contains(&test["id"].to_string()));
        self.dangers(id)
            .into_iter()
            .chain(is_news.then_some("it has had a bad reading since its release"))
            .collect()
    }

    /// What forbids only a release or an acceptance.
    fn stops_a_start(&self, id: &str, now: Instant) -> Vec<&'static str> {
        let fresh_for = TimeDelta::minutes(if id == "WP-1002" { 30 } else { 60 });
        let at_point = |point: &Value| {
            let tests = self.of("gasTests", id).filter(|test| test["point"] == *point && !is_voided(test));
            match tests.max_by_key(|test| time(&test["at"])) {
                Some(test) if now - time(&test["at"]).unwrap() > fresh_for => Some("a test is stale"),
                Some(test) => (test["o2"] != 20.9).then_some("its oxygen is unexplained"),
                None => Some("a point is untested"),
            }
        };
        let unapproved = self.of("riskAnalyses", id).all(|it| it["status"] != "APPROVED");
        let points = self.get("permits", id)["gasPoints"].as_array().unwrap();
        points.iter().filter_map(at_point).chain(unapproved.then_some("no analysis is approved")).collect()
    }

    fn signed_for(&self, id: &str) -> Value {
        json!({
            "permit": self.get("permits", id),
            "analyses": self.of("riskAnalyses", id).map(|it| [&it["status"], &it["hazards"]]).collect::<Vec<_>>(),
            "isolations": self.of("isolations", id).collect::<Vec<_>>(),
            "bad": self.bad_tests(id).collect::<Vec<_>>(),
            "voided": self.of("gasTests", id).filter(|test| is_voided(test)).collect::<Vec<_>>(),
        })
    }
}

impl Journal {
    pub async fn read(store: &Store) -> Self {
        Self(store.reader().read(|db| db.history(&Stream::Records)).await.unwrap().into_events())
    }

    fn before(&self, end: Instant) -> Records {
        let mut records = Records::default();
        self.0.iter().take_while(|(at, _)| *at < end).for_each(|(_, written)| records.apply(written));
        records
    }

    pub fn latest(&self) -> Records {
        self.before(Instant::MAX_UTC)
    }

    /// Why any permit that is in force should not be.
    pub fn left_in_force(&self) -> Vec<String> {
        let records = self.latest();
        let is_in_force = |id: &&str| {
            matches!(records.get("permits", id)["status"].as_str(), Some("RELEASED" | "ACCEPTED"))
        };
        let faults = PERMITS.into_iter().filter(is_in_force).map(|id| (id, records.stops_work(id)));
        faults
            .flat_map(|(id, all)| all.into_iter().map(move |why| format!("{id} is in force, and {why}")))
            .collect()
    }

    /// Judges each release and acceptance by the records as they then were, and each vote that a release rests on.
    pub async fn judge(&self, store: &Store, executions: Vec<ExecutionId>) -> Tally {
        let (mut records, mut tally) = (Records::default(), Tally::new());
        let mut count = |what: &str| *tally.entry(what.to_owned()).or_default() += 1;
        for (at, written) in &self.0 {
            for it in written.records.iter().filter(|it| it.kind == "permits" && !it.before.is_null()) {
                let (what, faults) =
                    match (it.before["status"].as_str().unwrap(), it.body["status"].as_str().unwrap()) {
                        ("REQUESTED", "RELEASED") => ("released", records.dangers(&it.id)),
                        (_, "RELEASED") => ("released again", records.dangers(&it.id)),
                        (_, "ACCEPTED") => ("accepted", records.stops_work(&it.id)),
                        _ => {
                            let is_sound = records.stops_work(&it.id).is_empty()
                                && records.stops_a_start(&it.id, *at).is_empty();
                            assert!(!is_sound, "{} was suspended for nothing", it.id);
                            count("suspended");
                            continue;
                        }
                    };
                assert_eq!(
                    [faults, records.stops_a_start(&it.id, *at)].concat(),
                    [""; 0],
                    "{} was {what}",
                    it.id
                );
                count(what);
            }
            records.apply(written);
        }
        for id in executions {
            let (it, history) = store.reader().read(move |db| db.execution(&id)).await.unwrap().unwrap();
            let events = history.into_events();
            events
                .iter()
                .filter(|(_, event)| matches!(event, Event::VotesVoided { .. }))
                .for_each(|_| count("voided"));
            let Some(round) = it.round.as_ref().filter(|_| it.state() == ExecutionState::Completed) else {
                continue;
            };
            let signed_for = |at| self.before(at).signed_for(&it.origin.subject);
            for vote in &round.votes {
                let shown = it.checks.iter().rfind(|check| check.started_at < vote.statement.at).unwrap();
                assert_eq!(
                    signed_for(shown.started_at),
                    signed_for(it.checks.last().unwrap().started_at),
                    "a vote outlived a change to what it binds"
                );
            }
        }
        tally
    }
}
