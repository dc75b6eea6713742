//! The gateway's check of a call, made at the moment when it would be sent.

use super::{Call, Caller, Execution, World};
use crate::bundle::Local;
use crate::{Cause, EvidenceId, Failure, Grant};

impl Execution {
    /// What the policies are told about the execution's subject, as the latest check read it.
    pub fn facts(&self, world: World<'_>) -> serde_json::Value {
        let known = self.checks.last().zip(world.bundle.plans.get(&self.origin.plan));
        known
            .map(|(check, plan)| plan.facts_in(&self.plan_scope(check, world, plan), None))
            .unwrap_or_default()
    }

    pub fn grant(&self, id: EvidenceId, world: World<'_>) -> Result<Grant, Failure> {
        let call = self.call(id).filter(|call| call.evidence.is_none()).ok_or("the call is not pending");
        call.and_then(|call| self.check_call(call, world)).map_err(|why| Failure::because(Cause::Denied, why))
    }

    fn check_call(&self, call: &Call, world: World<'_>) -> Result<Grant, &'static str> {
        const NO_POLICY: &str = "no policy permits it";
        let (bundle, query) = (world.bundle, call.query.clone());
        if self.origin.tenant != world.tenant.profile.id {
            return Err("the execution belongs to another tenant");
        }
        let check = self.checks.last().ok_or("no check is under way")?;
        let reader = self.intent.as_ref().and_then(|intent| intent.reader.as_ref());
        let person = world
            .tenant
            .principal(reader.unwrap_or(&check.on_behalf_of))
            .ok_or("the person has no account")?;
        match &call.caller {
            Caller::Subject | Caller::ReadBack => bundle.grant_read(person, None, query).ok_or(NO_POLICY),
            Caller::Mutation => {
                let proposal = self.proposal_to_send(world)?;
                bundle.grant_mutation(person, &proposal, query).ok_or(NO_POLICY)
            }
            Caller::Task(task) => {
                let spec = &self.tasks.get(task).ok_or("there is no such task")?.spec;
                let agent = bundle.agents.get(&spec.agent).ok_or("there is no such agent")?;
                let capability =
                    bundle.capabilities.get(&query.capability).ok_or("there is no such capability")?;
                let authority = &spec.delegation.authority;
                let mut arguments = query.args.as_object().into_iter().flatten();
                let in_scope = || agent.knowledge_scopes.iter().any(|scope| query.args["id"] == *scope);
                if !world.tenant.lets_work(agent) {
                    Err("the agent is disabled")
                } else if arguments.any(|(name, _)| name.to_lowercase().contains("tenant")) {
                    Err("the tenant comes from the sign-in, never from an agent")
                } else if capability.args.as_ref().is_some_and(|schema| schema.check(&query.args).is_err()) {
                    Err("the arguments do not fit the capability")
                } else if capability.local == Some(Local::Consult) && !in_scope() {
                    Err("the agent's contract does not declare that scope of knowledge")
                } else if !agent.capabilities().contains(&query.capability)
                    || (capability.kind.is_outside() && query.args["agent"] != agent.id.as_str())
                {
                    Err("the agent's contract does not declare the capability")
                } else if !authority.capabilities.contains(&query.capability) {
                    Err("the delegation does not cover the capability")
                } else if !capability.kind.is_outside()
                    && !authority.reaches(&capability.resource(&query.args))
                {
                    Err("the delegation does not cover the record")
                } else if world.now >= spec.delegation.expires_at {
                    Err("the delegation has expired")
                } else {
                    bundle.grant_read(person, Some(agent), query).ok_or(NO_POLICY)
                }
            }
        }
    }
}
