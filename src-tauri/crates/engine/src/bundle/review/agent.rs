//! Checks an agent's file against the rest of its bundle.

use super::Review;
use crate::bundle::{Agent, Kind, Read, Role};

impl<'a> Review<'a, '_> {
    pub(super) fn agent(&mut self, agent: &'a Agent) {
        self.contract(agent);
        // Reads of one capability are one call, with all their fields.
        let given =
            |read: &Read| if read.given { read.fields.clone() } else { agent.fields_of(&read.capability) };
        self.records.extend(agent.reads.iter().map(|read| (read.name.as_str(), given(read))));
        let variables = |each: bool| {
            let reads = agent.reads.iter().filter(|read| each || !read.each).map(|read| read.name.as_str());
            reads
                .chain(agent.asks.iter().map(|ask| ask.name.as_str()))
                .chain(agent.sees_results.then_some("results"))
                .collect::<Vec<_>>()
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
            self.expressions(&read.over, &variables(false));
            self.expressions(
                &read.args,
                &[variables(false), Vec::from_iter(read.over.as_ref().map(|_| "item"))].concat(),
            );
            let lists =
                self.bundle.capabilities.get(&read.capability).is_some_and(|it| it.kind == Kind::Search);
            self.require(
                read.over.is_none() || (lists && !read.each),
                &read.name,
                "has `over`, so it must be a search, and not for each subject",
            );
        }
        for effect in &agent.effects {
            self.capability(&effect.capability, &[Kind::Effect]);
            self.expressions(effect.when.iter().chain([&effect.args]), &variables(false));
        }
        for ask in &agent.asks {
            self.require(
                self.bundle.agents.values().any(|other| other.answers.contains_key(&ask.topic)),
                &ask.topic,
                "is a topic that no agent answers",
            );
            self.expressions([&ask.body], &variables(false));
        }
        for topic in agent.answers.values() {
            self.expressions(&topic.subject, &["question"]);
            self.expressions(
                [&topic.reply],
                &[variables(topic.subject.is_some()), vec!["question"]].concat(),
            );
        }
        for step in &agent.steps {
            // An agent's own step may not go to a model: the agent could pass on anything that it has read or
            // been told.
            let asks_a_model =
                self.step(step, Some(agent), &variables(false)).is_some_and(|to| to.model.is_some());
            self.require(!asks_a_model, &step.task, "goes to a model, which only a plan may delegate to");
        }
        self.expressions(&agent.accepts, &[]);
        let hand_off = agent.hand_off.iter().map(|hand_off| &hand_off.when);
        self.expressions(agent.subjects.iter().chain(agent.data.values()).chain(hand_off), &variables(false));

        self.outside(agent, &variables(false));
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
            self.require(
                !rule.each || rule.subjects.is_none(),
                &rule.id,
                "has both `each` and its own `subjects`",
            );
            self.require(
                rule.at.0.as_ref().is_none_or(|at| !at.is_empty()),
                &rule.id,
                "applies at no moment",
            );
            self.expressions(&rule.subjects, &variables(false));
            if !agent.is(Role::Validator) {
                self.require(
                    !rule.require.is_empty() || agent.remote.is_some(),
                    &rule.id,
                    "requires nothing, so it could never fail",
                );
                self.require(
                    rule.site || rule.law.is_some(),
                    &rule.id,
                    "needs a basis: `law`, `site` or both",
                );
            }
            let variables =
                [variables(rule.each), Vec::from_iter(agent.model.as_ref().map(|model| model.name.as_str()))]
                    .concat();
            self.expressions(rule.applies.iter().chain(&rule.pass), &variables);
            for part in &rule.require {
                self.require(
                    part.variable.is_some() == part.items.is_some(),
                    &rule.id,
                    "has a `for` or an `in` without the other",
                );
                self.expressions(&part.items, &variables);
                let inner: Vec<_> = variables.iter().copied().chain(part.variable.as_deref()).collect();
                self.aliases.extend(
                    part.variable
                        .as_deref()
                        .zip(part.items.as_ref().and_then(|items| items.names(self.library).origin)),
                );
                self.expressions(part.when.iter().chain([&part.that]).chain(&part.otherwise), &inner);
                self.aliases.clear();
            }
        }
    }

    fn outside(&mut self, agent: &Agent, variables: &[&str]) {
        let id = agent.id.as_str();
        let acts = !(agent.effects.is_empty()
            && agent.steps.is_empty()
            && agent.asks.is_empty()
            && agent.answers.is_empty());
        self.require(
            agent.outside().is_none() || !(acts || agent.sees_results),
            id,
            "asks outside Aval, so it may only read and judge",
        );
        if let Some(model) = &agent.model {
            self.capability(&model.capability, &[Kind::Model]);
            self.expressions([&model.input], variables);
            let only_analyses = agent.roles == [Role::Analyzer]
                && agent.remote.is_none()
                && agent.data.is_empty()
                && agent.stand_ins().next().is_none();
            self.require(
                only_analyses,
                id,
                "asks a model, so it is an ANALYZER alone, with no `remote`, `data` or stand-in",
            );
            self.require(
                !self.bundle.reads_restricted(agent),
                id,
                "asks a model, so it may read no RESTRICTED field",
            );
        }
        if let Some(remote) = &agent.remote {
            self.capability(&remote.capability, &[Kind::Agent]);
            self.require(agent.roles == [Role::Specialist], id, "is remote, so it is a SPECIALIST alone");
            for name in &remote.settings {
                self.require(self.bundle.settings.get(name).is_some(), name, "is not in settings.toml");
            }
        }
    }

    fn contract(&mut self, agent: &Agent) {
        let id = agent.id.as_str();
        let judges_others = agent.sees_results || !agent.asks.is_empty() || agent.roles.len() > 1;
        self.require(
            !(agent.is(Role::Validator) && judges_others),
            id,
            "is a validator, so it may have no other role, see no results and ask nobody",
        );
        self.require(
            agent.timeout_seconds > 0 && !agent.tasks.is_empty(),
            id,
            "needs a task, and a timeout of at least a second",
        );
        self.require(
            agent.hand_off.is_none() || !agent.hands_off_to.is_empty(),
            id,
            "has a `handOff` and no `handsOffTo`",
        );
        for other in agent.stand_ins() {
            let fits = self.bundle.agents.get(other).is_some_and(|o| {
                o.id != agent.id && o.roles == agent.roles && o.tasks == agent.tasks && o.model.is_none()
            });
            self.require(
                fits,
                other.as_str(),
                "must be another agent, with the same roles and tasks and no model, to stand in for this one",
            );
        }
        for other in &agent.delegates_to {
            self.require(self.bundle.agents.contains_key(other), other.as_str(), "is not an agent");
        }
    }
}
