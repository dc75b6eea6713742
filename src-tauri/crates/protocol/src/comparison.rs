//! Past executions, decided again under another bundle.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Decision, ExecutionView, Risk, Verdict};

/// A bundle's text, by path from its folder.
#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
pub struct BundleFiles {
    pub files: BTreeMap<String, String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
pub struct BundleCheck {
    /// Null if there are problems.
    pub bundle: Option<BundleView>,
    pub problems: Vec<BundleProblem>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
pub struct BundleView {
    pub name: String,
    pub version: String,
    pub hash: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
pub struct BundleProblem {
    pub file: String,
    pub line: Option<usize>,
    pub message: String,
}

/// One page, newest first.
#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
pub struct Comparisons {
    pub rows: Vec<Comparison>,
    /// How many executions match in all. Only the first page counts them.
    pub total: Option<u64>,
    /// The `before` of the next page, if there is one.
    pub next: Option<u64>,
}

/// In the order in which they should be shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Change {
    /// It was not ready, and would be.
    NowReady,
    /// It was ready, and would not be.
    NowBlocked,
    /// A question's answer, or a check that reaches no decision on one side.
    Outcome,
    /// The same decision, with another risk level, conflict or number of signatures.
    Terms,
    /// The same decision, from other findings.
    Findings,
    CannotCompare,
    None,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Comparison {
    pub execution_id: String,
    pub permit_id: String,
    pub title: Option<String>,
    pub started_at: DateTime<Utc>,
    pub comparable: bool,
    /// What the bundle needs and was never recorded, as sentences.
    pub missing: Vec<String>,
    /// The rules that kept their recorded verdicts, because they read health data and the caller may not.
    pub kept_rules: Vec<String>,
    /// The decision differs: `change` is one of its first three.
    pub changed: bool,
    pub change: Change,
    pub before: Side,
    /// Empty if it cannot be compared.
    pub after: Side,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Side {
    /// The number of the check that this is.
    pub check: usize,
    pub decision: Option<Decision>,
    /// Of a question.
    pub answer: Option<Verdict>,
    /// Why it reached neither.
    pub reason: Option<String>,
    pub risk: Option<Risk>,
    pub conflict: bool,
    pub approvals_required: usize,
    pub calls: usize,
    pub cost_micros: u64,
    /// Worst first. For someone who may not read executions, each has only its rule and verdict. So has one about health, except
    /// side by side.
    pub findings: Vec<ComparedFinding>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ComparedFinding {
    pub rule: String,
    pub title: String,
    pub subject: String,
    pub subject_name: Option<String>,
    pub verdict: Verdict,
    pub message: String,
    pub evidence_ids: Vec<String>,
    pub inference: bool,
    pub health: bool,
    /// The other side has it with another verdict, or does not have it.
    pub differs: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
pub struct SideBySide {
    /// With every finding.
    pub comparison: Comparison,
    /// For the trees: of each, the tasks of the check that its side names.
    pub before: ExecutionView,
    pub after: Option<ExecutionView>,
}
