//! Which parts of an execution tell of someone's health.

use serde_json::{Value, json};

use super::{Call, Execution, Task};
use crate::bundle::{Agent, Capability, Kind, Local, Rule, Sensitivity};
use crate::{Bundle, Fields, Finding};

impl Capability {
    /// Whether the whole of each record is health data, as an exam is.
    pub fn is_of_health(&self) -> bool {
        self.sensitivity("id") == Sensitivity::Restricted
    }

    /// Those of these fields that hold health data. A list with a restricted field counts whole, since the
    /// dates of an absence tell nearly as much as its cause.
    pub fn health_among<'a>(&self, fields: &'a Fields) -> impl Iterator<Item = &'a str> {
        let outermost = fields.0.iter().map(|field| field.split_once('.').map_or(field.as_str(), |it| it.0));
        outermost.filter(|field| self.sensitivity(field) == Sensitivity::Restricted)
    }
}

impl Call {
    /// Whether the answer may hold health data, or free text from an agent.
    pub fn may_reveal_health(&self, bundle: &Bundle) -> bool {
        let capability = bundle.capabilities.get(&self.query.capability);
        capability.is_none_or(|capability| {
            capability.health_among(&self.query.fields).next().is_some()
                || capability.kind == Kind::Agent
                || capability.local == Some(Local::Recall)
        })
    }

    /// The values in its answer that are health data.
    pub fn health_data(&self, bundle: &Bundle) -> Vec<&Value> {
        let data = self.evidence.as_ref().and_then(|it| it.answer.data());
        let Some((capability, data)) = bundle.capabilities.get(&self.query.capability).zip(data) else {
            return Vec::new();
        };
        let records = data.as_array().map_or(std::slice::from_ref(data), Vec::as_slice);
        let values = capability
            .health_among(&self.query.fields)
            .flat_map(|field| records.iter().map(move |it| &it[field]));
        values.filter(|value| !value.is_null() && **value != json!([])).collect()
    }

    /// Whether it reads that person's records, and nobody else's.
    pub fn is_about(&self, person: &str, bundle: &Bundle) -> bool {
        self.query.args["id"].as_str().is_some_and(|id| id.trim().eq_ignore_ascii_case(person.trim()))
            && bundle.capabilities.get(&self.query.capability).is_some_and(Capability::reads_records)
    }
}

impl Task {
    /// Whether the task's agent reads RESTRICTED fields or hears from one that may, or a person wrote the result.
    pub fn may_know_health(&self, bundle: &Bundle) -> bool {
        let Some(agent) = bundle.agents.get(&self.spec.agent).filter(|_| self.taken_over_by.is_none()) else {
            return true;
        };
        let answers = |other: &Agent| agent.asks.iter().any(|ask| other.answers.contains_key(&ask.topic));
        agent.sees_results
            || bundle
                .agents
                .values()
                .any(|other| (other.id == agent.id || answers(other)) && bundle.reads_restricted(other))
    }
}

impl Execution {
    /// Whether anything in the task's result may tell of someone's health.
    pub fn may_reveal_health(&self, task: &Task, bundle: &Bundle) -> bool {
        task.may_know_health(bundle) || task.findings().any(|(_, it)| self.quotes_health(it, bundle))
    }

    /// Whether the finding's grounds are someone's health.
    pub fn is_about_health(&self, task: &Task, finding: &Finding, bundle: &Bundle) -> bool {
        let agent = bundle.agents.get(&task.spec.agent);
        let is_plain = |it: &&Agent| it.remote.is_none() && it.asks.is_empty() && !it.sees_results;
        let by_rule = match agent.filter(is_plain).and_then(|it| it.rule(&finding.rule).zip(Some(it))) {
            Some((rule, agent)) => rule.reads_health(agent, bundle),
            None => {
                task.spec.parent.is_some() && task.taken_over_by.is_none() && task.may_know_health(bundle)
            }
        };
        by_rule || self.quotes_health(finding, bundle)
    }

    /// Whether its sentences hold a text from the health data that it cites, such as the day that an absence began.
    fn quotes_health(&self, finding: &Finding, bundle: &Bundle) -> bool {
        fn has(value: &Value, text: &Value) -> bool {
            match value {
                Value::Array(items) => items.iter().any(|item| has(item, text)),
                Value::Object(fields) => fields.values().any(|field| has(field, text)),
                other => other.is_string() && other == text,
            }
        }
        let cited = finding.evidence.iter().filter_map(|id| self.call(*id));
        let mut data = cited.flat_map(|call| call.health_data(bundle));
        data.any(|data| finding.says.iter().flat_map(|said| said.args.values()).any(|text| has(data, text)))
    }
}

impl Bundle {
    /// Several agents may judge one rule, and it is of health only if none can do so without.
    pub fn is_rule_of_health(&self, id: &str) -> bool {
        let all = self.agents.values().flat_map(|agent| agent.rules.iter().map(move |rule| (agent, rule)));
        let mut own = all.filter(|(_, rule)| rule.id.eq_ignore_ascii_case(id.trim())).peekable();
        own.peek().is_some() && own.all(|(agent, rule)| rule.reads_health(agent, self))
    }
}

impl Rule {
    /// Whether any of its conditions names a RESTRICTED record or field.
    fn reads_health(&self, agent: &Agent, bundle: &Bundle) -> bool {
        let reads_it = |names: crate::expr::Names| {
            agent.reads.iter().filter(|read| names.variables.contains(&read.name)).any(|read| {
                let capability =
                    bundle.capabilities.get(&read.capability).filter(|it| it.is_restricted(&read.fields));
                let is_named =
                    |field: &str| names.fields.contains_key(&[read.name.clone(), field.to_owned()][..]);
                capability.is_some_and(|it| it.is_of_health() || it.health_among(&read.fields).any(is_named))
            })
        };
        let required = self.require.iter().flat_map(|it| it.items.iter().chain(&it.when).chain([&it.that]));
        let mut conditions = self.applies.iter().chain(required);
        *self.reads_health.get_or_init(|| conditions.any(|it| reads_it(it.names(&agent.library))))
    }
}
