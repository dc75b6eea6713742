//! How an execution's agents worked together, and what a question came to.

use chrono::{DateTime, Utc};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::{ExecutionState, FoundBy, MessageKind, MessageState, Tone, Verdict};

/// What was asked, and how it was understood.
#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RequestView {
    pub plan: String,
    /// The plan with its input, in words.
    pub understood: String,
    /// It only reads and answers: it has no permit, decision or signatures.
    pub question: bool,
    /// The person's own words, if they used the ask box.
    pub text: Option<String>,
    pub found_by: Option<FoundBy>,
    /// The execution whose agent started this one.
    pub started_from: Option<String>,
}

/// Of a question that has been answered. The sentence is the execution's `summary`.
#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct AnswerView {
    /// `PASS` is yes, `FAIL` no.
    pub verdict: Verdict,
    pub of: RowsOf,
    /// Those for which the answer is yes come first.
    pub rows: Vec<AnswerRow>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum RowsOf {
    People,
    Permits,
    /// What is held against one permit, each with its finding's verdict.
    Problems,
}

/// An answer from the records as they stand. It is in no journal, and authorises nothing.
#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct LookedUp {
    pub request: RequestView,
    /// `COMPLETED`, as a question that the agents answered is.
    pub state: ExecutionState,
    pub headline: String,
    pub summary: String,
    pub tone: Tone,
    pub answer: AnswerView,
    /// The one permit that it is about.
    pub permit_id: Option<String>,
    pub at: DateTime<Utc>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct AnswerRow {
    pub subject: String,
    pub name: Option<String>,
    pub verdict: Verdict,
    /// Whether that needs attention: a yes to "has it expired?" does.
    pub tone: Tone,
    /// What is wrong, or else what holds.
    pub message: String,
}

/// What an agent put on the screen or published, through a capability. It is no finding.
#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Notice {
    pub agent_name: String,
    pub message: String,
    pub evidence_id: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct MessageView {
    pub message_id: String,
    pub kind: MessageKind,
    /// The task's type, or the question's topic.
    pub topic: String,
    /// Agents' names.
    pub from: String,
    pub to: String,
    /// The sender's.
    pub task_id: String,
    pub correlation_id: String,
    pub causation_id: Option<String>,
    /// Oldest first. The last is its state now.
    pub trail: Vec<MessageStep>,
    /// Why it is a dead letter.
    pub problem: Option<String>,
    /// As recorded. Null for the messages that only start and end tasks.
    pub envelope: Value,
    pub body: Value,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
pub struct MessageStep {
    pub state: MessageState,
    pub at: DateTime<Utc>,
}

/// One budget for the whole tree. Money is in millionths of the site's currency.
#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct BudgetView {
    pub cost_micros: u64,
    pub max_cost_micros: u64,
    pub llm_calls: u64,
    pub max_llm_calls: u64,
    pub input_tokens: u64,
    pub output_tokens: u64,
}

/// Agents' agreement on some classification. It never releases anything.
#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
pub struct ConsensusView {
    pub id: String,
    pub message: String,
}
