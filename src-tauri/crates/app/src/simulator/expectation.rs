//! What a step expects, and how the outcome differs from it.

use aval_protocol::{ErrorCode, ExecutionView, StepReport, Verdict};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

/// Any other key is a field of the execution. Where that is an object, only the keys given are compared.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Expectation {
    /// The refusal's code. Left out, the step must not be refused.
    refused: Option<ErrorCode>,
    /// How many the site has applied so far.
    releases: Option<u32>,
    /// Each must be among the execution's.
    #[serde(default)]
    findings: Vec<Map<String, Value>>,
    at_most: Option<Ceilings>,
    #[serde(flatten)]
    fields: Map<String, Value>,
}

/// For the whole execution so far.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Ceilings {
    calls: Option<u64>,
    tasks: Option<u64>,
    cost_micros: Option<u64>,
    /// On the simulated clock, from its start to its last task's end.
    seconds: Option<u64>,
}

impl Expectation {
    pub(super) fn read(written: Value) -> Result<Self, String> {
        serde_path_to_error::deserialize(written).map_err(|error| error.to_string())
    }

    pub(super) fn is_about_execution(&self) -> bool {
        !self.findings.is_empty() || !self.fields.is_empty() || self.at_most.is_some()
    }

    /// Whether the step expects anything more than not being refused.
    pub(super) fn says_something(&self) -> bool {
        self.is_about_execution() || self.refused.is_some() || self.releases.is_some()
    }

    /// How the outcome differs from what was expected. A misspelt key is an error in the scenario: otherwise
    /// expecting `null` of it would always hold.
    pub(super) fn failures(&self, outcome: &StepReport) -> Result<Vec<String>, String> {
        let execution =
            outcome.looked_up.as_ref().map_or_else(|| json!(outcome.execution), |found| json!(found));
        let mut failures = Vec::new();
        differ("refused", &json!(self.refused), &json!(outcome.refused), &mut failures)?;
        if let Some(releases) = self.releases {
            differ("releases", &json!(releases), &json!(outcome.releases), &mut failures)?;
        }
        differ_in("", &self.fields, &execution, &mut failures)?;
        let ceilings = self.at_most.iter().filter(|_| outcome.looked_up.is_none());
        failures.extend(ceilings.flat_map(|most| most.passed_by(outcome.execution.as_ref())));

        let findings = execution["findings"].as_array().map_or(&[][..], Vec::as_slice);
        for wanted in &self.findings {
            let agrees = |finding: &Value, key: &str| {
                wanted.get(key).is_none_or(|value| finding.get(key) == Some(value))
            };
            if !findings.iter().any(|finding| wanted.keys().all(|key| agrees(finding, key))) {
                let nearest =
                    findings.iter().find(|finding| agrees(finding, "rule") && agrees(finding, "subject"));
                let found = nearest.map_or("no such finding".to_owned(), |it| {
                    format!("{}: {}", it["verdict"], it["message"])
                });
                failures.push(format!("findings: expected {}, found {found}", json!(wanted)));
            }
        }
        // An unexpected outcome is most often a block, so the findings that caused it are listed too.
        let wrong = outcome
            .execution
            .iter()
            .flat_map(|it| &it.findings)
            .filter(|it| it.verdict != Verdict::Pass && !failures.is_empty());
        let causes: Vec<_> = wrong
            .take(5)
            .map(|it| format!("also found {} {} {}: {}", json!(it.verdict), it.rule, it.subject, it.message))
            .collect();
        Ok([failures, causes].concat())
    }
}

fn differ(path: &str, expected: &Value, found: &Value, failures: &mut Vec<String>) -> Result<(), String> {
    match expected.as_object().filter(|_| found.is_object()) {
        Some(fields) => differ_in(&format!("{path}."), fields, found, failures)?,
        None => failures
            .extend((expected != found).then(|| format!("{path}: expected {expected}, found {found}"))),
    }
    Ok(())
}

fn differ_in(
    path: &str,
    expected: &Map<String, Value>,
    found: &Value,
    failures: &mut Vec<String>,
) -> Result<(), String> {
    for (key, value) in expected {
        if found.is_object() && found.get(key).is_none() {
            return Err(format!("expect: an execution has no field `{path}{key}`"));
        }
        differ(&format!("{path}{key}"), value, &found[key], failures)?;
    }
    Ok(())
}

impl Ceilings {
    fn passed_by(&self, execution: Option<&ExecutionView>) -> Vec<String> {
        let Some(it) = execution else { return vec!["atMost: there is no execution".to_owned()] };
        let took = it
            .tasks
            .iter()
            .filter_map(|task| task.ended_at)
            .max()
            .map_or(0, |end| (end - it.started_at).num_milliseconds());
        let measured = [
            ("calls", self.calls, it.evidence.len() as u64),
            ("tasks", self.tasks, it.tasks.len() as u64),
            ("costMicros", self.cost_micros, it.budget.cost_micros),
            ("seconds", self.seconds, took.unsigned_abs().div_ceil(1000)),
        ];
        let over = measured
            .into_iter()
            .filter_map(|(name, most, found)| Some((name, most.filter(|most| found > *most)?, found)));
        over.map(|(name, most, found)| format!("{name}: expected at most {most}, found {found}")).collect()
    }
}
