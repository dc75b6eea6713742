//! The simulator: scenarios, sandboxes and rehearsals. None of it changes a record.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::{BundleFiles, CaseKind, Choice, ErrorCode, ExecutionView};

/// Which bundle to run.
#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(tag = "type", rename_all = "camelCase", deny_unknown_fields)]
pub enum BundleChoice {
    Active,
    /// One that has been proposed here, or has been in force.
    Stored {
        hash: String,
    },
    Draft {
        bundle: BundleFiles,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(tag = "type", rename_all = "camelCase", deny_unknown_fields)]
pub enum SandboxSource {
    /// The invented site of the bundle's own cases.
    Sample,
    /// What its last check read, on that check's clock.
    Execution { execution: String },
    /// As the sources have it now, with the records of `people` beside those of its crew.
    Permit { permit: String, people: Vec<String> },
    /// Only these people's records, as the sources have them now, to add to a copy. The scenario has no steps.
    People { people: Vec<String> },
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
pub struct Sandbox {
    /// As in a scenario's file, with its site inside it. It may hold health data.
    pub scenario: Value,
    /// What the copy cannot reproduce, as sentences.
    pub remarks: Vec<String>,
    /// Of a copy of real records: the people whose own are all in it. The rules would misjudge anyone else.
    pub whole: Option<Vec<String>>,
    /// Those that a fault can be injected into.
    pub capabilities: Vec<Choice>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS, JsonSchema)]
pub struct Suite {
    /// By file.
    pub reports: Vec<Report>,
    /// Each scenario that could not be run, with the file and the place.
    pub problems: Vec<String>,
    pub gaps: Vec<Gap>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
pub struct Report {
    pub scenario: String,
    pub about: String,
    pub kind: Option<CaseKind>,
    pub passed: bool,
    pub steps: Vec<StepReport>,
}

/// How things stood after a step.
#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct StepReport {
    /// The step in short: "check WP-1001 by ana".
    pub step: String,
    pub execution: Option<ExecutionView>,
    /// Of a request in words that needed no execution.
    pub looked_up: Option<super::LookedUp>,
    pub refused: Option<ErrorCode>,
    pub releases: u32,
    /// Each expectation that did not hold.
    pub failures: Vec<String>,
}

/// A rule that the suite never saw pass, or never saw fail.
#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
pub struct Gap {
    pub rule: String,
    pub title: String,
    pub passed: bool,
    pub failed: bool,
}

/// The text of each file, by its path. A scenario's `site` names one of the others.
pub type ScenarioFiles = BTreeMap<String, String>;
