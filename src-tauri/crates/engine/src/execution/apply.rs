//! The only place where an execution changes.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    Call, Caller, Check, Event, Execution, ExecutionState, Intent, Letter, Origin, Phase, Round, Task,
    TaskStatus,
};
use crate::{Charge, EvidenceId, Hash, Instant, Message, MessageState, TaskId};

impl Execution {
    pub(super) fn new(origin: Origin, at: Instant) -> Self {
        Self {
            spent: origin.asked.as_ref().map(|asked| asked.used).unwrap_or_default(),
            origin,
            started_at: at,
            updated_at: at,
            phase: Phase::Checking,
            checks: Vec::new(),
            tasks: BTreeMap::new(),
            calls: Vec::new(),
            letters: Vec::new(),
            questions: BTreeSet::new(),
            with_people: BTreeSet::new(),
            unrecorded: false,
            round: None,
            voided: None,
            rejection: None,
            settlement: None,
            signers: Vec::new(),
            labels: BTreeMap::new(),
            rounds_opened: 0,
            locks: None,
            intent: None,
            requests: BTreeSet::new(),
            unanswered: BTreeSet::new(),
            live: BTreeSet::new(),
        }
    }

    /// None unless the events begin with the execution's start.
    pub fn replay<'a>(events: impl IntoIterator<Item = (Instant, &'a Event)>) -> Option<Self> {
        let mut events = events.into_iter();
        let (at, Event::ExecutionStarted(origin)) = events.next()? else { return None };
        let mut execution = Self::new(origin.clone(), at);
        events.for_each(|(at, event)| execution.apply(at, event));
        Some(execution)
    }

    pub fn apply(&mut self, at: Instant, event: &Event) {
        self.updated_at = at;
        if let Some(signed) = event.signed()
            && !self.signers.contains(signed.user())
        {
            self.signers.push(signed.user().clone());
        }
        match event {
            Event::Labelled { labels } => self.labels = labels.clone(),
            Event::ExecutionStarted(_) | Event::AgentConsensusReached(_) => {}
            Event::CheckStarted { on_behalf_of, evaluator } => {
                self.phase = Phase::Checking;
                self.checks.push(Check {
                    number: self.checks.len() + 1,
                    started_at: at,
                    on_behalf_of: on_behalf_of.clone(),
                    evaluator: *evaluator,
                    tasks: Vec::new(),
                    calls: Vec::new(),
                    incidents: Vec::new(),
                    agents: BTreeSet::new(),
                    capabilities: BTreeSet::new(),
                    records: BTreeSet::new(),
                    denials: 0,
                    letters: 0,
                    conclusion: None,
                });
            }
            Event::AgentTaskCreated(spec) => {
                self.change(spec.parent.as_ref(), |parent| {
                    parent.children.push(spec.id.clone());
                    parent.awaiting += 1;
                });
                self.checks.last_mut().into_iter().for_each(|check| {
                    check.tasks.push(spec.id.clone());
                    check.agents.insert(spec.agent.clone());
                });
                self.live.insert(spec.id.clone());
                let task = Task {
                    spec: spec.clone(),
                    check: self.checks.len(),
                    created_at: at,
                    attempt: 0,
                    earlier_agents: Vec::new(),
                    handoffs: Vec::new(),
                    taken_over_by: None,
                    revoked: false,
                    failure: None,
                    spent: Charge::default(),
                    sent: Vec::new(),
                    started_at: None,
                    deadline: None,
                    ended: None,
                    result: None,
                    calls: Vec::new(),
                    children: Vec::new(),
                    denied: BTreeSet::new(),
                    timed_out: false,
                    falls_back: false,
                    responses_used: 0,
                    not_before: None,
                    awaiting: 0,
                };
                self.tasks.insert(spec.id.clone(), task);
            }
            Event::AgentDelegationDenied { task, name, .. } => {
                self.checks.last_mut().into_iter().for_each(|check| check.denials += 1);
                self.change(Some(task), |task| _ = task.denied.insert(name.clone()));
            }
            Event::AgentTaskStarted { task, deadline } => self.change(Some(task), |task| {
                task.started_at = Some(at);
                task.deadline = Some(*deadline);
            }),
            Event::AgentTaskTimedOut { task } => self.change(Some(task), |task| task.timed_out = true),
            Event::AgentTaskCompleted { task, sealed } => {
                self.change(Some(task), |task| task.result = Some(sealed.clone()));
                self.end_task(task, TaskStatus::Completed, at);
            }
            Event::AgentTaskFailed { task, reason } => {
                self.change(Some(task), |task| task.failure = Some(reason.clone()));
                self.end_task(task, TaskStatus::Failed, at);
            }
            Event::AgentMessageSent { from, sealed, dead } => self.post(at, from, sealed, dead.as_ref()),
            Event::AgentMessageDied { number, why } => self.close_question(at, *number, Err(why)),
            Event::AgentHandoffRequested { task, handoff } => {
                self.change_hands(task, |task| task.handoffs.push(handoff.clone()))
            }
            Event::AgentHandoffRefused { task, why } => self.change_hands(task, |task| {
                task.handoffs.last_mut().into_iter().for_each(|last| last.refused = Some(why.clone()))
            }),
            Event::AgentHandoffCompleted { task } => self.change_hands(task, |task| {
                task.handoffs.last_mut().into_iter().for_each(|last| last.completed = true)
            }),
            Event::TaskTakenOver { task, by, request } => {
                self.change(Some(task), |task| task.taken_over_by = Some(by.clone()));
                self.requests.insert(request.clone());
            }
            Event::DelegationRevoked { task, request, .. } => {
                let below = |id: &TaskId| {
                    id == task
                        || id.as_str().strip_prefix(task.as_str()).is_some_and(|rest| rest.starts_with('/'))
                };
                self.tasks
                    .values_mut()
                    .filter(|each| below(&each.spec.id))
                    .for_each(|each| each.revoked = true);
                self.requests.insert(request.clone());
            }
            Event::AgentTaskCancelled { task } => self.end_task(task, TaskStatus::Cancelled, at),
            Event::IncidentRaised(incident) => {
                self.checks.last_mut().into_iter().for_each(|check| check.incidents.push(incident.clone()))
            }
            Event::AgentTaskRestarted { spec, falls_back, responses_used, not_before } => {
                let Some(task) = self.tasks.get_mut(&spec.id) else { return };
                task.calls
                    .retain(|id| task.spec.agent == spec.agent && self.calls[id.0 - 1].doubt().is_none());
                task.earlier_agents.extend((task.spec.agent != spec.agent).then(|| task.spec.agent.clone()));
                task.attempt += 1;
                (task.spec, task.falls_back, task.responses_used) =
                    (spec.clone(), *falls_back, *responses_used);
                (task.started_at, task.deadline, task.timed_out, task.not_before) =
                    (None, None, false, Some(*not_before));
            }
            Event::CapabilityRequested { caller, query, charge } => {
                self.spent = self.spent.plus(*charge);
                let id = EvidenceId(self.calls.len() + 1);
                self.calls.push(Call {
                    id,
                    caller: caller.clone(),
                    query: query.clone(),
                    charge: *charge,
                    started_at: at,
                    evidence: None,
                });
                self.unanswered.insert(id);
                match caller {
                    Caller::Subject | Caller::Task(_) => {
                        self.checks.last_mut().into_iter().for_each(|check| {
                            check.calls.push(id);
                            check.capabilities.insert(query.capability.clone());
                            check.records.extend(query.args["id"].as_str().map(str::to_owned));
                        })
                    }
                    Caller::Mutation | Caller::ReadBack => self.phase = Phase::Releasing,
                }
                match caller {
                    Caller::Task(task) => self.change(Some(task), |task| {
                        task.calls.push(id);
                        task.spent = task.spent.plus(*charge);
                        task.awaiting += 1;
                    }),
                    Caller::Mutation => self.intent.iter_mut().for_each(|intent| intent.attempts.push(id)),
                    Caller::Subject | Caller::ReadBack => {}
                }
            }
            Event::EvidenceRecorded { id, evidence } => {
                if self.unanswered.remove(id) {
                    let call = &mut self.calls[id.0 - 1];
                    call.evidence = Some(evidence.clone());
                    let (reserved, used) = (call.charge, evidence.used.unwrap_or(call.charge));
                    (call.charge, self.spent) = (used, self.spent.minus(reserved).plus(used));
                    if let Caller::Task(task) = call.caller.clone() {
                        self.change(Some(&task), |task| {
                            (task.awaiting, task.spent) =
                                (task.awaiting - 1, task.spent.minus(reserved).plus(used))
                        });
                    }
                }
            }
            Event::CheckConcluded(conclusion) => {
                self.checks
                    .last_mut()
                    .into_iter()
                    .for_each(|check| check.conclusion = Some((**conclusion).clone()));
            }
            Event::AgentConflictDetected { round, binding, until }
            | Event::IncidentReviewOpened { round, binding, until } => {
                self.open(Phase::Review, *round, *binding, *until)
            }
            Event::RoundOpened { round, binding, until } => {
                self.open(Phase::Approval, *round, *binding, *until)
            }
            Event::ConflictResolved { signed, request } => {
                self.round.iter_mut().for_each(|round| round.resolution = Some(signed.clone()));
                self.requests.insert(request.clone());
            }
            Event::VoteCast { signed, request } => {
                self.round.iter_mut().for_each(|round| round.votes.push(signed.clone()));
                self.requests.insert(request.clone());
            }
            Event::Rejected { signed, request } => {
                self.rejection = Some(signed.clone());
                self.requests.insert(request.clone());
            }
            Event::CancelRequested { request, .. } => _ = self.requests.insert(request.clone()),
            Event::RetryOrdered { request, .. } => {
                self.round = None;
                self.requests.insert(request.clone());
            }
            Event::ReadBackRequested { by, request } => {
                if let Some(intent) = &mut self.intent {
                    (intent.stopped, intent.read_again, intent.reader) = (true, true, by.clone());
                }
                self.requests.insert(request.clone());
            }
            Event::Settled { signed, request } => {
                self.settlement = Some(signed.clone());
                self.requests.insert(request.clone());
            }
            Event::VotesVoided { why } => {
                self.voided = self.round.take().map(|round| (round, why.clone()));
                self.locks = None;
                self.intent = None;
            }
            Event::LocksWanted => {
                self.phase = Phase::Locking;
                self.locks = None;
            }
            Event::LocksTaken(keys) => self.locks = Some(keys.clone()),
            Event::MutationIntended { key } => {
                self.intent = Some(Intent {
                    key: key.clone(),
                    attempts: Vec::new(),
                    stopped: false,
                    read_again: false,
                    reader: None,
                })
            }
            Event::SendingStopped { .. } => self.intent.iter_mut().for_each(|intent| intent.stopped = true),
            Event::ExecutionEnded(ending) => {
                self.phase = Phase::Ended(ending.clone());
                if ending.state != ExecutionState::Unverified {
                    self.locks = None;
                }
            }
        }
    }

    fn change(&mut self, task: Option<&TaskId>, change: impl FnOnce(&mut Task)) {
        if let Some(task) = task.and_then(|id| self.tasks.get_mut(id)) {
            change(task);
        }
    }

    /// Changes a task's handoffs. A person who is handed the task has until the delegation expires, not the
    /// few seconds that the agent had.
    fn change_hands(&mut self, id: &TaskId, change: impl FnOnce(&mut Task)) {
        let Some(task) = self.tasks.get_mut(id) else { return };
        change(task);
        self.with_people.remove(id);
        if task.awaits_person() {
            task.deadline = Some(task.spec.delegation.expires_at);
            self.with_people.insert(id.clone());
        }
    }

    fn post(&mut self, at: Instant, from: &TaskId, message: &Message, dead: Option<&String>) {
        let (number, answers) =
            (self.letters.len() + 1, message.envelope.causation.filter(|_| dead.is_none()));
        let next = dead.map(|_| MessageState::Dead).or(answers.map(|_| MessageState::Delivered));
        let trail = [MessageState::Sent].into_iter().chain(next).map(|state| (state, at)).collect();
        self.letters.push(Letter {
            from: from.clone(),
            message: message.clone(),
            trail,
            dead: dead.cloned(),
            response: None,
        });
        self.checks.last_mut().into_iter().for_each(|check| check.letters += 1);
        self.questions.extend(next.is_none().then_some(number));
        self.change(Some(from), |task| {
            task.sent.push(number);
            task.awaiting += usize::from(next.is_none());
        });
        answers.into_iter().for_each(|question| self.close_question(at, question, Ok(number)));
    }

    /// Closes a question. `outcome` is the number of its response, or why it is dead.
    fn close_question(&mut self, at: Instant, number: usize, outcome: Result<usize, &String>) {
        if self.questions.remove(&number) {
            let letter = &mut self.letters[number - 1];
            let states: &[_] = if outcome.is_ok() {
                &[MessageState::Delivered, MessageState::Answered]
            } else {
                &[MessageState::Dead]
            };
            letter.trail.extend(states.iter().map(|state| (*state, at)));
            (letter.response, letter.dead) = (outcome.ok(), outcome.err().cloned());
            let from = letter.from.clone();
            self.change(Some(&from), |task| task.awaiting -= 1);
        }
    }

    fn end_task(&mut self, id: &TaskId, status: TaskStatus, at: Instant) {
        if self.live.remove(id) {
            self.with_people.remove(id);
            self.change(Some(id), |task| task.ended = Some((status, at)));
            let parent = self.tasks[id].spec.parent.clone();
            self.change(parent.as_ref(), |parent| parent.awaiting -= 1);
        }
    }

    fn open(&mut self, phase: Phase, number: usize, binding: Hash, until: Instant) {
        let resolution = self.round.take().and_then(|review| review.resolution);
        self.round =
            Some(Round { number, check: self.checks.len(), binding, until, resolution, votes: Vec::new() });
        (self.phase, self.rounds_opened) = (phase, number);
    }
}
