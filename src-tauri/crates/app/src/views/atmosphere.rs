//! Gas readings against their limits. The result of the agent that judges them says which tests are current,
//! so that is not worked out a second time here.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use aval_engine::Verdict;
use aval_engine::execution::Task;
use aval_protocol::{Atmosphere, FindingView, Gas, GasLimits, GasTestView, Gauge};
use serde_json::{Value, json};

use super::{Scene, instant, list, text};

/// The limits that the agent reports for this work, or else the gas's usual ones. They come as a table by gas, or as a
/// list where the gases are worked out, since CEL cannot then build a table.
fn limits_for(gas: &str, usual: &GasLimits, all: &Value) -> GasLimits {
    let reported = list(all).find(|it| it["gas"] == gas).unwrap_or(&all[gas]);
    let [min, max, under] = ["min", "max", "under"].map(|limit| reported[limit].as_f64());
    if reported.is_object() { GasLimits { min, max, under, ..usual.clone() } } else { usual.clone() }
}

impl Scene<'_> {
    fn gas_judge(&self) -> Option<&Task> {
        let (check, _) = self.it.concluded()?;
        let bundle = self.world.bundle;
        let judges = |task: &&Task| {
            let agent = bundle.agents.get(&task.spec.agent);
            task.result.is_some()
                && bundle
                    .description
                    .gases()
                    .any(|(_, it)| agent.is_some_and(|agent| agent.rule(&it.rule).is_some()))
        };
        self.it.tasks_of(check).find(judges)
    }

    pub(crate) fn gas_limits(&self) -> Vec<(Gas, GasLimits)> {
        let reported = self.gas_judge().and_then(|task| task.result.as_ref()?.data.get("gasLimits"));
        let gases = self.world.bundle.description.gases().map(|(field, usual)| {
            (Gas::of(field, &self.speech), limits_for(&field.name, usual, reported.unwrap_or(&Value::Null)))
        });
        gases.collect()
    }

    pub(crate) fn atmosphere(&self, findings: &[FindingView]) -> Option<Atmosphere> {
        let (task, gases) = (self.gas_judge()?, self.gas_limits());
        let report = json!(task.result.as_ref()?.data);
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
            let outside = gases
                .iter()
                .filter(|(gas, limits)| test[&gas.name].as_f64().is_some_and(|it| limits.is_outside(it)));
            outside.map(|(gas, _)| gas.name.clone()).collect()
        };
        let gauge = |(gas, limits): &(Gas, GasLimits)| {
            let is_shared = gases.iter().filter(|(_, other)| other.rule == limits.rule).count() > 1;
            self.gauge(gas, limits, &counted, (findings.iter().find(|it| it.rule == limits.rule)?, is_shared))
        };
        let gauges: Vec<_> = gases.iter().filter_map(gauge).collect();
        let test = |test: &&Value| GasTestView {
            id: text(&test["id"]),
            point: text(&test["point"]),
            at: instant(&test["at"]),
            readings: gases.iter().map(|(gas, _)| (gas.name.clone(), test[&gas.name].as_f64())).collect(),
            current: among(&current, test),
            stands: among(&standing, test),
            failed: among(&failed, test),
            outside: outside(test),
            voided_because: text(&test["voidedBecause"]),
        };
        let mut tests: Vec<_> = recorded.iter().map(test).collect();
        tests.sort_by_key(|test| Reverse(test.at));
        let oldest = &report["oldestTest"];
        (!gauges.is_empty() || !tests.is_empty()).then(|| Atmosphere {
            gases: gases.into_iter().map(|(gas, _)| gas).collect(),
            gauges,
            tests,
            fresh_until: instant(&oldest["freshUntil"]),
            oldest_point: text(&oldest["point"]),
        })
    }

    fn gauge(
        &self,
        Gas { name: gas, label, unit }: &Gas,
        limits: &GasLimits,
        current: &[&Value],
        (finding, is_shared): (&FindingView, bool),
    ) -> Option<Gauge> {
        let (min, under, usual) = (limits.min, limits.under, limits.usual.unwrap_or(0.0));
        let max = under.or(limits.max)?;
        let outside = |reading: f64| limits.is_outside(reading);
        let badness = |reading: f64| (outside(reading), (reading - usual).abs());
        let worst = current
            .iter()
            .filter_map(|test| test[gas].as_f64())
            .reduce(|a, b| if badness(b) > badness(a) { b } else { a });
        // With a reading missing, the worst is not known, unless one is already outside.
        let worst = worst.filter(|worst| outside(*worst) || current.iter().all(|test| test[gas].is_number()));
        // Where one rule judges several gases, one within its limit is shown as passing even if another fails.
        let says_so = || {
            self.found().any(|(_, it)| {
                it.rule == finding.rule && json!(it.says).to_string().contains(&format!("\"gas\":\"{gas}\""))
            })
        };
        let sound = is_shared && worst.is_some_and(|worst| !outside(worst)) && !says_so();
        Some(Gauge {
            gas: gas.clone(),
            label: label.clone(),
            unit: unit.clone(),
            worst,
            min,
            max,
            limits: self.say(limits.into()),
            rule: finding.rule.clone(),
            verdict: if worst.is_some_and(outside) {
                Verdict::Fail
            } else if sound {
                Verdict::Pass
            } else {
                finding.verdict
            },
        })
    }
}
