//! What can be asked: the bundle's plans and Aval's look-ups, and whether one accounts for every word of a request.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::lexicon::Sense;
use super::marks::Mark;
use crate::bundle::{Plan, Slot};
use crate::{Bundle, FoundBy};

/// A question that is answered from what the screens show, with no execution. Of two that fit, the first counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Lookup {
    /// How one permit stands, and why.
    State,
    Crew,
    Ending,
    /// One person's exam and certificates.
    Standing,
    /// Who has, or lacks, an exam or a certificate.
    Holders,
    Permits,
    Working,
}

/// Each with its domain and its inputs. One with `!` must be given.
const LOOKUPS: [(Lookup, &str, &str); 7] = [
    (Lookup::State, "state", "permit! status"),
    (Lookup::Crew, "crew", "permit! role employee"),
    (Lookup::Ending, "ending", "employee course period"),
    (Lookup::Standing, "standing", "employee! course holding day"),
    (Lookup::Holders, "holders", "course holding not day"),
    (Lookup::Permits, "permits", "status work area employee day"),
    (Lookup::Working, "working", "area permit work role employee"),
];

pub(super) struct Input {
    pub name: String,
    /// Of the values that fill it.
    pub kind: String,
    /// None if it must be given, and null if it may be left out.
    pub default: Option<Value>,
    choices: Option<Vec<Value>>,
    pub is_id: bool,
}

pub(super) struct Question {
    pub id: String,
    pub lookup: Option<Lookup>,
    domains: Vec<String>,
    pub inputs: Vec<Input>,
}

/// What a request says, read as one question.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Meaning {
    /// By input. Several are a doubt, and so is an empty one.
    pub values: BTreeMap<String, BTreeSet<String>>,
    pub reached: BTreeSet<String>,
    /// None if no word points to the question.
    pub found_by: Option<FoundBy>,
}

pub(super) fn all(bundle: &Bundle, today: chrono::NaiveDate) -> Vec<Question> {
    let lookups = LOOKUPS.into_iter().map(|(lookup, domain, inputs)| {
        let input = |written: &str| {
            let name = written.trim_end_matches('!').to_owned();
            let is_id = name != written;
            Input { kind: name.clone(), name, default: (!is_id).then_some(Value::Null), choices: None, is_id }
        };
        let (id, inputs) = (format!("lookUp.{domain}"), inputs.split(' ').map(input).collect());
        Question { id, lookup: Some(lookup), domains: vec![domain.to_owned()], inputs }
    });
    bundle.askable().map(|plan| of_plan(plan, today)).chain(lookups).collect()
}

fn of_plan(plan: &Plan, today: chrono::NaiveDate) -> Question {
    let input = |(name, slot): (&String, &Slot)| {
        let schema = &plan.input.source["properties"][name];
        let (kind, default) = match slot {
            Slot::Pattern(_) => (name.as_str(), schema.get("default").cloned()),
            Slot::Concept(kind) => (kind.as_str(), schema.get("default").cloned()),
            Slot::Day { optional } => ("day", optional.then(|| json!(today))),
        };
        let (choices, is_id) = (schema["enum"].as_array().cloned(), matches!(slot, Slot::Pattern(_)));
        Input { name: name.clone(), kind: kind.to_owned(), default, choices, is_id }
    };
    let domains = plan.domains.iter().chain([&plan.id]).cloned().collect();
    Question { id: plan.id.clone(), lookup: None, domains, inputs: plan.slots.iter().map(input).collect() }
}

impl Question {
    fn input_for(&self, (kind, value): &(String, String)) -> Option<&Input> {
        let takes = |input: &&Input| input.choices.as_ref().is_none_or(|all| all.contains(&json!(value)));
        self.inputs.iter().filter(|input| input.kind == *kind).find(takes)
    }

    fn is_pointed_to(&self, sense: &Sense) -> bool {
        self.domains.iter().any(|domain| sense.reaches.contains(domain))
    }

