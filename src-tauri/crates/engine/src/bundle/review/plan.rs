//! Checks a plan's file against the rest of its bundle.

use super::Review;
use crate::Risk;
use crate::bundle::{Kind, Method, Mutation, Plan, Role};

impl Review<'_, '_> {
    pub(super) fn plan(&mut self, plan: &Plan) {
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
        self.expressions(plan.labels.values().chain([&plan.resources]), &[subject]);
        self.expressions(plan.risk.iter().chain(plan.facts.values()), &[subject, "results"]);
        self.phrase(&format!("plan.{}", plan.id));
        if !plan.slots.is_empty() {
            self.phrase(&format!("example.{}", plan.id));
            plan.slots.keys().for_each(|name| self.phrase(&format!("slot.{name}")));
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
            self.phrase(&conflict.id);
            self.expressions(
                conflict.claims.iter().map(|claim| &claim.says).chain([&conflict.when]),
                &[subject, "results", "consensus"],
            );
            conflict.claims.iter().for_each(|claim| {
                self.require(agent_of(&claim.step).is_some(), &claim.step, "is not a single step")
            });
        }
        if let Some(answer) = &plan.answer {
            self.expressions([&answer.about], &[subject]);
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
        self.expressions([&mutation.confirms, &mutation.overtaken], &[subject, "after"]);
    }
}
