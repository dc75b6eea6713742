//! Starting a check: its subject is read first, and then its root task is made.

use chrono::TimeDelta;
use serde_json::{Map, Value, json};

use super::decide::Turn;
use super::{Caller, Check, Ending, Event, ExecutionState, Incident, TaskSpec};
use crate::bundle::OnFailure;
use crate::{Answer, CapabilityId, Charge, Delegation, EVALUATOR_VERSION, Query, TaskId, UserId};

/// Bounds the checks that stale reads, changing locks and restarts can ask for.
pub(super) const MOST_CHECKS: usize = 64;
const MOST_SLOW_CHECKS: usize = 3;

impl Turn<'_> {
    pub(super) fn start_check(&mut self, on_behalf_of: UserId) {
        self.emit(Event::CheckStarted { on_behalf_of, evaluator: EVALUATOR_VERSION });
        if let Err(limit) = self.reserve_and_call(Caller::Subject, self.subject_query()) {
            self.give_up(Ending::because(ExecutionState::Failed, limit));
        }
    }

    /// Starts another check, on behalf of the last voter, or with none of whoever started the execution.
    pub(super) fn check_again(&mut self) {
        if self.it.checks.len() >= MOST_CHECKS
            || self.it.checks.iter().filter(|check| self.was_slow(check)).count() > MOST_SLOW_CHECKS
        {
            return self.give_up(Ending::because(ExecutionState::Failed, "TOO_MANY_CHECKS"));
        }
        self.start_check(self.it.voters().last().unwrap_or(&self.it.origin.by).clone());
    }

    /// Whether the check took so long that its reads were already too old to send a mutation on.
    fn was_slow(&self, check: &Check) -> bool {
        let ended =
            self.it.tasks_of(check).next().and_then(|root| root.ended).filter(|_| check.conclusion.is_some());
        let window = self
            .plan
            .mutation
            .as_ref()
            .map(|mutation| TimeDelta::seconds(mutation.send_within_seconds.into()));
        ended.zip(window).is_some_and(|((_, at), window)| at - check.started_at > window)
    }

    pub(super) fn subject_query(&self) -> Query {
        let subject = &self.plan.subject;
        let takes_id = self
            .world
            .bundle
            .capabilities
            .get(&subject.capability)
            .is_some_and(|capability| capability.about.is_some());
        let query = self.whole_query(
            &subject.capability,
            if takes_id { json!({ "id": self.it.origin.subject }) } else { json!({}) },
        );
        Query { fields: subject.fields.clone().unwrap_or(query.fields), ..query }
    }

    pub(super) fn whole_query(&self, capability: &CapabilityId, args: Value) -> Query {
        let fields =
            self.world.bundle.capabilities.get(capability).map(|c| c.all_fields()).unwrap_or_default();
        Query { capability: capability.clone(), args, fields }
    }

    /// Makes a call with no charge. A mutation and its read-back are free, so that no budget can leave one in doubt.
    pub(super) fn call_freely(&mut self, caller: Caller, query: Query) {
        self.emit(Event::CapabilityRequested { caller, query, charge: Charge::default() });
    }

    /// Makes the root task. Even a subject that could not be read gets one, so that each rule says so.
    pub(super) fn subject_read(&mut self) {
        let (bundle, plan) = (self.world.bundle, self.plan);
        let (Some(check), Some(supervisor)) = (self.it.checks.last(), bundle.agents.get(&plan.supervisor))
        else {
            return;
        };
        let read = self.it.calls_of(check).next();
        if read
            .and_then(|call| call.evidence.as_ref())
            .is_some_and(|evidence| evidence.answer == Answer::NotFound)
        {
            return self.give_up(Ending::because(ExecutionState::Failed, "NOT_FOUND"));
        }
        let scope = self.it.plan_scope(check, self.world, plan);
        let resources = scope.eval(&plan.resources).unwrap_or_default();
        let labels = plan
            .labels
            .iter()
            .filter_map(|(name, expr)| Some((name.clone(), scope.eval(expr).ok()?)))
            .collect();
        let expires_at = self.world.now + TimeDelta::seconds(plan.limits.max_seconds.into());
        let (root, doubt) = (TaskId::from(check.number.to_string()), read.and_then(super::Call::doubt));
        if labels != self.it.labels {
            self.emit(Event::Labelled { labels });
        }
        self.emit(Event::AgentTaskCreated(TaskSpec {
            id: root.clone(),
            parent: None,
            agent: supervisor.id.clone(),
            agent_version: supervisor.version.clone(),
            task_type: plan.task.clone(),
            found_by: None,
            after: Vec::new(),
            input: self.it.origin.input.as_object().cloned().unwrap_or_default(),
            context: Map::new(),
            delegation: Delegation {
                authority: bundle.authority_for(supervisor, resources),
                depth: plan.limits.max_depth,
                expires_at,
            },
        }));
        if let Some(why) = doubt {
            self.emit(Event::IncidentRaised(Incident { task: root, why, response: OnFailure::Partial }));
        }
    }
}
