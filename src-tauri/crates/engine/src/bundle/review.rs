//! Checks that a bundle's parts fit one another.

use std::collections::BTreeSet;

use petgraph::algo::toposort;
use petgraph::graphmap::DiGraphMap;

use super::load::{Loader, Place};
use super::{Agent, Bundle, Kind, OnFailure, Plan, Role};
use crate::expr::{Expr, Library, Scope};
use crate::{AgentId, CapabilityId, Language};

pub(super) fn messages_file(language: Language) -> String {
    format!("messages/{}.toml", language.tag())
}

/// Puts each step after those that it waits for, and otherwise keeps the file's order.
pub(super) fn sort_steps(loader: &mut Loader<'_>, file: &str, plan: &mut Plan) {
    let mut graph = DiGraphMap::<usize, ()>::new();
    (0..plan.steps.len()).rev().for_each(|index| _ = graph.add_node(index));
    for (index, step) in plan.steps.iter().enumerate() {
        if plan.steps[..index].iter().any(|earlier| earlier.name == step.name) {
            loader.report(file, Place::Quoted(&step.name), format!("two steps are named `{}`", step.name));
        }
        for name in &step.after {
            match plan.steps.iter().position(|other| other.name == *name) {
                Some(earlier) => _ = graph.add_edge(earlier, index, ()),
                None => loader.report(file, Place::Quoted(name), format!("there is no step `{name}`")),
            }
        }
    }
    match toposort(&graph, None) {
        Ok(order) => {
            let names: Vec<_> = order.into_iter().map(|index| plan.steps[index].name.clone()).collect();
            plan.steps.sort_by_key(|step| names.iter().position(|name| *name == step.name));
        }
        Err(cycle) => {
            let name = &plan.steps[cycle.node_id()].name;
            loader.report(
                file,
                Place::Quoted(name),
                format!("the step `{name}` waits for itself, in a cycle"),
            );
        }
    }
}

pub(super) fn review(
    loader: &mut Loader<'_>,
    bundle: &Bundle,
    agents: &[(&str, AgentId)],
    plans: &[(&str, String)],
) {
    let mut ids = BTreeSet::new();
    let all = agents
        .iter()
        .map(|(file, id)| (file, id.as_str()))
        .chain(plans.iter().map(|(file, id)| (file, id.as_str())));
    for (file, id) in all {
        if !ids.insert(id) {
            return loader.report(file, Place::Quoted(id), format!("another file has the id `{id}`"));
        }
    }
    for (file, id) in agents {
        let agent = &bundle.agents[id];
        Review { loader, bundle, file, library: &agent.library }.agent(agent);
    }
    for (file, id) in plans {
        let plan = &bundle.plans[id];
        Review { loader, bundle, file, library: &plan.library }.plan(plan);
    }
}

struct Review<'a, 'f> {
    loader: &'a mut Loader<'f>,
    bundle: &'a Bundle,
    file: &'a str,
    library: &'a Library,
}

impl Review<'_, '_> {
    fn require(&mut self, holds: bool, quoted: &str, message: &str) {
        if !holds {
            self.loader.report(self.file, Place::Quoted(quoted), format!("`{quoted}` {message}"));
        }
    }

    fn agent(&mut self, agent: &Agent) {
        let id = agent.id.as_str();
        self.require(
            !(agent.is(Role::Validator) && agent.sees_results),
            id,
            "is a validator, so it may not see results",
        );
        self.require(agent.timeout_seconds > 0, id, "needs a timeout of at least a second");
        if let Some(other) = &agent.fallback {
            let fits = self
                .bundle
                .agents
                .get(other)
                .is_some_and(|o| o.id != agent.id && o.roles == agent.roles && o.tasks == agent.tasks);
            self.require(
                fits,
                other.as_str(),
                "must be another agent, with the same roles and tasks, to be a fallback",
            );
        }
        for other in &agent.delegates_to {
            self.require(self.bundle.agents.contains_key(other), other.as_str(), "is not an agent");
        }
        let variables = |each: bool| {
            let reads = agent.reads.iter().filter(|read| each || !read.each).map(|read| read.name.as_str());
            reads.chain(agent.sees_results.then_some("results")).collect::<Vec<_>>()
        };
        for read in &agent.reads {
            self.capability(&read.capability, &[Kind::Get, Kind::Search]);
            if let Some(capability) = self.bundle.capabilities.get(&read.capability) {
                for field in &read.fields.0 {
                    self.require(
                        capability.shape.has(field),
                        field,
                        &format!("is not a field of {}", capability.record),
                    );
                }
            }
            self.require(
                !read.each || agent.subjects.is_some(),
                &read.name,
                "is read for each subject, but there are no `subjects`",
            );
            self.expressions(&read.args, &variables(false));
        }
        self.expressions(agent.subjects.iter().chain(agent.output.values()), &variables(false));
        for (index, rule) in agent.rules.iter().enumerate() {
            self.require(
                agent.rules[..index].iter().all(|other| other.id != rule.id),
                &rule.id,
                "is the id of two rules",
            );
            self.require(
                !rule.each || agent.subjects.is_some(),
                &rule.id,
                "is for each subject, but there are no `subjects`",
            );
            if !agent.is(Role::Validator) {
                self.require(!rule.require.is_empty(), &rule.id, "requires nothing, so it could never fail");
                self.require(
                    rule.site || rule.law.is_some(),
                    &rule.id,
                    "needs a basis: `law`, `site` or both",
                );
            }
            let variables = variables(rule.each);
            self.expressions(rule.applies.iter().chain(&rule.pass), &variables);
            for part in &rule.require {
                self.require(
                    part.variable.is_some() == part.items.is_some(),
                    &rule.id,
                    "has a `for` or an `in` without the other",
                );
                self.expressions(&part.items, &variables);
                let inner: Vec<_> = variables.iter().copied().chain(part.variable.as_deref()).collect();
                self.expressions(part.when.iter().chain([&part.that]).chain(&part.otherwise), &inner);
            }
        }
    }

