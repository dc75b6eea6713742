//! Checks that a bundle's parts fit one another.

mod agent;
mod description;
mod plan;

use std::collections::{BTreeMap, BTreeSet};

use petgraph::algo::toposort;
use petgraph::graphmap::DiGraphMap;

use super::{Agent, Bundle, Kind, Loader, OnFailure, Place, PlanStep};
use crate::cycles::{cycle_text, cycles};
use crate::expr::{Expr, Library, Path, Scope};
use crate::{AgentId, CapabilityId, Fields};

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
        Err(_) => {
            for cycle in cycles(&graph) {
                // An edge leads to the step that waits, so the path is read backwards.
                let names: Vec<_> = cycle.into_iter().rev().map(|index| &steps[index].name).collect();
                let problem = format!("these steps wait for one another, in a cycle: {}", cycle_text(&names));
                loader.report(file, Place::Quoted(names[0]), problem);
            }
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
        Review {
            loader,
            bundle,
            file,
            library: &agent.library,
            records: BTreeMap::new(),
            aliases: BTreeMap::new(),
        }
        .agent(agent);
    }
    for (file, id) in plans {
        let plan = &bundle.plans[id];
        Review {
            loader,
            bundle,
            file,
            library: &plan.library,
            records: BTreeMap::new(),
            aliases: BTreeMap::new(),
        }
        .plan(plan);
    }
    let mut rest = Review {
        loader,
        bundle,
        file: "capabilities.toml",
        library: &Library::default(),
        records: BTreeMap::new(),
        aliases: BTreeMap::new(),
    };
    for (id, capability) in &bundle.capabilities {
        let remote = capability.local.is_none();
        // With no `path`, only the built-in register answers it.
        let placed = remote != capability.path.is_empty() || (remote && capability.kind != Kind::Get);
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
    rest.file = "knowledge.toml";
    bundle
        .procedures
        .iter()
        .for_each(|procedure| rest.phrase(&procedure.says, Place::Quoted(&procedure.says)));
    translations(loader, bundle);
    delegation_cycles(loader, bundle);
    if !bundle.is_outdated() {
        description::check(loader, bundle);
    }
}

fn delegation_cycles(loader: &mut Loader<'_>, bundle: &Bundle) {
    let edges = bundle
        .agents
        .values()
        .flat_map(|agent| agent.delegates_to.iter().map(|to| (agent.id.as_str(), to.as_str())));
    for cycle in cycles(&DiGraphMap::from_edges(edges)) {
        let problem = format!("these agents delegate to one another, in a cycle: {}", cycle_text(&cycle));
        loader.report_slip(&bundle.agents[cycle[0]].file, Place::Keys(&["delegatesTo"]), problem);
    }
}

/// Reports each phrase or word that another language lacks.
fn translations(loader: &mut Loader<'_>, bundle: &Bundle) {
    let file = bundle.description.main_language().file();
    let Some(main) = bundle.messages.get(&bundle.description.main_language()) else { return };
    for (language, own) in &bundle.messages {
        let phrases = main.phrases.keys().filter(|key| !own.phrases.contains_key(*key));
        for key in phrases.chain(main.words.keys().filter(|key| !own.words.contains_key(*key))) {
            loader.report(&file, Place::Quoted(key), format!("`{key}` is missing from {}", language.file()));
        }
    }
}

struct Review<'a, 'f> {
    loader: &'a mut Loader<'f>,
    bundle: &'a Bundle,
    file: &'a str,
    library: &'a Library,
    /// The variables that hold records, each with the fields that it is given.
    records: BTreeMap<&'a str, Fields>,
    /// The variables that `for` names, each with what it is an item of.
    aliases: BTreeMap<&'a str, Path>,
}

