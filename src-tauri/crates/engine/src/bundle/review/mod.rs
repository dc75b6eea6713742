//! Checks that a bundle's parts fit one another.

mod agent;
mod plan;

use std::collections::BTreeSet;

use petgraph::algo::toposort;
use petgraph::graphmap::DiGraphMap;

use super::load::{Loader, Place};
use super::{Agent, Bundle, Kind, OnFailure, PlanStep};
use crate::expr::{Expr, Library, Scope};
use crate::{AgentId, CapabilityId, Language};

pub(super) fn messages_file(language: Language) -> String {
    format!("messages/{}.toml", language.tag())
}

/// Puts each step after those that it waits for, and otherwise keeps the file's order.
pub(super) fn sort_steps(loader: &mut Loader<'_>, file: &str, steps: &mut [PlanStep]) {
    let mut graph = DiGraphMap::<usize, ()>::new();
    (0..steps.len()).rev().for_each(|index| _ = graph.add_node(index));
    for (index, step) in steps.iter().enumerate() {
        if steps[..index].iter().any(|earlier| earlier.name == step.name) {
            loader.report(file, Place::Quoted(&step.name), format!("two steps are named `{}`", step.name));
        }
        for name in &step.after {
            match steps.iter().position(|other| other.name == *name) {
                Some(earlier) => _ = graph.add_edge(earlier, index, ()),
                None => loader.report(file, Place::Quoted(name), format!("there is no step `{name}`")),
            }
        }
    }
    match toposort(&graph, None) {
        Ok(order) => {
            let names: Vec<_> = order.into_iter().map(|index| steps[index].name.clone()).collect();
            steps.sort_by_key(|step| names.iter().position(|name| *name == step.name));
        }
        Err(cycle) => {
            let name = &steps[cycle.node_id()].name;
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
    let mut rest = Review { loader, bundle, file: "capabilities.toml", library: &Library::default() };
    for (id, capability) in &bundle.capabilities {
        let remote = capability.local.is_none();
        // A change with no path is one that only the built-in register takes.
        let placed = remote != capability.path.is_empty() || (remote && capability.kind == Kind::Mutation);
        rest.require(placed, id.as_str(), "needs either a `path` or `local`");
        rest.require(
            capability.local.is_some_and(super::Local::is_effect) == (capability.kind == Kind::Effect),
            id.as_str(),
            "is an effect if, and only if, its `local` changes something",
        );
        rest.require(
            capability.kind != Kind::Mutation || capability.cost.is_free(),
            id.as_str(),
            "is a mutation, which no budget may hold up, so it can have no cost",
        );
    }
    bundle.procedures.iter().for_each(|procedure| rest.phrase(&procedure.says));
}

struct Review<'a, 'f> {
    loader: &'a mut Loader<'f>,
    bundle: &'a Bundle,
    file: &'a str,
    library: &'a Library,
}

impl<'a> Review<'a, '_> {
    fn require(&mut self, holds: bool, quoted: &str, message: &str) {
        if !holds {
            self.loader.report(self.file, Place::Quoted(quoted), format!("`{quoted}` {message}"));
        }
    }

    /// Returns the step's agent.
    fn step(&mut self, step: &PlanStep, delegator: Option<&Agent>, variables: &[&str]) -> Option<&'a Agent> {
        let mut before_last = step.on_failure.iter().rev().skip(1);
        let in_order = before_last.all(|response| matches!(response, OnFailure::Retry | OnFailure::Fallback));
        self.require(
            in_order,
            &step.name,
            "has something in `onFailure` after partial, review or abort, which end it",
        );
        self.require(!step.name.contains([':', '/']), &step.name, "may not have : or / in its name");
        self.expressions(&step.each, variables);
        let inner: Vec<_> = variables.iter().copied().chain(step.each.is_some().then_some("item")).collect();
        self.expressions(step.resources.iter().chain(&step.input).chain(step.context.values()), &inner);
        let (agent, _) = self
            .bundle
            .discover(&step.task)
            .map_err(|why| self.loader.report(self.file, Place::Quoted(&step.task), why))
            .ok()?;
        let mut receivers = agent.stand_ins().chain([&agent.id]);
        let allowed =
            delegator.is_none_or(|delegator| receivers.all(|id| delegator.delegates_to.contains(id)));
        self.require(
            allowed,
            &step.task,
            &format!("goes to {}, and `delegatesTo` must name it and all who stand in for it", agent.id),
        );
        Some(agent)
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
            let names = expr.names(self.library);
            let mut problems = expr.faults(self.library, |name| {
                name == "consensus" || variables.contains(&name) || Scope::GIVEN.contains(&name)
            });
            if names.variables.contains("consensus") && !variables.contains(&"consensus") {
                problems.push(
                    "a consensus may raise a conflict or answer a question, and nothing is released by one"
                        .to_owned(),
                );
            }
            problems
                .into_iter()
                .for_each(|problem| self.loader.report(self.file, Place::Offset(expr.offset), problem));
            names.phrases.iter().for_each(|code| self.phrase(code));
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
