//! The events that `history` leaves out, in words, for a replay.

use aval_engine::execution::{Call, Event};
use aval_engine::{Phrase, TaskId};

use super::Scene;

impl Scene<'_> {
    /// `task` and `call` are those that the event is about.
    pub(crate) fn detail(&self, event: &Event, task: Option<&TaskId>, call: Option<&Call>) -> String {
        let step = |name: &str| Phrase::new(format!("step.{name}"));
        let phrase = match event {
            Event::CheckStarted { on_behalf_of, .. } => {
                step("check").with("by", self.person(on_behalf_of).name)
            }
            Event::Labelled { .. } => step("labelled"),
            Event::AgentTaskCreated(spec) => step("delegated").with("version", &spec.agent_version),
            Event::AgentTaskStarted { .. } => step("started"),
            Event::AgentTaskRestarted { .. } => step("restarted"),
            Event::AgentTaskTimedOut { .. } => step("timedOut"),
            Event::AgentTaskFailed { reason, .. } => step("failed").with("reason", reason),
            Event::AgentTaskCompleted { sealed, .. } => step("reported").with("count", sealed.findings.len()),
            Event::AgentTaskCancelled { .. } => step("cancelled"),
            Event::AgentHandoffCompleted { .. } => step("tookOn"),
            Event::AgentMessageSent { sealed, .. } => step("message").with("to", &sealed.envelope.audience),
            Event::AgentConsensusReached(agreement) => step("consensus").with("id", &agreement.id),
            Event::CapabilityRequested { .. } => step("asked"),
            Event::EvidenceRecorded { evidence, .. } => match evidence.answer.failure() {
                Some(failure) => step("unanswered").with("cause", failure.phrase()),
                None => step("answered"),
            },
            Event::LocksWanted => step("locksWanted"),
            _ => step("concluded"),
        };
        let agent = task.and_then(|id| self.it.tasks.get(id)).map_or("Aval", |task| task.spec.agent.as_str());
        self.say(phrase.with("agent", agent).with("call", call.map(|call| self.title_of(call))))
    }
}