    /// The sense that says most, of those that this question can use whole.
    fn sense_of<'a>(&self, mark: &'a Mark) -> Option<&'a Sense> {
        let usable = mark.senses.iter().filter(|sense| {
            let belongs = sense.is_free
                || self.is_pointed_to(sense)
                || self.domains.iter().any(|domain| sense.within.contains(domain));
            belongs && sense.values.iter().all(|value| self.input_for(value).is_some())
        });
        let kinds = |sense: &Sense| sense.values.iter().map(|(kind, _)| kind).collect::<BTreeSet<_>>().len();
        usable.min_by_key(|sense| {
            (
                std::cmp::Reverse(kinds(sense)),
                !self.is_pointed_to(sense),
                sense.tier.unwrap_or(FoundBy::Concept),
            )
        })
    }

    /// With the marks that it cannot account for.
    pub(super) fn meaning<'a>(&self, marks: &'a [Mark]) -> (Meaning, Vec<&'a Mark>) {
        let (mut meaning, mut left) = (Meaning::default(), Vec::new());
        for mark in marks {
            let Some(sense) = self.sense_of(mark) else {
                left.push(mark);
                continue;
            };
            let mut own = BTreeMap::<_, BTreeSet<_>>::new();
            for (input, value) in sense.values.iter().filter_map(|it| Some((self.input_for(it)?, &it.1))) {
                own.entry(input.name.clone()).or_default().insert(value.clone());
            }
            own.into_iter().for_each(|(name, values)| meaning.add(name, values));
            meaning.reached.extend(sense.reaches.iter().cloned());
            let tier = self.is_pointed_to(sense).then(|| sense.tier.unwrap_or(FoundBy::Concept));
            meaning.found_by = meaning.found_by.into_iter().chain(tier).min();
        }
        if let Some(lookup) = self.lookup {
            let is_pointed_to = meaning.found_by.is_some();
            meaning.found_by = meaning.asks_for(lookup, is_pointed_to).then_some(FoundBy::Concept);
        }
        (meaning, left)
    }

    /// The inputs that have no value, or several.
    pub(super) fn lacking(&self, meaning: &Meaning) -> Vec<&Input> {
        let is_settled = |input: &Input| match meaning.values.get(&input.name) {
            Some(values) => values.len() == 1 && !values.contains(""),
            None => input.default.is_some(),
        };
        self.inputs.iter().filter(|input| !is_settled(input)).collect()
    }
}

impl Meaning {
    /// A name and then a number may be the same person. Two values that have nothing in common are a doubt.
    pub(super) fn add(&mut self, name: String, values: BTreeSet<String>) {
        let earlier = self.values.entry(name).or_default();
        *earlier = if earlier.is_disjoint(&values) { &*earlier | &values } else { &*earlier & &values };
    }

    /// Whether the request says enough to be that look-up, and nothing that it would get wrong.
    fn asks_for(&self, lookup: Lookup, is_pointed_to: bool) -> bool {
        let (has, says) = (|name| self.values.contains_key(name), |concept| self.reached.contains(concept));
        let is = |name, value| self.values.get(name).is_some_and(|values| values.contains(value));
        match lookup {
            Lookup::State => is_pointed_to || has("permit"),
            Lookup::Crew => has("permit") || says("team"),
            Lookup::Ending => is_pointed_to,
            Lookup::Standing => has("employee") && (is_pointed_to || has("course") || self.values.len() == 1),
            // Of a course and an exam, it could be those with both or with either.
            Lookup::Holders => {
                says("many")
                    && (has("course") || says("exam") || says("certificate") || has("holding"))
                    && !(has("course") && says("exam"))
                    && (!has("not") || !has("holding") || is("holding", "valid"))
            }
            Lookup::Permits => {
                let is_listed = !["CLOSED", "CANCELLED", "signed"].into_iter().any(|it| is("status", it));
                // "Está liberada?" of a person asks whether she is cleared.
                let is_of_permits = says("permit") || (has("status") && !has("employee"));
                is_of_permits && (says("many") || says("permits") || has("employee")) && is_listed
            }
            Lookup::Working => {
                says("atWork") || (is_pointed_to && (has("area") || has("work")) && !has("role"))
            }
        }
    }
}
