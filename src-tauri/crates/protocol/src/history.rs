//! Finding what happened: executions, refusals, administrative changes, and one permit's whole story.

use chrono::{DateTime, NaiveDate, Utc};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::Choice;
use super::{ExecutionState, ExecutionView, FieldChange, Person, Tone};

/// An execution must match all that is given. Letter case is ignored.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS, JsonSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct Filter {
    /// Any of these.
    pub executions: Option<Vec<String>>,
    pub permit: Option<String>,
    /// The employee id of the requester or of one of the crew, or of whom a question was about.
    pub person: Option<String>,
    /// The user name of someone who signed, in any meaning.
    pub approver: Option<String>,
    pub area: Option<String>,
    /// A rule that failed or was unknown, in any check.
    pub rule: Option<String>,
    pub state: Option<ExecutionState>,
    /// `agent.training@1.0.0`.
    pub agent: Option<String>,
    /// Days on which it started, in the site's time zone. Both count.
    pub from: Option<NaiveDate>,
    pub to: Option<NaiveDate>,
}

/// Newest first.
#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
pub struct Found {
    pub rows: Vec<FoundRow>,
    /// The `before` of the next page, if there is one.
    pub next: Option<u64>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct FoundRow {
    pub execution_id: String,
    /// For a question, whatever it is about.
    pub permit_id: String,
    pub title: Option<String>,
    pub question: bool,
    pub state: ExecutionState,
    /// The state in words: "Released".
    pub outcome: String,
    pub started_at: DateTime<Utc>,
    pub started_by: Person,
    /// Everyone who signed, in any meaning.
    pub signers: Vec<Person>,
}

/// What a search can be narrowed to.
#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
pub struct Choices {
    pub people: Vec<Choice>,
    pub approvers: Vec<Choice>,
    pub areas: Vec<Choice>,
    pub rules: Vec<Choice>,
    pub agents: Vec<Choice>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum LineKind {
    Execution,
    /// A record was made or corrected.
    Record,
    Alert,
    Refusal,
    Administration,
    /// Health data was shown to someone, or exported.
    Health,
}

/// Newest first.
#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
pub struct Lines {
    pub lines: Vec<Line>,
    /// The `before` of the next page, if there is one. A page may be empty and still have a next.
    pub next: Option<u64>,
}

/// One thing that happened.
#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Line {
    /// Its entry in the journal. Several lines may share one.
    pub seq: u64,
    pub at: DateTime<Utc>,
    pub kind: LineKind,
    pub tone: Tone,
    /// A whole sentence, which names who did it.
    pub message: String,
    pub execution_id: Option<String>,
    /// In a list that is about several permits.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub permit_id: Option<String>,
    /// Of a record: each field with its earlier value, which is empty if the record is new.
    pub changes: Vec<FieldChange>,
}

/// An execution as it stood after one of its events.
#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Replay {
    /// Nothing may be done to it, so it has no actions.
    #[serde(flatten)]
    pub execution: ExecutionView,
    /// The number of that event, from 1.
    pub step: usize,
    /// As the journal has it.
    pub event: Value,
    /// What the execution was started with.
    pub input: Value,
    /// All of its events, the later ones too.
    pub steps: Vec<ReplayStep>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ReplayStep {
    pub step: usize,
    /// Its entry in the journal.
    pub seq: u64,
    pub at: DateTime<Utc>,
    pub message: String,
    /// It is one of those that `history` tells: a start, a verdict, a signature, an end.
    pub milestone: bool,
    pub task_id: Option<String>,
    pub evidence_id: Option<String>,
}
