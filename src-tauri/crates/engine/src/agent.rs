//! The contract of every agent: a brief goes in; requests or a result come out.

use std::collections::{BTreeMap, BTreeSet};

use chrono_tz::Tz;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use ts_rs::TS;

use crate::{
    AgentId, Answer, Authority, CapabilityId, Envelope, EvidenceId, Finding, Hash, Instant, Message, Phrase,
    TaskId,
};

/// All that an agent sees.
#[derive(Clone, Debug)]
pub struct Brief {
    pub task: TaskId,
    pub agent: AgentId,
    pub plan: String,
    pub subject: String,
    pub input: Value,
    /// What the parent task shared, cut down to the fields that this agent declares.
    pub context: Map<String, Value>,
    /// The check's clock, which is the same for all of its agents.
    pub now: Instant,
    pub zone: Tz,
    /// The capabilities that have a connection.
    pub connected: BTreeSet<CapabilityId>,
    pub readings: Vec<Reading>,
    /// The results of the tasks that this one waited for, by name, if the agent's contract lets it see them.
    pub results: BTreeMap<String, TaskResult>,
    /// The subtasks that the agent has already asked for, granted or not.
    pub delegated: BTreeSet<String>,
    /// The task has just been handed to this agent, which may refuse it.
    pub offered: bool,
    /// The sibling tasks that the agent's contract sends questions to, by name.
    pub peers: BTreeMap<String, (TaskId, AgentId)>,
    /// The answer to each of the agent's questions, by key, or why there is none.
    pub replies: BTreeMap<String, Result<Value, Phrase>>,
    /// A question from another agent. If there is one, the task is done and the agent only has to respond.
    pub question: Option<Message>,
    /// The envelope for the agent's next message, with all that the engine knows filled in.
    pub stationery: Envelope,
}

impl Brief {
    /// `earlier` is how many messages go before this one in the same step.
    pub fn question_to(
        &self,
        peer: &str,
        topic: &str,
        key: &str,
        body: Value,
        earlier: usize,
    ) -> Option<Message> {
        let (receiver, audience) = self.peers.get(peer)?.clone();
        let envelope = Envelope {
            topic: topic.to_owned(),
            receiver,
            audience,
            sequence: self.stationery.sequence + earlier,
            idempotency_key: key.to_owned(),
            body_hash: Hash::of_json(&body),
            correlation: key.to_owned(),
            ..self.stationery.clone()
        };
        Some(Message { envelope, body })
    }

    pub fn response(&self, body: Value) -> Message {
        Message { envelope: Envelope { body_hash: Hash::of_json(&body), ..self.stationery.clone() }, body }
    }
}

/// Evidence, cut down to the fields that the reader's contract declares.
#[derive(Clone, Debug)]
pub struct Reading {
    pub id: EvidenceId,
    pub capability: CapabilityId,
    pub args: Value,
    pub source: Option<String>,
    pub answer: Answer,
}

#[derive(Clone, Debug)]
pub enum Step {
    Ask(Vec<Request>),
    Done(TaskResult),
    Fail(String),
    /// Hands the task to an agent that the contract names, or to `person`.
    HandOff {
        to: AgentId,
        reason: String,
    },
    /// Refuses a task that has just been handed to this agent.
    Refuse(String),
}

#[derive(Clone, Debug)]
pub enum Request {
    Call { capability: CapabilityId, args: Value },
    Delegate(Box<Subtask>),
    Send(Box<Message>),
}

#[derive(Clone, Debug)]
pub struct Subtask {
    /// Unique among its siblings. Asking again under the same name finds the earlier task.
    pub name: String,
    /// A task type, a domain, a capability or a concept. The registry, not the asker, picks the agent.
    pub need: String,
    /// The names of the sibling tasks that this one waits for. They must have been asked for earlier.
    pub after: Vec<String>,
    pub input: Value,
    pub context: Map<String, Value>,
    pub authority: Authority,
    /// When the subtask's delegation expires. By default, when its parent's does.
    pub expires_at: Option<Instant>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum ResultStatus {
    Success,
    /// It ran out of time, and reports on what it had.
    Partial,
    #[default]
    Failed,
    /// Some finding is `UNKNOWN`.
    Uncertain,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TaskResult {
    pub status: ResultStatus,
    pub findings: Vec<Finding>,
    pub data: Map<String, Value>,
}
