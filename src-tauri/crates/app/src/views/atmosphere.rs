//! Gas readings against their limits. The risk agent's result says which tests are current and what the
//! limits are, so neither is worked out a second time here.

use std::cmp::Reverse;

use aval_engine::{Phrase, Verdict};
use aval_protocol::{Atmosphere, FindingView, GasTestView, Gauge};
use serde_json::{Value, json};

use super::{Scene, instant, list, text};
use std::collections::BTreeSet;

const GASES: [(&str, &str); 4] =
    [("o2", "gas.oxygen"), ("lel", "gas.flammable"), ("h2s", "gas.toxic"), ("co", "gas.toxic")];
const OXYGEN_IN_AIR: f64 = 20.9;

fn is_outside(limits: &Value, reading: f64) -> bool {
    let limit = |name: &str| limits[name].as_f64();
    limit("min").is_some_and(|min| reading < min)
        || limit("max").is_some_and(|max| reading > max)
        || limit("under").is_some_and(|under| reading >= under)
}

impl Scene<'_> {
    pub(crate) fn atmosphere(&self, findings: &[FindingView]) -> Option<Atmosphere> {
        let (check, _) = self.it.concluded()?;
        let mut results =
            self.it.tasks_of(check).filter_map(|task| Some((task, &task.result.as_ref()?.data)));
        let (task, report) = results.find(|(_, data)| data.contains_key("gasLimits"))?;
        let report = json!(report);
        let call = task.calls.iter().filter_map(|id| self.it.call(*id)).find(|call| {
            call.query.capability.as_str() == "gasTest.search"
                && call.query.args["id"] == *self.it.origin.subject
        })?;
        let recorded: Vec<_> =
            call.evidence.iter().filter_map(|evidence| evidence.answer.data()).flat_map(list).collect();
        let [current, failed, standing] = ["currentTests", "failedTests", "standingTests"]
            .map(|field| list(&report[field]).filter_map(Value::as_str).collect::<BTreeSet<_>>());
        let among =
            |ids: &BTreeSet<&str>, test: &Value| test["id"].as_str().is_some_and(|id| ids.contains(id));
        // A bad reading that still stands is on the gauge, though it is voided or backdated.
        let counted: Vec<_> =
            recorded.iter().copied().filter(|test| among(&current, test) || among(&standing, test)).collect();
        let outside = |test: &Value| {
            let is_outside = |gas: &&str| {
                test[*gas].as_f64().is_some_and(|reading| is_outside(&report["gasLimits"][*gas], reading))
            };
            GASES.into_iter().map(|(gas, _)| gas).filter(is_outside).map(str::to_owned).collect()
        };

        let gauge = |(gas, rule): (&str, &str)| {
            self.gauge(gas, &report["gasLimits"][gas], &counted, findings.iter().find(|f| f.rule == rule)?)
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
            current: among(&current, test),
            failed: among(&failed, test),
            outside: outside(test),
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
        let outside = |reading: f64| is_outside(limits, reading);
        let badness = |reading: f64| (outside(reading), (reading - usual).abs());
        let worst = current
            .iter()
            .filter_map(|test| test[gas].as_f64())
            .reduce(|a, b| if badness(b) > badness(a) { b } else { a });
        // With a reading missing, the worst is not known, unless one is already outside.
        let worst = worst.filter(|worst| outside(*worst) || current.iter().all(|test| test[gas].is_number()));
        let code = if min.is_some() {
            "limits.between"
        } else if under.is_some() {
            "limits.under"
        } else {
            "limits.atMost"
        };
        // One rule judges both toxic gases, so a gas within its limit is shown as passing even if the other fails.
        let says_so = || {
            self.found().any(|(_, it)| {
                it.rule == finding.rule && json!(it.says).to_string().contains(&format!("\"gas\":\"{gas}\""))
            })
        };
        let sound = finding.rule == "gas.toxic" && worst.is_some_and(|worst| !outside(worst)) && !says_so();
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
