//! What an import is told, and what it says back.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::records::{Delivery, TrainingKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum ImportKind {
    Employees,
    Exams,
    Trainings,
}

/// `columns`, `courses` and `dates` are remembered for the next sheet with the same headers.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS, JsonSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct ImportOptions {
    /// Of a workbook.
    pub sheet: Option<String>,
    /// What a column with only a course for its header holds.
    pub dates: Option<DatesHeld>,
    /// Whose people these are, where the sheet does not say. By default, the site's own.
    pub employer: Option<String>,
    /// By column's letter: one of the preview's `fields`, or an empty text to drop it.
    pub columns: Option<BTreeMap<String, String>>,
    /// By a course as the sheet writes it: the course that it is.
    pub courses: Option<BTreeMap<String, String>>,
    /// By course.
    pub attest: Option<BTreeMap<String, Attestation>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum DatesHeld {
    Completed,
    Expiry,
}

/// The word of whoever imports, for what the sheet lacks. It never replaces what the sheet says.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS, JsonSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct Attestation {
    pub hours: Option<f64>,
    pub kind: Option<TrainingKind>,
    pub delivery: Option<Delivery>,
    /// Each certificate was completed this many months before its expiry.
    pub months: Option<u32>,
}
