//! What the journal records of an execution. A field called `sealed` is kept beside the chain.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Agreement, Caller, Conclusion, Ending, Handoff, Incident, LockKeys, Origin, TaskSpec};
use crate::{
    Charge, Evidence, EvidenceId, Hash, Instant, Meaning, Message, Phrase, Query, Signed, TaskId, TaskResult,
    UserId,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all_fields = "camelCase")]
pub enum Event {
    ExecutionStarted(Origin),
    CheckStarted {
        on_behalf_of: UserId,
        evaluator: u32,
    },
    /// The labels that the execution can be searched by. The plan works them out from the subject.
    Labelled {
        /// Sealed, since a title may name someone who is later erased. Format 1 did not seal them.
        #[serde(rename = "sealed", alias = "labels", deserialize_with = "crate::flaw::or_withheld")]
        labels: BTreeMap<String, Vec<String>>,
    },
    AgentTaskCreated(TaskSpec),
    AgentDelegationDenied {
        task: TaskId,
        name: String,
        why: String,
    },
    AgentTaskStarted {
        task: TaskId,
        deadline: Instant,
    },
    AgentTaskTimedOut {
        task: TaskId,
    },
    AgentTaskCompleted {
        task: TaskId,
        #[serde(deserialize_with = "crate::flaw::or_withheld")]
        sealed: TaskResult,
    },
    AgentTaskFailed {
        task: TaskId,
        reason: String,
    },
    AgentTaskCancelled {
        task: TaskId,
    },
    /// Messages are numbered in the order of these events. `dead` says why one was not accepted.
    AgentMessageSent {
        from: TaskId,
        #[serde(deserialize_with = "crate::flaw::or_withheld")]
        sealed: Box<Message>,
        dead: Option<String>,
    },
    AgentMessageDied {
        number: usize,
        why: String,
    },
    AgentHandoffRequested {
        task: TaskId,
        handoff: Handoff,
    },
    AgentHandoffRefused {
        task: TaskId,
        why: String,
    },
    AgentHandoffCompleted {
        task: TaskId,
    },
    TaskTakenOver {
        task: TaskId,
        by: UserId,
        request: String,
    },
    DelegationRevoked {
        task: TaskId,
        by: UserId,
        request: String,
    },
    AgentConsensusReached(Agreement),
    IncidentRaised(Incident),
    /// The task keeps the answers that it has, unless it goes to another agent.
    AgentTaskRestarted {
        spec: TaskSpec,
        falls_back: bool,
        responses_used: usize,
        not_before: Instant,
    },
    /// Calls are numbered in the order of these events.
    CapabilityRequested {
        caller: Caller,
        query: Query,
        #[serde(default, skip_serializing_if = "Charge::is_free")]
        charge: Charge,
    },
    EvidenceRecorded {
        id: EvidenceId,
        evidence: Evidence,
    },
    CheckConcluded(Box<Conclusion>),
    AgentConflictDetected {
        round: usize,
        binding: Hash,
        until: Instant,
    },
    ConflictResolved {
        signed: Signed,
        request: String,
    },
    IncidentReviewOpened {
        round: usize,
        binding: Hash,
        until: Instant,
    },
    RetryOrdered {
        signed: Signed,
        request: String,
    },
    RoundOpened {
        round: usize,
        binding: Hash,
        until: Instant,
    },
    VoteCast {
        signed: Signed,
        request: String,
    },
    Rejected {
        signed: Signed,
        request: String,
    },
    CancelRequested {
        by: UserId,
        request: String,
    },
    VotesVoided {
        why: Phrase,
    },
    /// The execution gives up any locks that it held, and waits to take those that it now needs.
    LocksWanted,
    LocksTaken(LockKeys),
    MutationIntended {
        key: String,
    },
    SendingStopped {
        reason: String,
    },
    /// `by` is none when `resume` asks.
    ReadBackRequested {
        by: Option<UserId>,
        request: String,
    },
    Settled {
        signed: Signed,
        request: String,
    },
    ExecutionEnded(Ending),
}

impl Event {
    /// The task that the event is about.
    pub fn task(&self) -> Option<&TaskId> {
        match self {
            Self::AgentTaskCreated(spec) | Self::AgentTaskRestarted { spec, .. } => Some(&spec.id),
            Self::IncidentRaised(Incident { task, .. })
            | Self::AgentDelegationDenied { task, .. }
            | Self::AgentTaskStarted { task, .. }
            | Self::AgentTaskTimedOut { task }
            | Self::AgentTaskCompleted { task, .. }
            | Self::AgentTaskFailed { task, .. }
            | Self::AgentTaskCancelled { task }
            | Self::AgentMessageSent { from: task, .. }
            | Self::AgentHandoffRequested { task, .. }
            | Self::AgentHandoffRefused { task, .. }
            | Self::AgentHandoffCompleted { task }
            | Self::TaskTakenOver { task, .. }
            | Self::DelegationRevoked { task, .. } => Some(task),
            _ => None,
        }
    }

    /// The meaning that the event's signature must have.
    pub fn meaning(&self) -> Option<Meaning> {
        match self {
            Self::VoteCast { .. } => Some(Meaning::Approve),
            Self::Rejected { .. } => Some(Meaning::Reject),
            other => other.signed().map(|_| Meaning::Resolve),
        }
    }

    pub fn signed(&self) -> Option<&Signed> {
        match self {
            Self::ConflictResolved { signed, .. }
            | Self::RetryOrdered { signed, .. }
            | Self::Settled { signed, .. }
            | Self::VoteCast { signed, .. }
            | Self::Rejected { signed, .. } => Some(signed),
            _ => None,
        }
    }
}
