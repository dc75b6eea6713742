//! Gas readings against their limits. The risk agent's result says which tests are current and what the
//! limits are, so neither is worked out a second time here.

use std::cmp::Reverse;

use aval_engine::{Phrase, Verdict};
use aval_protocol::{Atmosphere, FindingView, GasTestView, Gauge};
use serde_json::{Value, json};

use super::{Scene, instant, list, text};

const GASES: [(&str, &str); 4] =
    [("o2", "gas.oxygen"), ("lel", "gas.flammable"), ("h2s", "gas.toxic"), ("co", "gas.toxic")];
const OXYGEN_IN_AIR: f64 = 20.9;

impl Scene<'_> {
    pub(super) fn atmosphere(&self, findings: &[FindingView]) -> Option<Atmosphere> {
        let (check, _) = self.it.concluded()?;
        let mut results =
            self.it.tasks_of(check).filter_map(|task| Some((task, &task.result.as_ref()?.data)));
        let (task, report) = results.find(|(_, data)| data.contains_key("gasLimits"))?;
        let report = json!(report);
        let call = task
            .calls
            .iter()
            .filter_map(|id| self.it.call(*id))
            .find(|call| call.query.capability.as_str() == "gasTest.search")?;
        let recorded: Vec<_> =
            call.evidence.iter().filter_map(|evidence| evidence.answer.data()).flat_map(list).collect();
        let among = |field: &str, test: &Value| list(&report[field]).any(|id| *id == test["id"]);
        let current: Vec<_> = recorded.iter().copied().filter(|test| among("currentTests", test)).collect();

        let gauge = |(gas, rule): (&str, &str)| {
            self.gauge(gas, &report["gasLimits"][gas], &current, findings.iter().find(|f| f.rule == rule)?)
        };
        let gauges: Vec<_> = GASES.into_iter().filter_map(gauge).collect();
        let test = |test: &&Value| GasTestView {
            id: text(&test["id"]),
            point: text(&test["point"]),
            at: instant(&test["at"]),
            o2: test["o2"].as_f64(),
            lel: test["lel"].as_f64(),
            h2s: test["h2s"].as_f64(),
            co: test["co"].as_f64(),
            current: among("currentTests", test),
            failed: among("failedTests", test),
            voided_because: text(&test["voidedBecause"]),
        };
        let mut tests: Vec<_> = recorded.iter().map(test).collect();
        tests.sort_by_key(|test| Reverse(test.at));
        let oldest = &report["oldestTest"];
        (!gauges.is_empty() || !tests.is_empty()).then(|| Atmosphere {
            gauges,
            tests,
            fresh_until: instant(&oldest["freshUntil"]),
            oldest_point: text(&oldest["point"]),
        })
    }

    fn gauge(&self, gas: &str, limits: &Value, current: &[&Value], finding: &FindingView) -> Option<Gauge> {
        let (min, under) = (limits["min"].as_f64(), limits["under"].as_f64());
        let max = under.or(limits["max"].as_f64())?;
        let usual = if min.is_some() { OXYGEN_IN_AIR } else { 0.0 };
        let outside = |reading: f64| reading > max || min.is_some_and(|min| reading < min);
        let badness = |reading: f64| (outside(reading), (reading - usual).abs());
        let readings: Option<Vec<_>> = current.iter().map(|test| test[gas].as_f64()).collect();
        let worst = readings
            .and_then(|all| all.into_iter().reduce(|a, b| if badness(b) > badness(a) { b } else { a }));
        let code = if min.is_some() {
            "limits.between"
        } else if under.is_some() {
            "limits.under"
        } else {
            "limits.atMost"
        };
        // One rule judges both toxic gases, so a gas within its limit is shown as passing even if the other fails.
        let sound = finding.rule == "gas.toxic" && worst.is_some_and(|worst| !outside(worst));
        Some(Gauge {
            gas: gas.to_owned(),
            worst,
            min,
            max,
            limits: self.say(Phrase::new(code).with("min", min).with("max", max)),
            rule: finding.rule.clone(),
            verdict: if sound { Verdict::Pass } else { finding.verdict },
        })
    }
}
