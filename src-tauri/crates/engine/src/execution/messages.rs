//! Questions and responses between the tasks of one check.
//!
//! | State     | On                                                      | Goes to   |
//! |-----------|---------------------------------------------------------|-----------|
//! | SENT      | its envelope or body is at fault                        | DEAD      |
//! | SENT      | it is a response                                        | DELIVERED |
//! | SENT      | its receiver has reported, and responds                 | ANSWERED  |
//! | SENT      | it expires, its sender stops, or its receiver fails     | DEAD      |

use std::collections::BTreeSet;

use serde_json::Value;

use super::decide::Turn;
use super::requests::{LONGEST_PAYLOAD_BYTES, Limit, size_bytes};
use super::{Ending, Event, Execution, ExecutionState, Letter, Task};
use crate::{Envelope, Hash, Message, MessageKind, Request, Step, TaskId};

const LONGEST_QUEUE: usize = 16;

impl Execution {
    /// The message with that number. Messages are numbered from 1.
    pub fn letter(&self, number: usize) -> Option<&Letter> {
        self.letters.get(number.checked_sub(1)?)
    }

    pub(super) fn open_questions(&self) -> impl Iterator<Item = (usize, &Letter)> {
        self.questions.iter().filter_map(|number| Some((*number, self.letter(*number)?)))
    }

    /// The envelope that a task's next message must have, apart from what its sender chooses.
    pub(super) fn stationery(&self, task: &Task, answering: Option<usize>) -> Envelope {
        let question = answering.and_then(|number| self.letter(number));
        let asked = question.map(|letter| &letter.message.envelope);
        let receiver = question.and_then(|letter| self.tasks.get(&letter.from)).unwrap_or(task);
        Envelope {
            version: Envelope::VERSION,
            kind: if question.is_some() { MessageKind::Response } else { MessageKind::Question },
            topic: asked.map(|asked| asked.topic.clone()).unwrap_or_default(),
            tenant: self.origin.tenant.clone(),
            execution: self.origin.id.clone(),
            sender: task.spec.id.clone(),
            receiver: receiver.spec.id.clone(),
            audience: receiver.spec.agent.clone(),
            sequence: task.sent.len() + 1,
            expires_at: asked.map(|asked| asked.expires_at).or(task.deadline).unwrap_or(self.updated_at),
            idempotency_key: answering.map(|number| format!("response-{number}")).unwrap_or_default(),
            body_hash: Hash::default(),
            context_hash: self.context_hash(),
            correlation: asked.map(|asked| asked.correlation.clone()).unwrap_or_default(),
            causation: answering,
        }
    }

    /// Whether one task cannot end before another has.
    fn waits_for(&self, waiter: &TaskId, wanted: &TaskId) -> bool {
        let (mut seen, mut queue) = (BTreeSet::new(), vec![waiter]);
        while let Some(id) = queue.pop() {
            if let (true, Some(task)) =
                (seen.insert(id), self.tasks.get(id).filter(|task| task.ended.is_none()))
            {
                let asked = self
                    .open_questions()
                    .filter(|(_, letter)| letter.from == *id)
                    .map(|(_, letter)| &letter.message.envelope.receiver);
                queue.extend(task.spec.after.iter().chain(&task.children).chain(asked));
            }
        }
        seen.contains(wanted)
    }
}

