//! What a call outside Aval costs, and on whose authority it is made.

use serde_json::{Value, json};

use super::decide::Turn;
use super::{Call, Caller, Ending, Event, Execution, ExecutionState, World};
use crate::bundle::{Agent, Kind};
use crate::{Bundle, Cause, Charge, Duty, Evidence, EvidenceId, Instant, Query, Tenant};

/// What goes to a remote agent with its task.
#[derive(Clone, Debug)]
pub struct Referral {
    pub briefing: Value,
    /// The claims of the credential that goes with the call.
    pub claims: Value,
    pub deadline: Instant,
}

impl Bundle {
    /// The charge that is reserved before a call leaves. For a model, that is the most that the call may use.
    pub fn reservation(&self, tenant: &Tenant, agent: Option<&Agent>, query: &Query) -> Charge {
        let cost =
            self.capabilities.get(&query.capability).map(|capability| capability.cost).unwrap_or_default();
        let model =
            agent.and_then(|agent| agent.model.as_ref()).filter(|model| model.capability == query.capability);
        let prices = tenant
            .connection(&query.capability, Duty::Primary)
            .and_then(|connection| connection.model.as_ref());
        model.zip(prices).map_or(cost, |(model, prices)| {
            cost.plus(prices.charge(model.max_input_tokens, model.max_output_tokens))
        })
    }
}

impl Execution {
    /// What to send with a call to a remote agent. None for any other call.
    pub fn referral(&self, call: &Call, world: World<'_>) -> Option<Referral> {
        let task = self.task_of(call)?;
        let agent = world.bundle.agents.get(&task.spec.agent)?;
        let remote = agent.remote.as_ref().filter(|remote| remote.capability == call.query.capability)?;
        let caller = &self.tasks.get(task.spec.parent.as_ref()?)?.spec;
        let deadline = task.deadline?;
        let claims = json!({
            "callerAgentId": caller.agent,
            "callerVersion": caller.agent_version,
            "tenantId": self.origin.tenant,
            "delegationId": format!("{}/{}", self.origin.id, task.spec.id),
            "scopes": [task.spec.task_type],
            "sub": agent.id,
            "iat": world.now.timestamp(),
            "exp": deadline.timestamp() + 1,
        });
        Some(Referral {
            briefing: remote.briefing(world.bundle, agent, &self.brief(&task.spec.id, world)?),
            claims,
            deadline,
        })
    }
}

impl Turn<'_> {
    /// Answers a repeated question to a model with the earlier reply, and returns whether it did. A different
    /// reply at revalidation could change what people have signed.
    pub(super) fn repeat_model(&mut self, caller: &Caller, query: &Query) -> bool {
        let is_model =
            self.world.bundle.capabilities.get(&query.capability).is_some_and(|it| it.kind == Kind::Model);
        let same = self
            .it
            .calls
            .iter()
            .filter(|call| is_model && call.query == *query)
            .filter_map(|call| call.evidence.as_ref());
        let earlier = same.into_iter().find(|it| {
            it.source.is_some() && it.answer.failure().is_none_or(|it| it.cause != Cause::Interrupted)
        });
        let Some(evidence) = earlier.map(|evidence| Evidence { used: None, ..evidence.clone() }) else {
            return false;
        };
        self.call_freely(caller.clone(), query.clone());
        self.emit(Event::EvidenceRecorded { id: EvidenceId(self.it.calls.len()), evidence });
        true
    }

    /// Checks the budgets once a call's real cost is known. Going over one ends the execution.
    pub(super) fn mind_budget(&mut self, id: EvidenceId) {
        let task = self.it.call(id).and_then(|call| self.it.task_of(call));
        let own = task.and_then(|task| {
            Some(task.spent.within(self.world.bundle.agents.get(&task.spec.agent)?.budget?))
        });
        if let (Err(limit), Some(task)) =
            (self.it.spent.within(self.plan.budget).and(own.unwrap_or(Ok(()))), task)
        {
            self.give_up(Ending::because(ExecutionState::Failed, limit).with("agent", &task.spec.agent));
        }
    }
}