    fn plan(&mut self, plan: &Plan) {
        let supervisor = self.bundle.agents.get(&plan.supervisor).filter(|agent| agent.is(Role::Supervisor));
        self.require(supervisor.is_some(), plan.supervisor.as_str(), "is not a supervisor");
        self.capability(&plan.subject.capability, &[Kind::Get]);
        self.capability(&plan.mutation.capability, &[Kind::Mutation]);
        let subject = plan.subject.name.as_str();
        let mut roles = Vec::new();
        for step in &plan.steps {
            let agent = self.bundle.agent_for(&step.task);
            self.require(agent.is_some(), &step.task, "is a task that no agent takes");
            if let (Some(agent), Some(supervisor)) = (agent, supervisor) {
                let allowed =
                    agent.fallback.iter().chain([&agent.id]).all(|id| supervisor.delegates_to.contains(id));
                self.require(
                    allowed,
                    &step.task,
                    &format!(
                        "goes to {}, to whom or to whose fallback the supervisor may not delegate",
                        agent.id
                    ),
                );
                roles.extend(&agent.roles);
            }
            let mut before_last = step.on_failure.iter().rev().skip(1);
            let in_order =
                before_last.all(|response| matches!(response, OnFailure::Retry | OnFailure::Fallback));
            self.require(
                in_order,
                &step.name,
                "has something in `onFailure` after partial, review or abort, which end it",
            );
            self.expressions(&step.resources, &[subject]);
        }
        let whole = [Role::Decision, Role::Validator].iter().all(|role| roles.contains(role));
        self.require(whole, &plan.id, "needs a step for a decision agent and one for a validator");
        self.expressions([&plan.resources], &[subject]);
        let mutation = &plan.mutation;
        let conclusions =
            [&plan.risk, &mutation.args, &mutation.round_minutes, &mutation.holds, &mutation.avoids];
        self.expressions(conclusions.into_iter().chain(plan.facts.values()), &[subject, "results"]);
        self.expressions([&mutation.confirms, &mutation.overtaken], &[subject, "after"]);
        for conflict in &plan.conflicts {
            self.phrase(&conflict.id);
            self.expressions(
                conflict.claims.iter().map(|claim| &claim.says).chain([&conflict.when]),
                &[subject, "results"],
            );
            for claim in &conflict.claims {
                self.require(
                    plan.steps.iter().any(|step| step.name == claim.step),
                    &claim.step,
                    "is not a step",
                );
            }
        }
    }

    fn capability(&mut self, id: &CapabilityId, kinds: &[Kind]) {
        match self.bundle.capabilities.get(id) {
            Some(capability) => self.require(
                kinds.contains(&capability.kind),
                id.as_str(),
                "is the wrong kind of capability here",
            ),
            None => self.require(false, id.as_str(), "is not in capabilities.toml"),
        }
    }

    fn expressions<'e>(&mut self, expressions: impl IntoIterator<Item = &'e Expr>, variables: &[&str]) {
        for expr in expressions {
            for problem in
                expr.faults(self.library, |name| variables.contains(&name) || Scope::GIVEN.contains(&name))
            {
                self.loader.report(self.file, Place::Offset(expr.offset), problem);
            }
            expr.names(self.library).phrases.iter().for_each(|code| self.phrase(code));
        }
    }

    fn phrase(&mut self, code: &str) {
        for (language, messages) in &self.bundle.messages {
            if !messages.phrases.contains_key(code) {
                self.loader.report(
                    &messages_file(*language),
                    Place::Nowhere,
                    format!("the phrase `{code}` is missing"),
                );
            }
        }
    }
}
