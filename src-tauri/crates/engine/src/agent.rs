//! The contract of every agent: a brief goes in; requests or a result come out.

use std::collections::{BTreeMap, BTreeSet};

use chrono_tz::Tz;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use ts_rs::TS;

use crate::{AgentId, Answer, Authority, CapabilityId, EvidenceId, Finding, Instant, TaskId};

/// All that an agent sees.
#[derive(Clone, Debug)]
pub struct Brief {
    pub task: TaskId,
    pub agent: AgentId,
    pub plan: String,
    pub subject: String,
    /// The check's clock, which is the same for all of its agents.
    pub now: Instant,
    pub zone: Tz,
    pub readings: Vec<Reading>,
    /// Of the tasks that this one waited for, by name, if its contract lets it see them.
    pub results: BTreeMap<String, TaskResult>,
    /// The subtasks that it has already asked for, granted or not.
    pub delegated: BTreeSet<String>,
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
}

#[derive(Clone, Debug)]
pub enum Request {
    Call { capability: CapabilityId, args: Value },
    Delegate(Subtask),
}

#[derive(Clone, Debug)]
pub struct Subtask {
    /// Unique among its siblings. Asking again under the same name finds the earlier task.
    pub name: String,
    pub task_type: String,
    pub agent: AgentId,
    /// Names of siblings, asked for earlier, that it waits for.
    pub after: Vec<String>,
    pub authority: Authority,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum ResultStatus {
    Success,
    /// It ran out of time, and reports on what it had.
    Partial,
    Failed,
    /// Some finding is `UNKNOWN`.
    Uncertain,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TaskResult {
    pub status: ResultStatus,
    pub findings: Vec<Finding>,
    pub data: Map<String, Value>,
}
