//! Checks a plan's file against the rest of its bundle.

use super::Review;
use crate::Risk;
use crate::bundle::Moment;
use crate::bundle::{Kind, Method, Mutation, Place, Plan, Role};

impl<'a> Review<'a, '_> {
    pub(super) fn plan(&mut self, plan: &'a Plan) {
        let whole =
            self.bundle.capabilities.get(&plan.subject.capability).map(|capability| capability.all_fields());
        self.records
            .extend(plan.subject.fields.clone().or(whole).map(|fields| (plan.subject.name.as_str(), fields)));
        plan.steps
            .iter()
            .flat_map(|step| &step.resources)
            .for_each(|part| self.narrows(part, &plan.resources));
        let supervisor = self
            .bundle
            .agents
            .get(&plan.supervisor)
            .filter(|agent| agent.is(Role::Supervisor) && agent.tasks.contains(&plan.task));
        self.require(
            supervisor.is_some(),
            plan.supervisor.as_str(),
            "is not a supervisor that takes this plan's task",
        );
        self.require(
            plan.mutation.is_some() != plan.answer.is_some(),
            &plan.id,
            "needs either a `mutation` or an `answer`",
        );
        self.capability(
            &plan.subject.capability,
            if plan.mutation.is_some() { &[Kind::Get] } else { &[Kind::Get, Kind::Search] },
        );
        let subject = plan.subject.name.as_str();
        let agents: Vec<_> = plan
            .steps
            .iter()
            .filter_map(|step| Some((step, self.step(step, supervisor, &[subject])?)))
            .collect();
        let fields = self.records.get(subject).zip(self.bundle.capabilities.get(&plan.subject.capability));
        let restricted = fields.is_some_and(|(fields, capability)| capability.is_restricted(fields));
        for (step, agent) in &agents {
            self.require(
                !restricted || agent.model.is_none(),
                &step.task,
                "goes to a model, so the plan's subject may have no RESTRICTED field",
            );
        }
        self.expressions(plan.labels.values().chain([&plan.resources]), &[subject]);
        self.expressions(plan.risk.iter().chain(plan.facts.values()), &[subject, "results"]);
        self.phrase(&format!("plan.{}", plan.id), Place::Quoted(&plan.id));
        if !plan.slots.is_empty() {
            self.phrase(&format!("example.{}", plan.id), Place::Quoted(&plan.id));
            plan.slots.keys().for_each(|name| self.phrase(&format!("slot.{name}"), Place::Quoted(&plan.id)));
        }

        let agent_of = |name: &str| {
            agents.iter().find(|(step, _)| step.name == name && step.each.is_none()).map(|(_, agent)| *agent)
        };
        for consensus in &plan.consensus {
            let (voters, majority) = match &consensus.method {
                Method::Weighted(weights) => (Vec::from_iter(weights.keys()), false),
                Method::Majority(steps) => (Vec::from_iter(steps), true),
            };
            for voter in voters {
                self.require(agent_of(voter).is_some(), voter, "is not a single step");
                let low_risk = agent_of(voter).is_none_or(|agent| agent.risk_level == Risk::Low);
                self.require(
                    !majority || low_risk,
                    &consensus.id,
                    "is a majority, which only agents of LOW risk may vote in",
                );
            }
        }
        for conflict in &plan.conflicts {
            self.phrase(&conflict.id, Place::Quoted(&conflict.id));
            self.require(
                conflict.when.is_some() || conflict.when_fails.is_some(),
                &conflict.id,
                "needs `when` or `whenFails`",
            );
            conflict
                .when_fails
                .iter()
                .for_each(|step| self.require(agent_of(step).is_some(), step, "is not a single step"));
            self.expressions(
                conflict.claims.iter().flat_map(|claim| &claim.says).chain(&conflict.when),
                &[subject, "results", "consensus"],
            );
            conflict.claims.iter().for_each(|claim| {
                self.require(agent_of(&claim.step).is_some(), &claim.step, "is not a single step")
            });
        }
        if let Some(answer) = &plan.answer {
            self.expressions([&answer.about], &[subject]);
            self.expressions(&answer.opposite, &[]);
            self.expressions(
                [&answer.verdict, &answer.says],
                &[subject, "results", "consensus", "passed", "failed", "unknown"],
            );
        }
        if let Some(mutation) = &plan.mutation {
            let whole = [Role::Decision, Role::Validator]
                .iter()
                .all(|role| agents.iter().any(|(_, agent)| agent.is(*role)));
            self.require(whole, &plan.id, "needs a step for a decision agent and one for a validator");
            self.mutation(plan, mutation);
        }
    }

    fn mutation(&mut self, plan: &Plan, mutation: &Mutation) {
        let subject = plan.subject.name.as_str();
        let all_read = plan.subject.fields.is_none() && plan.steps.iter().all(|step| step.context.is_empty());
        self.require(
            all_read,
            &plan.id,
            "mutates, so its subject is read whole and its steps are given no `context`",
        );
        self.capability(&mutation.capability, &[Kind::Mutation]);
        mutation.read_alongside.iter().for_each(|read| self.capability(read, &[Kind::Get, Kind::Search]));
        self.expressions(
            [&mutation.args, &mutation.round_minutes, &mutation.holds, &mutation.avoids],
            &[subject, "results"],
        );
        self.expressions(mutation.binds.values().chain(mutation.capacities.values()), &[subject, "results"]);
        if !self.bundle.is_outdated() {
            self.require(!mutation.binds.is_empty(), &plan.id, "needs `binds`, to say what a vote binds");
            let watched = plan.moments.keys().eq(&Moment::AFTER_RELEASE);
            self.require(watched, &plan.id, "needs `moments`, with an id for acceptance, entry and inForce");
        }
        for (moment, id) in &plan.moments {
            let own = self.bundle.plans.get(id).is_some_and(|it| it.moment == Some(*moment));
            self.require(own, id, "is already the id of a plan");
            self.phrase(&format!("plan.{id}"), Place::Quoted(id));
        }
        self.expressions([&mutation.confirms, &mutation.overtaken], &[subject, "after"]);
    }
}
