//! What several kinds of view have in them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// How much attention something asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Tone {
    Normal,
    Done,
    Conflict,
    Unknown,
    Failed,
}

/// The form, or the screen, where a finding can be mended. For a person's, `subject` says whose.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(tag = "form", rename_all = "camelCase")]
pub enum Mend {
    Permit,
    RiskAnalysis,
    GasTest,
    Isolation,
    Area,
    Board,
    Employee,
    Exam,
    Training { course: String },
}
