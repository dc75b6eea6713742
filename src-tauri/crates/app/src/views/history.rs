//! An execution's main events, in words. Tasks and calls are in the call tree instead.

use aval_engine::execution::{Event, Incident};
use aval_engine::{Instant, Phrase, Signed};
use aval_protocol::HistoryLine;
use serde_json::json;

use super::{Scene, text};

impl Scene<'_> {
    pub(super) fn history(&self, events: &[(Instant, Event)]) -> Vec<HistoryLine> {
        let line = |(at, event): &(Instant, Event)| {
            let message = self.milestone(event)?;
            Some(HistoryLine { at: *at, event: text(&json!(event)["type"])?, message })
        };
        events.iter().filter_map(line).collect()
    }

    pub(crate) fn milestone(&self, event: &Event) -> Option<String> {
        self.told(event).map(|phrase| self.say(phrase))
    }

    /// The incidents of the latest check, in words.
    pub(super) fn incidents(&self) -> Vec<String> {
        self.it
            .checks
            .last()
            .iter()
            .flat_map(|check| &check.incidents)
            .map(|incident| self.say(self.incident(incident)))
            .collect()
    }

    /// The agents that were disabled in the check that is shown, and that nothing stood in for.
    pub(super) fn disabled_agents(&self) -> Vec<&aval_engine::AgentId> {
        let incidents = self.shown_check().into_iter().flat_map(|check| &check.incidents);
        let unmade = |it: &&Incident| self.it.tasks.get(&it.task).is_some_and(|task| task.result.is_none());
        let agents = incidents
            .filter(|it| it.is_of_disabled_agent())
            .filter(unmade)
            .filter_map(|it| self.it.agent_of(it));
        std::collections::BTreeSet::from_iter(agents).into_iter().collect()
    }

    fn incident(&self, incident: &Incident) -> Phrase {
        let Incident { why, response, .. } = incident;
        let why = if incident.is_of_disabled_agent() { &Phrase::new("incident.disabled") } else { why };
        Phrase::new("incident")
            .with("agent", self.it.agent_of(incident))
            .with("why", why)
            .with("response", format!("response.{response:?}"))
    }

    fn told(&self, event: &Event) -> Option<Phrase> {
        let line = |name: &str| Phrase::new(format!("history.{name}"));
        let signed = |name, signed: &Signed| {
            line(name).with("by", self.person(signed.user()).name).with("reason", &signed.statement.reason)
        };
        let agent = |task| self.it.tasks.get(task).map(|task| &task.spec.agent);
        Some(match event {
            Event::ExecutionStarted(origin) => line(if self.is_question() { "asked" } else { "started" })
                .with("by", self.person(&origin.by).name),
            Event::AgentDelegationDenied { task, why, .. } => {
                line("denied").with("agent", agent(task)).with("why", why)
            }
            Event::IncidentRaised(incident) => self.incident(incident),
            Event::IncidentReviewOpened { until, .. } => line("incidentReview").with("until", until),
            Event::RetryOrdered { signed: order, .. } => signed("retry", order),
            Event::ReadBackRequested { by: Some(by), .. } => {
                line("readBack").with("by", self.person(by).name)
            }
            Event::ReadBackRequested { by: None, .. } => line("resumed"),
            Event::Settled { signed: settlement, .. } => signed("settled", settlement),
            Event::CheckConcluded(conclusion) => line(&format!("{:?}", conclusion.decision?)),
            Event::AgentHandoffRequested { handoff, .. } => Phrase::new("handoff.made")
                .with("from", &handoff.from)
                .with("to", &handoff.to)
                .with("reason", &handoff.reason),
            Event::AgentHandoffRefused { why, .. } => line("handoffRefused").with("why", why),
            Event::TaskTakenOver { task, by, .. } => {
                line("takenOver").with("by", self.person(by).name).with("agent", agent(task))
            }
            Event::DelegationRevoked { task, by, .. } => {
                line("revoked").with("by", self.person(by).name).with("agent", agent(task))
            }
            Event::AgentMessageSent { dead: Some(why), .. } | Event::AgentMessageDied { why, .. } => {
                line("deadLetter").with("why", Phrase::new(format!("dead.{why}")))
            }
            Event::AgentConflictDetected { until, .. } => line("conflict").with("until", until),
            Event::ConflictResolved { signed: resolution, .. } => signed("resolved", resolution),
            Event::RoundOpened { round, until, .. } => {
                line("round").with("round", round).with("until", until)
            }
            Event::VoteCast { signed: vote, .. } => signed("approved", vote),
            Event::Rejected { signed: rejection, .. } => signed("rejected", rejection),
            Event::CancelRequested { by, .. } => line("cancelled").with("by", self.person(by).name),
            Event::VotesVoided { why } => why.clone(),
            Event::LocksTaken(_) => line("locked"),
            Event::MutationIntended { .. } => line("intended"),
            Event::SendingStopped { .. } => line("stopped"),
            Event::ExecutionEnded(ending) => {
                let state = if self.is_question() {
                    self.standing(&[]).headline
                } else {
                    format!("headline.{:?}", ending.state)
                };
                match self.explained(ending) {
                    Some(why) => line("endedBecause").with("state", state).with("why", why),
                    None => line("ended").with("state", state),
                }
            }
            Event::CheckStarted { .. }
            | Event::Labelled { .. }
            | Event::AgentTaskCreated(_)
            | Event::AgentMessageSent { .. }
            | Event::AgentHandoffCompleted { .. }
            | Event::AgentConsensusReached(_)
            | Event::AgentTaskStarted { .. }
            | Event::AgentTaskRestarted { .. }
            | Event::AgentTaskTimedOut { .. }
            | Event::AgentTaskFailed { .. }
            | Event::AgentTaskCompleted { .. }
            | Event::AgentTaskCancelled { .. }
            | Event::CapabilityRequested { .. }
            | Event::EvidenceRecorded { .. }
            | Event::LocksWanted => return None,
        })
    }
}
