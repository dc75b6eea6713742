//! What a step expects, and how the outcome differs from it.

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::StepReport;
use crate::protocol::ErrorCode;

#[derive(Default, Deserialize)]
pub(super) struct Expectation {
    refused: Option<ErrorCode>,
    releases: Option<u32>,
    #[serde(default)]
    findings: Vec<Map<String, Value>>,
    #[serde(flatten)]
    fields: Map<String, Value>,
}

impl Expectation {
    pub(super) fn read(written: Value) -> Result<Self, String> {
        serde_path_to_error::deserialize(written).map_err(|error| error.to_string())
    }

    pub(super) fn is_about_execution(&self) -> bool {
        !self.findings.is_empty() || !self.fields.is_empty()
    }

    /// A misspelt key is an error and not a failure: beside `null` it would hold for ever.
    pub(super) fn failures(&self, outcome: &StepReport) -> Result<Vec<String>, String> {
        let execution = json!(outcome.execution);
        if let Some(key) =
            self.fields.keys().find(|key| execution.is_object() && execution.get(key).is_none())
        {
            return Err(format!("expect: an execution has no field `{key}`"));
        }
        let mut pairs = vec![("refused", json!(self.refused), json!(outcome.refused))];
        pairs.extend(self.releases.map(|releases| ("releases", json!(releases), json!(outcome.releases))));
        pairs.extend(
            self.fields.iter().map(|(key, value)| (key.as_str(), value.clone(), execution[key].clone())),
        );
        let differing = pairs.into_iter().filter(|(_, expected, found)| expected != found);
        let mut failures: Vec<_> = differing
            .map(|(key, expected, found)| format!("{key}: expected {expected}, found {found}"))
            .collect();

        let findings = execution["findings"].as_array().map_or(&[][..], Vec::as_slice);
        for wanted in &self.findings {
            let agrees = |finding: &Value, key: &str| {
                wanted.get(key).is_none_or(|value| finding.get(key) == Some(value))
            };
            if !findings.iter().any(|finding| wanted.keys().all(|key| agrees(finding, key))) {
                let nearest =
                    findings.iter().find(|finding| agrees(finding, "rule") && agrees(finding, "subject"));
                let found = nearest.map_or("no such finding".to_owned(), |finding| {
                    format!("{}: {}", finding["verdict"], finding["message"])
                });
                failures.push(format!("findings: expected {}, found {found}", json!(wanted)));
            }
        }
        Ok(failures)
    }
}
