//! What agents say to each other. A message is content: nothing in one grants anything.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::{AgentId, ExecutionId, Hash, Instant, TaskId, TenantId};

/// The first four are the starts and ends of tasks, which the engine makes. Agents send only the last two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum MessageKind {
    Request,
    Result,
    #[default]
    Error,
    Cancel,
    Question,
    Response,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum MessageState {
    Sent,
    Delivered,
    Answered,
    Dead,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Message {
    pub envelope: Envelope,
    pub body: Value,
}

/// A message's header, as its sender wrote it. The engine checks every field against what it knows itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Envelope {
    pub version: u32,
    pub kind: MessageKind,
    pub topic: String,
    pub tenant: TenantId,
    pub execution: ExecutionId,
    pub sender: TaskId,
    pub receiver: TaskId,
    /// The receiver's agent.
    pub audience: AgentId,
    /// The message's number among those of its sender, from 1.
    pub sequence: usize,
    pub expires_at: Instant,
    pub idempotency_key: String,
    pub body_hash: Hash,
    /// A hash of the execution, the check and the bundle, so that the message cannot be replayed in another.
    pub context_hash: Hash,
    /// The key of the question that began the exchange.
    pub correlation: String,
    /// The number of the message that it answers.
    pub causation: Option<usize>,
}

impl Envelope {
    pub const VERSION: u32 = 1;
}