impl Turn<'_> {
    /// `from` is the task that the host was running, whatever the envelope says.
    pub(super) fn send_message(
        &mut self,
        from: &TaskId,
        mut message: Message,
        answering: Option<usize>,
    ) -> Result<(), Limit> {
        if self.it.checks.last().is_none_or(|check| check.letters >= self.plan.limits.max_messages) {
            return Err("TOO_MANY_MESSAGES");
        }
        let task = &self.it.tasks[from];
        let fault = self.fault(task, &message, answering).err();
        match fault {
            Some("TOO_LARGE") => {
                message = Message { envelope: self.it.stationery(task, answering), body: Value::Null }
            }
            // A faulty message's body may hold what no contract declared, so it is not stored.
            Some(_) => message.body = Value::Null,
            None => {}
        }
        self.emit(Event::AgentMessageSent {
            from: from.clone(),
            sealed: Box::new(message),
            dead: fault.map(str::to_owned),
        });
        Ok(())
    }

    fn fault(&self, sender: &Task, message: &Message, answering: Option<usize>) -> Result<(), &'static str> {
        let require = |holds: bool, fault| if holds { Ok(()) } else { Err(fault) };
        let (it, bundle, given, due) =
            (&*self.it, self.world.bundle, &message.envelope, self.it.stationery(sender, answering));
        require(size_bytes(message) <= LONGEST_PAYLOAD_BYTES, "TOO_LARGE")?;
        require(given.version == due.version, "UNKNOWN_VERSION")?;
        require(given.tenant == due.tenant, "OTHER_TENANT")?;
        require(
            given.sender == due.sender
                && given.kind == due.kind
                && given.body_hash == Hash::of_json(&message.body),
            "FORGED",
        )?;
        require(given.execution == due.execution && given.context_hash == due.context_hash, "OTHER_CONTEXT")?;
        let mut earlier = sender.sent.iter().filter_map(|number| it.letter(*number));
        require(
            given.sequence == due.sequence
                && !earlier.any(|old| old.message.envelope.idempotency_key == given.idempotency_key),
            "REPLAYED",
        )?;
        require(self.world.now < given.expires_at && given.expires_at <= due.expires_at, "EXPIRED")?;
        let receiver = it
            .tasks
            .get(&given.receiver)
            .filter(|task| task.spec.parent == sender.spec.parent && task.check == sender.check);
        let receiver = receiver
            .filter(|task| task.spec.agent == given.audience && task.spec.id != sender.spec.id)
            .ok_or("MISADDRESSED")?;
        require(given.causation == due.causation, "MISADDRESSED")?;
        let (Some(from), Some(to)) =
            (bundle.agents.get(&sender.spec.agent), bundle.agents.get(&given.audience))
        else {
            return Err("MISADDRESSED");
        };
        if answering.is_some() {
            require(
                given.receiver == due.receiver
                    && given.topic == due.topic
                    && given.correlation == due.correlation,
                "MISADDRESSED",
            )?;
            return require(
                from.answers
                    .get(&given.topic)
                    .is_some_and(|topic| topic.response.check(&message.body).is_ok()),
                "BAD_BODY",
            );
        }
        let topic = to
            .answers
            .get(&given.topic)
            .filter(|_| from.asks.iter().any(|ask| ask.topic == given.topic))
            .ok_or("UNDECLARED")?;
        require(topic.question.check(&message.body).is_ok(), "BAD_BODY")?;
        require(
            it.person(self.world)
                .is_some_and(|person| bundle.may_tell(person, to, from) && bundle.may_tell(person, from, to)),
            "RESTRICTED",
        )?;
        require(
            it.open_questions()
                .filter(|(_, letter)| letter.message.envelope.receiver == given.receiver)
                .count()
                < LONGEST_QUEUE,
            "QUEUE_FULL",
        )?;
        require(!it.waits_for(&receiver.spec.id, &sender.spec.id), "WOULD_DEADLOCK")
    }

    /// Takes an agent's reply to a question. A second reply changes nothing.
    pub(super) fn replied(&mut self, number: usize, step: Step) {
        let Some((_, letter)) = self.it.open_questions().find(|(open, _)| *open == number) else { return };
        let receiver = letter.message.envelope.receiver.clone();
        if let Step::Ask(requests) = step
            && let Ok([Request::Send(response)]) = <[Request; 1]>::try_from(requests)
            && let Err(limit) = self.send_message(&receiver, *response, Some(number))
        {
            return self.give_up(Ending::because(ExecutionState::Failed, limit));
        }
        self.bury(|open, _| open == number, "UNANSWERED");
    }

    /// Gives up on the questions that can no longer be answered.
    pub(super) fn sweep_questions(&mut self) {
        let now = self.world.now;
        self.bury(|_, letter| now >= letter.message.envelope.expires_at, "EXPIRED");
        let gone = |id: &TaskId| {
            self.it.tasks.get(id).is_none_or(|task| task.ended.is_some() && task.result.is_none())
        };
        let lost: Vec<_> = self
            .it
            .open_questions()
            .filter(|(_, letter)| gone(&letter.message.envelope.receiver))
            .map(|(number, _)| number)
            .collect();
        self.bury(|number, _| lost.contains(&number), "UNANSWERED");
    }

    pub(super) fn bury(&mut self, which: impl Fn(usize, &Letter) -> bool, why: &str) {
        let numbers: Vec<_> = self
            .it
            .open_questions()
            .filter(|(number, letter)| which(*number, letter))
            .map(|(number, _)| number)
            .collect();
        numbers
            .into_iter()
            .for_each(|number| self.emit(Event::AgentMessageDied { number, why: why.to_owned() }));
    }
}
