//! What an execution's events add up to.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::{Agreement, Call, Caller, Letter, Origin, Reply, Task};
use crate::bundle::OnFailure;
use crate::{
    AgentId, CapabilityId, Charge, Decision, EvidenceId, Finding, Hash, Instant, Phrase, Risk, Signed,
    TaskId, UserId,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum ExecutionState {
    Running,
    WaitingReview,
    WaitingApproval,
    Completed,
    Blocked,
    Rejected,
    Expired,
    Cancelled,
    Failed,
    Unverified,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Execution {
    pub origin: Origin,
    pub started_at: Instant,
    pub updated_at: Instant,
    pub phase: Phase,
    pub checks: Vec<Check>,
    pub tasks: BTreeMap<TaskId, Task>,
    pub calls: Vec<Call>,
    pub letters: Vec<Letter>,
    pub spent: Charge,
    pub round: Option<Round>,
    /// The latest round whose votes were voided, and why.
    pub voided: Option<(Round, Phrase)>,
    pub rejection: Option<Signed>,
    pub settlement: Option<Signed>,
    /// Everyone who has signed, in any meaning, whether or not it still counts.
    pub signers: Vec<UserId>,
    pub labels: BTreeMap<String, Vec<String>>,
    pub rounds_opened: usize,
    pub locks: Option<LockKeys>,
    pub intent: Option<Intent>,
    /// The ids of the requests that the execution has acted on, so that a repeat does nothing.
    pub requests: BTreeSet<String>,
    pub(super) unanswered: BTreeSet<EvidenceId>,
    pub(super) live: BTreeSet<TaskId>,
    /// The numbers of the questions that wait for a response.
    pub(super) questions: BTreeSet<usize>,
    pub(super) with_people: BTreeSet<TaskId>,
    /// A preview, or a past check that is decided again.
    pub(super) unrecorded: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Phase {
    Checking,
    Review,
    Approval,
    Locking,
    Releasing,
    Ended(Ending),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ending {
    pub state: ExecutionState,
    pub reason: Option<String>,
    /// Arguments for the sentence that explains the reason.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub about: BTreeMap<String, Value>,
}

impl Ending {
    pub(super) fn plain(state: ExecutionState) -> Self {
        Self { state, reason: None, about: BTreeMap::new() }
    }

    pub(super) fn because(state: ExecutionState, reason: &str) -> Self {
        Self { reason: Some(reason.to_owned()), ..Self::plain(state) }
    }

    pub(super) fn with(mut self, name: &str, value: impl Serialize) -> Self {
        self.about.insert(name.to_owned(), serde_json::json!(value));
        self
    }
}

/// One run of the plan's tasks. Each revalidation is another.
#[derive(Clone, Debug, PartialEq)]
pub struct Check {
    pub number: usize,
    /// The time that the check's rules see as `now`.
    pub started_at: Instant,
    pub on_behalf_of: UserId,
    pub evaluator: u32,
    /// In the order of their creation; the root is first.
    pub tasks: Vec<TaskId>,
    /// The read of the subject is first.
    pub calls: Vec<EvidenceId>,
    pub incidents: Vec<Incident>,
    /// The agents that the check has used. This and the next four fields count against the plan's limits.
    pub(super) agents: BTreeSet<AgentId>,
    pub(super) capabilities: BTreeSet<CapabilityId>,
    pub(super) records: BTreeSet<String>,
    pub(super) denials: usize,
    pub(super) letters: usize,
    pub conclusion: Option<Conclusion>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Incident {
    pub task: TaskId,
    pub why: Phrase,
    pub response: OnFailure,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Conclusion {
    /// None if the plan answers a question.
    pub decision: Option<Decision>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub answer: Option<Reply>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub consensus: Vec<Agreement>,
    pub risk: Option<Risk>,
    pub validated: bool,
    pub trusted: bool,
    /// The engine's own findings, beside the agents'.
    #[serde(rename = "sealed", deserialize_with = "crate::flaw::or_withheld")]
    pub findings: Vec<Finding>,
    /// Of a check that follows the release. A release's is among its terms.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub conflict: Option<Dispute>,
    /// Present only if the check found the subject ready.
    pub terms: Option<Terms>,
}

/// What a ready check proposes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Terms {
    /// The hash of the subject's whole content.
    pub content: Hash,
    /// The hash of `records`. None under an outdated bundle, whose votes bound none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bound: Option<Hash>,
    /// The other records that a vote binds.
    #[serde(
        default,
        rename = "sealed",
        deserialize_with = "crate::flaw::or_withheld",
        skip_serializing_if = "BTreeMap::is_empty"
    )]
    pub records: BTreeMap<String, Vec<Value>>,
    pub facts: Value,
    pub args: Value,
    pub locks: LockKeys,
    /// The fewest signers that would do. Who they are can make it more.
    pub approvals: usize,
    /// By capacity: the employee ids of which one must be a signer's.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub capacities: BTreeMap<String, BTreeSet<String>>,
    pub endorsed_by: BTreeSet<AgentId>,
    pub round_minutes: u32,
    pub conflict: Option<Dispute>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dispute {
    pub rule: String,
    /// The other conflicts that hold too.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub also: Vec<String>,
    pub claims: Vec<Assertion>,
}

impl Dispute {
    pub fn rules(&self) -> impl Iterator<Item = &String> {
        [&self.rule].into_iter().chain(&self.also)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Assertion {
    pub task: TaskId,
    pub says: Phrase,
    pub evidence: Vec<EvidenceId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LockKeys {
    pub holds: BTreeSet<String>,
    pub avoids: BTreeSet<String>,
}

impl LockKeys {
    pub fn clashes_with(&self, other: &Self) -> bool {
        !self.holds.is_disjoint(&other.avoids) || !other.holds.is_disjoint(&self.avoids)
    }
}

/// A review, or a round of votes. The two share a number when one leads to the other.
#[derive(Clone, Debug, PartialEq)]
pub struct Round {
    pub number: usize,
    /// The number of the check that the round was opened on.
    pub check: usize,
    pub binding: Hash,
    pub until: Instant,
    pub resolution: Option<Signed>,
    pub votes: Vec<Signed>,
}

/// The recorded intent to mutate.
#[derive(Clone, Debug, PartialEq)]
pub struct Intent {
    /// The idempotency key, which is the same for every attempt.
    pub key: String,
    pub attempts: Vec<EvidenceId>,
    /// Nothing more will be sent, though an attempt is in doubt.
    pub stopped: bool,
    /// The mutation was unverified, and has been read back again.
    pub read_again: bool,
    /// On whose behalf the mutation is read back, if not the last voter's.
    pub reader: Option<UserId>,
}

impl Incident {
    pub fn is_of_disabled_agent(&self) -> bool {
        self.why.args.get("reason").is_some_and(|reason| reason == "DISABLED")
    }
}

impl Execution {
    /// The agent that an incident befell, which is not the one that then stood in for it.
    pub fn agent_of(&self, incident: &Incident) -> Option<&crate::AgentId> {
        let task = self.tasks.get(&incident.task)?;
        let replaced = task.earlier_agents.iter().find(|it| task.handoffs.iter().all(|own| own.from != **it));
        Some(
            replaced
                .filter(|_| incident.response == crate::bundle::OnFailure::Fallback)
                .unwrap_or(&task.spec.agent),
        )
    }

    pub fn state(&self) -> ExecutionState {
        match &self.phase {
            Phase::Checking if !self.with_people.is_empty() => ExecutionState::WaitingReview,
            Phase::Checking | Phase::Locking | Phase::Releasing => ExecutionState::Running,
            Phase::Review => ExecutionState::WaitingReview,
            Phase::Approval => ExecutionState::WaitingApproval,
            Phase::Ended(ending) => ending.state,
        }
    }

    pub fn ending(&self) -> Option<&Ending> {
        match &self.phase {
            Phase::Ended(ending) => Some(ending),
            _ => None,
        }
    }

    /// Whether the execution must stay in memory: it has not ended, or it still holds its locks.
    pub fn is_live(&self) -> bool {
        self.ending().is_none() || self.locks.is_some()
    }

    pub fn call(&self, id: EvidenceId) -> Option<&Call> {
        self.calls.get(id.0.checked_sub(1)?)
    }

    /// The task that made the call, unless the engine did.
    pub fn task_of(&self, call: &Call) -> Option<&Task> {
        match &call.caller {
            Caller::Task(id) => self.tasks.get(id),
            _ => None,
        }
    }

    pub fn check(&self, number: usize) -> Option<&Check> {
        self.checks.get(number.checked_sub(1)?)
    }

    /// The latest check that reached a conclusion.
    pub fn concluded(&self) -> Option<(&Check, &Conclusion)> {
        self.checks.iter().rev().find_map(|check| Some((check, check.conclusion.as_ref()?)))
    }

    /// The terms that the open round was offered.
    pub fn terms(&self) -> Option<&Terms> {
        self.check(self.round.as_ref()?.check)?.conclusion.as_ref()?.terms.as_ref()
    }

    pub fn tasks_of<'a>(&'a self, check: &'a Check) -> impl Iterator<Item = &'a Task> {
        check.tasks.iter().filter_map(|id| self.tasks.get(id))
    }

    pub fn calls_of<'a>(&'a self, check: &'a Check) -> impl Iterator<Item = &'a Call> {
        check.calls.iter().filter_map(|id| self.call(*id))
    }

    /// The subject as this check read it.
    pub fn subject_of<'a>(&'a self, check: &'a Check) -> Option<&'a Value> {
        self.calls_of(check).next()?.evidence.as_ref()?.answer.data()
    }

    pub fn voters(&self) -> impl Iterator<Item = &UserId> {
        self.round.iter().flat_map(|round| &round.votes).map(Signed::user)
    }
}