impl<'a> Review<'a, '_> {
    fn require(&mut self, holds: bool, quoted: &str, message: &str) {
        if !holds {
            self.loader.report(self.file, Place::Quoted(quoted), format!("`{quoted}` {message}"));
        }
    }

    /// Checks one step, and returns the agent that it goes to.
    fn step(&mut self, step: &PlanStep, delegator: Option<&Agent>, variables: &[&str]) -> Option<&'a Agent> {
        let mut before_last = step.on_failure.iter().rev().skip(1);
        let in_order = before_last.all(|response| matches!(response, OnFailure::Retry | OnFailure::Fallback));
        self.require(
            in_order,
            &step.name,
            "has something in `onFailure` after partial, review or abort, which end it",
        );
        self.require(!step.name.contains([':', '/']), &step.name, "may not have : or / in its name");
        step.if_connected.iter().for_each(|id| {
            self.require(
                self.bundle.capabilities.contains_key(id),
                id.as_str(),
                "is not in capabilities.toml",
            )
        });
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
            let mut problems = names.faults(|name| {
                name == "consensus" || variables.contains(&name) || Scope::GIVEN.contains(&name)
            });
            if names.variables.contains("consensus") && !variables.contains(&"consensus") {
                problems.push(
                    "a consensus may raise a conflict or answer a question, and nothing is released by one"
                        .to_owned(),
                );
            }
            problems.extend(names.fields.iter().filter_map(|(path, tested)| self.undeclared(path, *tested)));
            problems
                .into_iter()
                .for_each(|problem| self.loader.report(self.file, Place::Offset(expr.offset), problem));
            for call in &names.bad_calls {
                self.loader.report_slip(self.file, Place::Offset(expr.offset), call);
            }
            names.phrases.iter().for_each(|code| self.phrase(code, Place::Offset(expr.offset)));
        }
    }

    /// The problem, if the path names a field or setting that is not declared. An undeclared field is never
    /// present, so even `has` is a mistake: it would always be false.
    fn undeclared(&self, path: &Path, tested: bool) -> Option<String> {
        let (variable, rest) = path.split_first()?;
        let path =
            [self.aliases.get(variable.as_str()).map_or(std::slice::from_ref(variable), Vec::as_slice), rest]
                .concat();
        let ((variable, rest), whole) = (path.split_first()?, path.join("."));
        if variable == "settings" {
            let found = rest.iter().try_fold(&self.bundle.settings, |table, key| table.get(key));
            return (found.is_none() && !tested).then(|| format!("`{whole}` is not in settings.toml"));
        }
        let (fields, field) = (self.records.get(variable.as_str())?, rest.join("."));
        let declared = field == "id"
            || fields.covers(&field)
            || fields.0.iter().any(|own| own.starts_with(&format!("{field}.")));
        (!declared).then(|| format!("`{whole}` is not among the `fields` that are read for it"))
    }

    /// Reports each kind of record that a step's `resources` (`part`) name and the plan's (`whole`) do not.
    /// Delegation only narrows, so the step would be denied.
    fn narrows(&mut self, part: &Expr, whole: &Expr) {
        let kinds = |expr: &Expr| {
            let texts = expr
                .names(self.library)
                .texts
                .into_iter()
                .map(|text| text.split(':').next().unwrap_or_default().to_owned());
            let is_resource = |kind: &String| {
                self.bundle.capabilities.values().any(|it| it.resource(&serde_json::Value::Null) == *kind)
            };
            texts.filter(is_resource).collect::<BTreeSet<_>>()
        };
        for kind in kinds(part).difference(&kinds(whole)) {
            let problem = format!(
                "`{kind}` is not among the plan's own `resources`, so this would widen the delegation"
            );
            self.loader.report(self.file, Place::Offset(part.offset), problem);
        }
    }

    fn phrase(&mut self, code: &str, place: Place<'_>) {
        let main = self.bundle.description.main_language();
        if self.bundle.messages.get(&main).is_some_and(|own| !own.phrases.contains_key(code)) {
            self.loader.report(
                self.file,
                place,
                format!("the phrase `{code}` is missing from {}", main.file()),
            );
        }
    }
}
