//! What an execution knows of each task, call and message.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use ts_rs::TS;

use crate::{
    AgentId, Charge, Delegation, Evidence, EvidenceId, FoundBy, Instant, Message, MessageState, Query,
    TaskId, TaskResult, UserId,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum TaskStatus {
    Created,
    Running,
    Waiting,
    Completed,
    Failed,
    Cancelled,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TaskSpec {
    pub id: TaskId,
    pub parent: Option<TaskId>,
    pub agent: AgentId,
    pub agent_version: String,
    pub task_type: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub after: Vec<TaskId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub found_by: Option<FoundBy>,
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub input: Map<String, Value>,
    #[serde(
        default,
        rename = "sealed",
        deserialize_with = "crate::flaw::or_withheld",
        skip_serializing_if = "Map::is_empty"
    )]
    pub context: Map<String, Value>,
    pub delegation: Delegation,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Task {
    pub spec: TaskSpec,
    pub check: usize,
    pub created_at: Instant,
    /// How often the task has started again. A step from an earlier attempt changes nothing.
    pub attempt: usize,
    pub earlier_agents: Vec<AgentId>,
    pub handoffs: Vec<Handoff>,
    pub taken_over_by: Option<UserId>,
    pub revoked: bool,
    pub failure: Option<String>,
    pub spent: Charge,
    /// The numbers of the messages that the task has sent.
    pub sent: Vec<usize>,
    pub started_at: Option<Instant>,
    pub deadline: Option<Instant>,
    pub ended: Option<(TaskStatus, Instant)>,
    pub result: Option<TaskResult>,
    pub calls: Vec<EvidenceId>,
    pub children: Vec<TaskId>,
    /// The names of the subtasks that the task asked for and was denied.
    pub denied: BTreeSet<String>,
    pub timed_out: bool,
    /// Its calls go to fallback sources, where there are any.
    pub falls_back: bool,
    pub(super) responses_used: usize,
    pub(super) not_before: Option<Instant>,
    /// How many of the task's calls, questions and children are outstanding.
    pub(super) awaiting: usize,
}

impl Task {
    /// The latest handoff, if its receiver has neither taken nor refused it.
    pub fn offer(&self) -> Option<&Handoff> {
        self.handoffs
            .last()
            .filter(|handoff| !handoff.completed && handoff.refused.is_none() && self.ended.is_none())
    }

    pub fn awaits_person(&self) -> bool {
        self.offer().is_some_and(|handoff| handoff.to.as_str() == crate::PERSON)
    }

    pub fn status(&self) -> TaskStatus {
        match (self.ended, self.started_at) {
            (Some((status, _)), _) => status,
            (None, None) => TaskStatus::Created,
            (None, Some(_)) if self.awaiting > 0 || self.awaits_person() => TaskStatus::Waiting,
            (None, Some(_)) => TaskStatus::Running,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Caller {
    /// The engine, reading the plan's subject for the person.
    Subject,
    Task(TaskId),
    Mutation,
    ReadBack,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    pub id: EvidenceId,
    pub caller: Caller,
    pub query: Query,
    pub charge: Charge,
    pub started_at: Instant,
    pub evidence: Option<Evidence>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Handoff {
    pub from: AgentId,
    pub to: AgentId,
    pub reason: String,
    pub refused: Option<String>,
    pub completed: bool,
}

/// A message, and what became of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Letter {
    /// The sender as the engine knows it, whatever the envelope says.
    pub from: TaskId,
    pub message: Message,
    pub trail: Vec<(MessageState, Instant)>,
    pub dead: Option<String>,
    pub response: Option<usize>,
}
